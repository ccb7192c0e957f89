#pragma once

// Reading the caller's costs, of any type and in any order, on the host or the device.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "search/raster/grid.hpp"

namespace gpusssp::detail::raster {

/// IEEE's binary16.
struct Half {
  std::uint16_t bits;

  GPUSSSP_HOST_DEVICE explicit operator double() const {
    const int exponent = (bits >> 10) & 31;
    const int fraction = (bits & 1023) + (exponent == 0 ? 0 : 1024);
    const double finite = std::ldexp(1.0 * fraction, larger(exponent, 1) - 25);
    const double size = exponent == 31 ? infinity : finite;
    return bits >> 15 == 0 ? size : -size;
  }
};

class GivenArray {
 public:
  GivenArray() = default;
  explicit GivenArray(const CellArray& array);

  [[nodiscard]] GPUSSSP_HOST_DEVICE bool exists() const { return first_ != nullptr; }

  /// Calls `visit` with a pointer of the right type to the first cell.
  template <class Visit>
  GPUSSSP_HOST_DEVICE void with_cells(const Visit& visit) const {
    if (type_.kind == CellType::Kind::signed_integer) {
      with_size<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(visit);
    } else if (type_.kind == CellType::Kind::unsigned_integer) {
      with_size<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(visit);
    } else {
      with_size<Half, float, double>(visit);
    }
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE std::ptrdiff_t index_of(const Position& cell) const {
    return (cell.at[0] * strides_[0]) + (cell.at[1] * strides_[1]) + (cell.at[2] * strides_[2]);
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE double operator[](const Position& cell) const {
    const std::ptrdiff_t index = index_of(cell);
    double value = 0;
    with_cells([&](const auto* cells) { value = static_cast<double>(cells[index]); });
    return value;
  }

 private:
  template <class... Types, class Visit>
  GPUSSSP_HOST_DEVICE void with_size(const Visit& visit) const {
    ((sizeof(Types) == type_.bytes ? visit(static_cast<const Types*>(first_)) : void()), ...);
  }

  const void* first_ = nullptr;
  CellType type_{};
  std::ptrdiff_t strides_[3]{};
};

class GivenCosts {
 public:
  explicit GivenCosts(const Raster& raster);

  /// Infinity for every kind of barrier.
  [[nodiscard]] GPUSSSP_HOST_DEVICE double operator[](const Position& cell) const {
    return cost_of(costs_[cell], cell);
  }

  [[nodiscard]] GPUSSSP_HOST_DEVICE static bool fits_float(double cost) {
    return static_cast<float>(cost) == cost;
  }
  /// Whether their type alone tells that all of them do.
  [[nodiscard]] bool has_narrow_type() const { return has_narrow_type_; }

  /// These read host memory.
  [[nodiscard]] std::vector<Vertex> positive_cells(const Grid& grid) const;
  [[nodiscard]] bool need_doubles(const Grid& grid) const;
  /// Writes `count` costs from cell `first` on, as doubles or floats.
  void copy(const Grid& grid, std::size_t first, std::size_t count, bool as_doubles,
            void* to) const;

 private:
  [[nodiscard]] GPUSSSP_HOST_DEVICE double cost_of(double value, const Position& cell) const {
    // Barriers may lie in no pattern, so this has no branch. What is negative or NaN has higher
    // bits than infinity, once the sum has made -0.0 into 0.0.
    const auto all_if = [](bool holds) { return -static_cast<std::uint64_t>(holds); };
    const std::uint64_t masked = mask_.exists() ? all_if(mask_[cell] != 0) : 0;
    const std::uint64_t bits = bits_of(value + 0) | all_if(value == nodata_) | masked;
    return from_bits(smaller(bits, bits_of(infinity)));
  }

  /// Calls `take(index, cost)` for `count` cells from `first` on, where `index` starts at zero.
  template <class Take>
  void for_each(const Grid& grid, std::size_t first, std::size_t count, Take take) const;

  GivenArray costs_;
  GivenArray mask_;
  double nodata_;
  bool has_narrow_type_;
};

}  // namespace gpusssp::detail::raster
