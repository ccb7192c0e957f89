// Galois binary: a header, each row's end offset, the heads, and the weights.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>
#include <type_traits>
#include <utility>
#include <variant>

#include "graph/build.hpp"
#include "graph/checks.hpp"
#include "graph/share.hpp"
#include "io/formats/formats.hpp"
#include "io/text/weights.hpp"
#include "support/memory.hpp"
#include "support/parallel.hpp"

namespace gpusssp::detail::io {
namespace {

static_assert(std::endian::native == std::endian::little, "the format is little-endian");

struct Header {
  std::uint64_t version;
  std::uint64_t weight_bytes;
  std::uint64_t vertex_count;
  std::uint64_t arc_count;

  [[nodiscard]] std::uint64_t padding_bytes() const { return version == 1 ? arc_count % 2 * 4 : 0; }

  /// In a type that no claim can overflow.
  [[nodiscard]] long double body_bytes() const {
    return (8.0L * vertex_count) +
           (static_cast<long double>(arc_count) * ((4 * version) + weight_bytes)) + padding_bytes();
  }
};

template <class T>
T load(std::string_view bytes, std::size_t index = 0) {
  T value;
  std::memcpy(&value, &bytes[index * sizeof(T)], sizeof(T));
  return value;
}

/// Gives the next so many bytes of an array.
using NextBytes = std::function<Block(std::size_t count)>;

NextBytes bytes_from(const Block& array, std::size_t offset) {
  return [&array, offset](std::size_t count) mutable {
    return array.part(std::exchange(offset, offset + count), count);
  };
}

class Reader {
 public:
  Reader(Input& input, const ReadOptions& options)
      : input_(input), options_(options), header_(read_header()) {
    if (header_.version != 1 && header_.version != 2) {
      throw InputError("this is not a Galois graph of version 1 or 2");
    }
    if (header_.weight_bytes != 0 && header_.weight_bytes != 4 && header_.weight_bytes != 8) {
      throw InputError(concat("weights of ", header_.weight_bytes, " bytes are not supported"));
    }
    check_vertex_count(header_.vertex_count);
    // An unweighted file may lack the padding, which no weight follows.
    const long double needed =
        header_.body_bytes() - (header_.weight_bytes == 0 ? header_.padding_bytes() : 0);
    if (const std::optional left = input.bytes_left(); left && *left < needed) {
      throw InputError(
          concat("the header declares ", claim(), ", more than the file holds; is it cut off?"));
    }
  }

  [[nodiscard]] WeightType natural_type() const {
    return header_.weight_bytes == 8 && !options_.unweighted ? WeightType::u64 : WeightType::u32;
  }

  template <Weight W>
  Graph<W> read() {
    const NextBytes next = [this](std::size_t count) { return take(count); };
    CsrBuffers<W> csr(vertex_count(), header_.arc_count);
    csr.offsets[0] = 0;
    read_array<ArcIndex>(next, csr.offsets.subspan(1), std::identity());
    read_heads(next, csr.heads);
    start_weights<W>();
    read_weights(next, csr.weights);
    refuse_more();
    static_cast<void>(Graph<W>::view(csr.offsets, csr.heads, csr.weights));  // checks them
    if (options_.arc_positions == ArcPositions::keep) {
      csr.allocate_positions(header_.arc_count);
      std::iota(csr.positions.begin(), csr.positions.end(), ArcIndex{0});
    }
    return std::move(csr).into_graph();
  }

  /// The input must be a plain file, whose blocks are fetched only as far as they are used.
  template <Weight W>
  GraphShare<W> read_share(int index, int count) {
    const std::size_t head_bytes = 4 * header_.version;
    const Block row_ends = take(header_.vertex_count * sizeof(ArcIndex));
    const Block heads = take(header_.arc_count * head_bytes);
    start_weights<W>();
    const Block weights = take(header_.arc_count * header_.weight_bytes);
    refuse_more();

    const auto arcs_before = [&](Vertex vertex) {
      std::string spare;
      return vertex == 0
                 ? 0
                 : load<ArcIndex>(row_ends.part((vertex - 1) * sizeof(ArcIndex), sizeof(ArcIndex))
                                      .fetch(spare));
    };
    const Vertex first = first_vertex_of_share(index, count, vertex_count(), arcs_before);
    const Vertex end = first_vertex_of_share(index + 1, count, vertex_count(), arcs_before);
    if (const ArcIndex last = arcs_before(vertex_count());
        last != header_.arc_count || arcs_before(end) > last) {
      throw InputError(
          concat("the offsets must rise from 0 to the number of arcs, ", header_.arc_count));
    }
    require_host_memory(static_cast<double>(end - first) * sizeof(ArcIndex), "this share");
    std::vector<ArcIndex> offsets(std::size_t{end} - first + 1, arcs_before(first));
    read_array<ArcIndex>(bytes_from(row_ends, first * sizeof(ArcIndex)),
                         std::span(offsets).subspan(1), std::identity());
    return make_share<W>(
        vertex_count(), first, std::move(offsets),
        [&](ArcIndex arc, std::span<Vertex> some_heads, std::span<W> some_weights) {
          checkpoint(input_, options_);
          read_heads(bytes_from(heads, arc * head_bytes), some_heads);
          read_weights(bytes_from(weights, arc * header_.weight_bytes), some_weights);
        });
  }

