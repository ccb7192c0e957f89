#pragma once

#include <vector>

#include <gpusssp/geometry.hpp>
#include <gpusssp/turns.hpp>

#include "arrays.hpp"

namespace gpusssp::python {

/// The array has a row for each, with its five numbers in order.
[[nodiscard]] std::vector<Landing> landings_of(const InputArray& array);

/// The members of Python's `Turns`, or None for null.
[[nodiscard]] nb::object turns_to_numpy(const Turns* turns);
/// The vertices, the bends' offsets, the bends, and the edges on which no place lands.
[[nodiscard]] nb::object geometry_to_numpy(const Geometry& geometry);

}  // namespace gpusssp::python
