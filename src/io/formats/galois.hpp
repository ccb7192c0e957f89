#pragma once

// Galois binary: a header, each row's end offset, the heads, and the weights.

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>

#include <gpusssp/graph_share.hpp>
#include <gpusssp/read.hpp>

#include "io/bytes/input.hpp"

namespace gpusssp::detail::io {

static_assert(std::endian::native == std::endian::little, "the format is little-endian");

struct GaloisHeader {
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

/// The header gives only the size of the weights. This judges their kind by the first that are not
/// zero: as bits of reals, small integers are minute, and the largest are vast or negative.
class WeightSample {
 public:
  void add(std::string_view bytes, std::size_t weight_bytes) {
    weight_bytes == sizeof(float) ? add_as<float>(bytes) : add_as<double>(bytes);
  }

  template <Weight W>
  void add(std::span<const W> weights) {
    add({reinterpret_cast<const char*>(weights.data()), weights.size_bytes()}, sizeof(W));
  }

  [[nodiscard]] bool is_full() const { return count_ == 4096; }
  /// Integers drawn evenly from zero up to any bound have more than one in ten minute.
  [[nodiscard]] bool may_be_reals() const { return ordinary_ > 20 * minute_; }
  [[nodiscard]] bool must_be_integers() const { return 2 * subnormal_ > count_; }

 private:
  template <class Real>
  void add_as(std::string_view bytes) {
    using Limits = std::numeric_limits<Real>;
    for (; bytes.size() >= sizeof(Real) && !is_full(); bytes.remove_prefix(sizeof(Real))) {
      Real weight{};
      bytes.copy(reinterpret_cast<char*>(&weight), sizeof(Real));
      // For a float, ordinary is from about 1e-30 to 1e30.
      const bool is_minute = weight > 0 && weight < Limits::min() * Real{0x1p26};
      count_ += weight != 0 ? 1 : 0;
      subnormal_ += std::fpclassify(weight) == FP_SUBNORMAL ? 1 : 0;
      minute_ += is_minute ? 1 : 0;
      ordinary_ += weight > 0 && !is_minute && weight < Limits::max() / Real{0x1p28} ? 1 : 0;
    }
  }

  int count_ = 0;
  int subnormal_ = 0;
  int minute_ = 0;
  int ordinary_ = 0;
};

[[nodiscard]] bool is_galois(Input& input);

/// `recorded` is the type of the file's weights, if its manifest gives that.
[[nodiscard]] GraphFile read_galois(Input& input, const ReadOptions& options,
                                    std::optional<WeightType> recorded = std::nullopt);
[[nodiscard]] AnyGraphShare read_galois_share(Input& input, int index, int count,
                                              const ReadOptions& options,
                                              std::optional<WeightType> recorded);

}  // namespace gpusssp::detail::io