  std::vector<std::string> notices;

 private:
  Header read_header() {
    std::string spare;
    return load<Header>(take(sizeof(Header)).fetch(spare));
  }

  /// After an odd number of heads in version 2, some of Galois's own writers put eight zero bytes.
  std::size_t optional_padding_bytes() {
    constexpr std::size_t padding = 8;
    const std::size_t padded_rest = padding + (header_.arc_count * header_.weight_bytes);
    const bool is_padded = header_.version == 2 && header_.arc_count % 2 == 1 &&
                           input_.peek(padding) == std::string(padding, '\0') &&
                           input_.available(padded_rest) == padded_rest;
    return is_padded ? padding : 0;
  }

  [[nodiscard]] Vertex vertex_count() const { return static_cast<Vertex>(header_.vertex_count); }

  void read_heads(const NextBytes& next, std::span<Vertex> heads) {
    if (header_.version == 1) {
      read_array<Vertex>(next, heads, std::identity());
    } else {
      read_array<std::uint64_t>(next, heads, [&](std::uint64_t head) {
        check_vertex(head, header_.vertex_count, "head");
        return static_cast<Vertex>(head);
      });
    }
  }

  /// Bits are reals only if the caller names the real type of their own size.
  template <Weight W>
  [[nodiscard]] bool holds_reals() const {
    return std::is_floating_point_v<W> && sizeof(W) == header_.weight_bytes;
  }

  /// Passes the padding, and judges from the first weights whether they are read as they are meant.
  template <Weight W>
  void start_weights() {
    input_.skip(header_.padding_bytes() + optional_padding_bytes());
    if (header_.weight_bytes == 0 || options_.unweighted) {
      return;
    }
    const std::string_view sample =
        input_.peek(std::min<std::size_t>(header_.arc_count, 1024) * header_.weight_bytes);
    if (header_.weight_bytes == 4) {
      holds_reals<W>() ? refuse_integers<float>(sample) : warn_of_reals<float>(sample);
    } else {
      holds_reals<W>() ? refuse_integers<double>(sample) : warn_of_reals<double>(sample);
    }
  }

  template <Weight W>
  void read_weights(const NextBytes& next, std::span<W> weights) {
    const auto convert = [unweighted = options_.unweighted](std::uint64_t stored) {
      return unweighted ? W{1} : exact_weight<W>(stored);
    };
    if (header_.weight_bytes == 0) {
      std::ranges::fill(weights, W{1});
    } else if (!options_.unweighted && (holds_reals<W>() || weight_type_of<W> == natural_type())) {
      read_array<W>(next, weights, [](W weight) { return weight + W{0}; });  // -0 becomes 0
    } else if (header_.weight_bytes == 4) {
      read_array<std::uint32_t>(next, weights, convert);
    } else {
      read_array<std::uint64_t>(next, weights, convert);
    }
  }

  void refuse_more() {
    if (!input_.peek(1).empty()) {
      throw InputError(
          concat("the file holds more than the ", claim(), " that its header declares"));
    }
  }

  /// The bits of a small integer are those of a subnormal real.
  template <class Real>
  static void refuse_integers(std::string_view sample) {
    int surplus = 0;
    for (std::size_t index = 0; index < sample.size() / sizeof(Real); ++index) {
      const int kind = std::fpclassify(load<Real>(sample, index));
      surplus += (kind == FP_SUBNORMAL ? 1 : 0) - (kind == FP_NORMAL ? 1 : 0);
    }
    if (surplus > 0) {
      throw InputError(message("the weights are stored as integers, not as ",
                               name_of(weight_type_of<Real>), "; read them without ",
                               Option::weight_type, ", or convert the file through a text format"));
    }
  }

