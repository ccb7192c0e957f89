#include <cmath>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <gpusssp/raster.hpp>

#include "bindings.hpp"
#include "search/raster/narrows.hpp"

namespace gpusssp::python {
namespace {

namespace nb = nanobind;
using namespace nb::literals;
using AnyArray = nb::ndarray<nb::ro>;

CellType::Kind kind_of(const AnyArray& array) {
  switch (static_cast<nb::dlpack::dtype_code>(array.dtype().code)) {
    case nb::dlpack::dtype_code::Int:
      return CellType::Kind::signed_integer;
    case nb::dlpack::dtype_code::UInt:
    case nb::dlpack::dtype_code::Bool:
      return CellType::Kind::unsigned_integer;
    case nb::dlpack::dtype_code::Float:
      return CellType::Kind::real;
    default:
      throw nb::type_error("a raster's cells must be integers or reals");
  }
}

CellArray cells_of(const AnyArray& array) {
  return {array.data(),
          {kind_of(array), static_cast<std::uint8_t>(array.itemsize())},
          {array.stride_ptr(), array.stride_ptr() + array.ndim()},
          array.device_type() == nb::device::cuda::value ||
              array.device_type() == nb::device::cuda_managed::value};
}

void make_raster(Raster* place, const AnyArray& costs, const std::optional<AnyArray>& mask,
                 std::vector<double> spacing, std::optional<int> neighbours, StepCost step_cost,
                 std::optional<double> nodata) {
  new (place) Raster(cells_of(costs), {costs.shape_ptr(), costs.shape_ptr() + costs.ndim()},
                     {std::move(spacing), neighbours, step_cost, nodata,
                      mask ? std::optional(cells_of(*mask)) : std::nullopt},
                     std::make_shared<std::pair<AnyArray, std::optional<AnyArray>>>(costs, mask));
}

std::vector<Vertex> barriers_among(
    const Raster& raster,
    const nb::ndarray<const Vertex, nb::ndim<1>, nb::c_contig, nb::device::cpu>& cells) {
  const std::span given(cells.data(), cells.size());
  const std::vector costs = raster.values_at(given);
  std::vector<Vertex> barriers;
  for (std::size_t index = 0; index < given.size(); ++index) {
    if (std::isinf(costs[index])) {
      barriers.push_back(given[index]);
    }
  }
  return barriers;
}

}  // namespace

void bind_raster(nb::module_& module) {
  nb::enum_<StepCost>(module, "StepCost")
      .value("mean", StepCost::mean)
      .value("entered", StepCost::entered);
  nb::class_<Raster>(module, "Raster")
      .def("__init__", &make_raster, "costs"_a.noconvert(), "mask"_a.noconvert().none(),
           "spacing"_a, "neighbours"_a.none(), "step_cost"_a, "nodata"_a.none())
      .def("barriers_among", &barriers_among, "cells"_a)
      .def("suits_one_core", &detail::raster::suits_one_core)
      .def("steps", &Raster::steps);
}

}  // namespace gpusssp::python
