#include "io/formats/galois.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <numeric>
#include <type_traits>
#include <utility>
#include <variant>

#include "graph/build.hpp"
#include "graph/checks.hpp"
#include "graph/share.hpp"
#include "io/text/text_input.hpp"
#include "io/text/weights.hpp"
#include "support/memory.hpp"
#include "support/parallel.hpp"

namespace gpusssp::detail::io {
namespace {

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

/// A real rounds to the nearest real, and all else must fit exactly.
template <Weight W, Weight Stored>
W convert_weight(Stored weight) {
  if constexpr (std::is_same_v<Stored, W> ||
                (std::is_floating_point_v<Stored> && std::is_floating_point_v<W>)) {
    return static_cast<W>(weight) + W{0};  // -0 becomes 0
  } else if constexpr (std::is_integral_v<Stored>) {
    return exact_weight<W>(weight);
  } else {
    return parse_weight<W>(concat(static_cast<double>(weight)));
  }
}

class Reader {
 public:
  Reader(Input& input, const ReadOptions& options, std::optional<WeightType> recorded)
      : input_(input), options_(options), header_(read_header()), stored_type_(recorded) {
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

  /// That of the graph to be read.
  [[nodiscard]] WeightType weight_type() const {
    return options_.weight_type.value_or(
        options_.unweighted ? WeightType::u32 : stored_type_.value_or(integer_type()));
  }

  template <Weight W>
  Graph<W> read() {
    const NextBytes next = [this](std::size_t count) { return take(count); };
    CsrBuffers<W> csr(vertex_count(), header_.arc_count);
    csr.offsets[0] = 0;
    read_array<ArcIndex>(next, csr.offsets.subspan(1), std::identity());
    read_heads(next, csr.heads);
    start_weights();
    read_weights(next, csr.weights);
    refuse_more();
    static_cast<void>(Graph<W>::view(csr.offsets, csr.heads, csr.weights));  // checks them
    return std::move(csr).into_graph();
  }

  /// The input must be a plain file, whose blocks are fetched only as far as they are used.
  template <Weight W>
  GraphShare<W> read_share(int index, int count) {
    const std::size_t head_bytes = 4 * header_.version;
    const Block row_ends = take(header_.vertex_count * sizeof(ArcIndex));
    const Block heads = take(header_.arc_count * head_bytes);
    start_weights();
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

 private:
  GaloisHeader read_header() {
    std::string spare;
    return load<GaloisHeader>(take(sizeof(GaloisHeader)).fetch(spare));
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

  [[nodiscard]] WeightType integer_type() const {
    return header_.weight_bytes == 8 ? WeightType::u64 : WeightType::u32;
  }

  /// Passes the padding, and settles what the weights' bits mean.
  void start_weights() {
    input_.skip(header_.padding_bytes() + optional_padding_bytes());
    if (header_.weight_bytes != 0 && !options_.unweighted && !stored_type_) {
      stored_type_ = judge_weights();
    }
  }

  WeightType judge_weights() {
    const WeightType real_type = header_.weight_bytes == 8 ? WeightType::f64 : WeightType::f32;
    const std::optional asked = options_.weight_type;
    if (asked == WeightType::u32 || asked == WeightType::u64) {
      return integer_type();
    }
    const WeightSample sample = sample_weights();
    if (asked == real_type && sample.must_be_integers()) {
      throw InputError(message("the weights are stored as integers, not as ", name_of(real_type),
                               "; read them without ", Option::weight_type,
                               ", or convert the file through a text format"));
    }
    if (asked != real_type && sample.may_be_reals()) {
      throw InputError(message(
          "a Galois file does not give the type of its weights, and these look like reals; "
          "pass ",
          Remedy{Option::weight_type, concat(name_of(real_type))}, ", or ",
          Remedy{Option::weight_type, concat(name_of(integer_type()))}, " if they are integers"));
    }
    return asked == real_type ? real_type : integer_type();
  }

  WeightSample sample_weights() {
    constexpr std::size_t step = std::size_t{1} << 15;
    const std::size_t end = header_.arc_count * header_.weight_bytes;
    WeightSample sample;
    for (std::size_t offset = 0;
         !sample.is_full() && offset < input_.available(std::min(end, offset + 1));
         offset += step) {
      sample.add(input_.peek_at(offset, std::min(step, end - offset)), header_.weight_bytes);
    }
    return sample;
  }

  template <Weight W>
  void read_weights(const NextBytes& next, std::span<W> weights) {
    if (header_.weight_bytes == 0) {
      std::ranges::fill(weights, W{1});
      return;
    }
    with_weight_type(stored_type_.value_or(integer_type()), [&]<Weight Stored>(Stored /*type*/) {
      read_array<Stored>(next, weights, [unweighted = options_.unweighted](Stored weight) {
        return unweighted ? W{1} : convert_weight<W>(weight);
      });
    });
  }

  void refuse_more() {
    if (!input_.peek(1).empty()) {
      throw InputError(
          concat("the file holds more than the ", claim(), " that its header declares"));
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
  GaloisHeader header_;
  /// Unknown at first, unless a manifest gives it.
  std::optional<WeightType> stored_type_;
};

}  // namespace

bool is_galois(Input& input) {
  const std::string_view start = input.peek(sizeof(std::uint64_t));
  return start.size() == sizeof(std::uint64_t) &&
         (load<std::uint64_t>(start) == 1 || load<std::uint64_t>(start) == 2);
}

GraphFile read_galois(Input& input, const ReadOptions& options,
                      std::optional<WeightType> recorded) {
  Reader reader(input, options, recorded);
  const Direction direction = options.direction.value_or(Direction::directed);
  AnyGraph graph = with_weight_type(reader.weight_type(), [&]<Weight W>(W /*type*/) -> AnyGraph {
    const Graph<W> listed = reader.read<W>();
    return direction == Direction::undirected ? mirrored(listed, options.arc_positions) : listed;
  });
  return {std::move(graph), Format::galois, direction, {}};
}

AnyGraphShare read_galois_share(Input& input, int index, int count, const ReadOptions& options,
                                std::optional<WeightType> recorded) {
  Reader reader(input, options, recorded);
  return with_weight_type(reader.weight_type(), [&]<Weight W>(W /*type*/) -> AnyGraphShare {
    return reader.read_share<W>(index, count);
  });
}

}  // namespace gpusssp::detail::io