  template <class Real>
  void warn_of_reals(std::string_view sample) {
    bool any_positive = false;
    for (std::size_t index = 0; index < sample.size() / sizeof(Real); ++index) {
      const auto weight = load<Real>(sample, index);
      if (weight != 0 && !(weight > Real{1e-20F} && weight < Real{1e20F})) {
        return;
      }
      any_positive = any_positive || weight > 0;
    }
    if (any_positive) {
      notices.push_back(
          message("the weights were read as integers, but look like the bits of reals; "
                  "if they are, pass ",
                  Remedy{Option::weight_type, concat(name_of(weight_type_of<Real>))})
              .text(options_.wording));
    }
  }

  template <class Stored, class T, class Convert>
  void read_array(const NextBytes& next, std::span<T> values, const Convert& convert) {
    const std::size_t block_size = std::size_t{1} << (input_.bytes_left() ? 25 : 19);
    while (!values.empty()) {
      const std::size_t count = std::min(values.size(), block_size);
      const Block block = next(count * sizeof(Stored));
      parallel_slices(count, options_.threads, [&](std::size_t begin, std::size_t end) {
        const std::span slice = values.subspan(begin, end - begin);
        if constexpr (sizeof(Stored) == sizeof(T)) {
          block.copy(begin * sizeof(T),
                     {reinterpret_cast<char*>(slice.data()), slice.size_bytes()});
          std::ranges::transform(slice, slice.begin(),
                                 [&](T value) { return convert(std::bit_cast<Stored>(value)); });
        } else {
          std::string bytes(slice.size() * sizeof(Stored), '\0');
          block.copy(begin * sizeof(Stored), bytes);
          for (std::size_t index = 0; index < slice.size(); ++index) {
            slice[index] = convert(load<Stored>(bytes, index));
          }
        }
      });
      values = values.subspan(count);
    }
  }

  Block take(std::size_t count) {
    checkpoint(input_, options_);
    Block block = input_.take(count);
    if (block.size() < count) {
      throw InputError("the file is cut off: it is shorter than its header says");
    }
    return block;
  }

  [[nodiscard]] std::string claim() const {
    return concat(header_.vertex_count, " vertices and ", header_.arc_count, " arcs");
  }

  Input& input_;
  const ReadOptions& options_;
  Header header_;
};

}  // namespace

bool is_galois(Input& input) {
  const std::string_view start = input.peek(sizeof(std::uint64_t));
  return start.size() == sizeof(std::uint64_t) &&
         (load<std::uint64_t>(start) == 1 || load<std::uint64_t>(start) == 2);
}

GraphFile read_galois(Input& input, const ReadOptions& options) {
  Reader reader(input, options);
  const Direction direction = options.direction.value_or(Direction::directed);
  AnyGraph graph = with_weight_type(
      options.weight_type.value_or(reader.natural_type()), [&]<Weight W>(W /*type*/) -> AnyGraph {
        const Graph<W> listed = reader.read<W>();
        return direction == Direction::undirected ? reorient(listed, Orientation::both_ways)
                                                  : listed;
      });
  return {std::move(graph), Format::galois, direction, std::move(reader.notices)};
}

GraphShareFile read_galois_share(Input& input, int index, int count, const ReadOptions& options) {
  Reader reader(input, options);
  AnyGraphShare share = with_weight_type(
      options.weight_type.value_or(reader.natural_type()),
      [&]<Weight W>(W /*type*/) -> AnyGraphShare { return reader.read_share<W>(index, count); });
  return {std::move(share), std::move(reader.notices)};
}

void write_galois(OutputFile& file, const GaloisParts& parts) {
  const Header header{1, parts.weight_bytes, parts.vertex_count, parts.arc_count};
  file.write_array(std::span(&header, 1));
  parts.write_row_ends();
  parts.write_heads();
  file.write(std::string(header.padding_bytes(), '\0'));
  parts.write_weights();
}

void write_galois(OutputFile& file, const AnyGraph& graph) {
  std::visit(
      [&]<Weight W>(const Graph<W>& typed) {
        write_galois(file, {typed.vertex_count(), typed.arc_count(), sizeof(W),
                            [&] { file.write_array(typed.offsets().subspan(1)); },
                            [&] { file.write_array(typed.heads()); },
                            [&] { file.write_array(typed.weights()); }});
      },
      graph);
}

}  // namespace gpusssp::detail::io
