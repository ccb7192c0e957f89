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
#include "io/formats/formats.hpp"
#include "io/text/weights.hpp"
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
    CsrBuffers<W> csr(static_cast<Vertex>(header_.vertex_count), header_.arc_count);
    csr.offsets[0] = 0;
    read_array<ArcIndex>(csr.offsets.subspan(1), std::identity());
    if (header_.version == 1) {
      read_array<Vertex>(csr.heads, std::identity());
    } else {
      read_array<std::uint64_t>(csr.heads, [&](std::uint64_t head) {
        check_vertex(head, header_.vertex_count, "head");
        return static_cast<Vertex>(head);
      });
    }
    input_.skip(header_.padding_bytes() + optional_padding_bytes());
    if (header_.weight_bytes == 0) {
      std::ranges::fill(csr.weights, W{1});
    } else if (header_.weight_bytes == 4) {
      read_weights<std::uint32_t>(csr.weights);
    } else {
      read_weights<std::uint64_t>(csr.weights);
    }
    if (!input_.peek(1).empty()) {
      throw InputError(
          concat("the file holds more than the ", claim(), " that its header declares"));
    }
    static_cast<void>(Graph<W>::view(csr.offsets, csr.heads, csr.weights));  // checks them
    if (options_.arc_positions == ArcPositions::keep) {
      csr.allocate_positions(header_.arc_count);
      std::iota(csr.positions.begin(), csr.positions.end(), ArcIndex{0});
    }
    return std::move(csr).into_graph();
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

  /// Bits are reals only if the caller names the real type of their own size.
  template <class Bits, Weight W>
  void read_weights(std::span<W> weights) {
    if (options_.unweighted) {
      read_array<Bits>(weights, [](Bits /*ignored*/) { return W{1}; });
    } else if constexpr (std::is_floating_point_v<W> && sizeof(W) == sizeof(Bits)) {
      read_array<W>(weights, [](W weight) { return weight + W{0}; });  // -0 becomes 0
      refuse_integers<W>(weights);
    } else {
      warn_of_reals<Bits>(input_.peek(std::min<std::size_t>(weights.size(), 1024) * sizeof(Bits)));
      read_array<Bits>(weights, [](Bits bits) { return exact_weight<W>(bits); });
    }
  }

  /// The bits of a small integer are those of a subnormal real.
  template <class Real>
  static void refuse_integers(std::span<const Real> weights) {
    const std::span sample = weights.first(std::min<std::size_t>(weights.size(), 1024));
    const auto subnormals = std::ranges::count(sample, FP_SUBNORMAL,
                                               [](Real weight) { return std::fpclassify(weight); });
    if (subnormals >
        std::ranges::count_if(sample, [](Real weight) { return std::isnormal(weight); })) {
      throw InputError(message("the weights are stored as integers, not as ",
                               name_of(weight_type_of<Real>), "; read them without ",
                               Option::weight_type, ", or convert the file through a text format"));
    }
  }

  template <class Bits>
  void warn_of_reals(std::string_view sample) {
    using Real = std::conditional_t<sizeof(Bits) == 4, float, double>;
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
  void read_array(std::span<T> values, const Convert& convert) {
    const std::size_t block_size = std::size_t{1} << (input_.bytes_left() ? 25 : 19);
    while (!values.empty()) {
      const std::size_t count = std::min(values.size(), block_size);
      const Block block = take(count * sizeof(Stored));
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

void write_galois(OutputFile& file, const AnyGraph& graph) {
  std::visit(
      [&]<Weight W>(const Graph<W>& typed) {
        const Header header{1, sizeof(W), typed.vertex_count(), typed.arc_count()};
        file.write_array(std::span(&header, 1));
        file.write_array(typed.offsets().subspan(1));
        file.write_array(typed.heads());
        file.write(std::string(header.padding_bytes(), '\0'));
        file.write_array(typed.weights());
      },
      graph);
}

}  // namespace gpusssp::detail::io
