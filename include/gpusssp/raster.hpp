#pragma once

// A raster is a network without arcs: each cell has a cost, and steps lead to its neighbours.

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <gpusssp/types.hpp>

namespace gpusssp {

/// Stands where no step leads back: at a source, and at a cell that is not reached.
inline constexpr std::uint8_t no_direction = 255;

/// A type of number, as NumPy and DLPack describe one.
struct CellType {
  enum class Kind : std::uint8_t { unsigned_integer, signed_integer, real };

  Kind kind = Kind::real;
  /// 1, 2, 4 or 8; a real has at least 2.
  std::uint8_t bytes = 8;

  template <class T>
    requires std::is_arithmetic_v<T>
  [[nodiscard]] static constexpr CellType of() {
    const Kind integer = std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer;
    return {std::floating_point<T> ? Kind::real : integer, sizeof(T)};
  }

  friend bool operator==(const CellType&, const CellType&) = default;
};

/// Refers to a number for each cell.
struct CellArray {
  /// That of the cell whose indices are all zero.
  const void* first = nullptr;
  CellType type{};
  /// From a cell to the next along each axis, in elements; empty for C's order.
  std::vector<std::ptrdiff_t> strides{};
  /// It lies in the memory of the solver's GPU.
  bool is_on_device = false;
};

enum class StepCost : std::uint8_t {
  /// The step's length times the mean of its two cells, or of the four that a knight's move meets.
  mean,
  /// The cost of the cell that it enters, whatever its length.
  entered,
};

struct RasterOptions {
  /// From a cell's centre to the next, for each axis; by default 1.
  std::vector<double> spacing{};
  /// 4, 8 or 16, and in three dimensions 6, 18 or 26; by default 8 and 26.
  std::optional<int> neighbours = std::nullopt;
  StepCost step_cost = StepCost::mean;
  /// Cells with this cost are barriers, as are those with a negative, infinite or NaN one.
  std::optional<double> nodata = std::nullopt;
  /// So are the cells where this is not zero. It lies where the costs do.
  std::optional<CellArray> mask = std::nullopt;
};

/// An index for each axis; in two dimensions the third is zero.
using Cell = std::array<std::int64_t, 3>;

/// A 2-D or 3-D array of costs, for `Solver<double>`. Its vertices are its cells, in C's order. It
/// refers to the caller's arrays, which a solver copies.
class Raster {
 public:
  /// These throw InputError for a shape or an option that makes no sense. `owner` is kept as long
  /// as the raster and its copies are.
  Raster(CellArray costs, std::vector<std::size_t> shape, RasterOptions options = {},
         std::shared_ptr<const void> owner = nullptr);
  /// From a vector, an array or a span in host memory, in C's order.
  template <std::ranges::contiguous_range Costs>
    requires std::ranges::borrowed_range<Costs>
  Raster(Costs&& costs, std::vector<std::size_t> shape, RasterOptions options = {})
      : Raster({std::ranges::data(costs), CellType::of<std::ranges::range_value_t<Costs>>()},
               std::move(shape), std::move(options)) {
    check_size(std::ranges::size(costs));
  }

  [[nodiscard]] const std::vector<std::size_t>& shape() const { return shape_; }
  [[nodiscard]] Vertex vertex_count() const { return vertex_count_; }
  /// These have their strides, spacing and neighbours filled in.
  [[nodiscard]] const CellArray& costs() const { return costs_; }
  [[nodiscard]] const RasterOptions& options() const { return options_; }

  /// These throw InputError for what lies outside.
  [[nodiscard]] Vertex vertex_at(const Cell& cell) const;
  [[nodiscard]] Cell cell_of(Vertex vertex) const;

  /// For an array in host memory that marks sources, as a mask or with labels: the cells that are
  /// neither zero nor a barrier, in rising order.
  [[nodiscard]] std::vector<Vertex> marked_cells() const;
  /// From host memory too; infinity for a barrier, and for `no_vertex`.
  [[nodiscard]] std::vector<double> values_at(std::span<const Vertex> vertices) const;

  /// What each direction adds to a cell's indices, in rising order.
  [[nodiscard]] std::vector<Cell> steps() const;

 private:
  void check_size(std::size_t size) const;

  CellArray costs_;
  std::vector<std::size_t> shape_;
  RasterOptions options_;
  std::shared_ptr<const void> owner_;
  Vertex vertex_count_ = 0;
};

/// Reads a NumPy `.npy` file, which may be compressed; "-" is standard input. Throws InputError.
[[nodiscard]] Raster read_raster(const std::filesystem::path& path,
                                 const RasterOptions& options = {});

}  // namespace gpusssp
