#pragma once

#include <nanobind/nanobind.h>

namespace gpusssp::python {

void bind_equilibrium(nanobind::module_& module);
void bind_geojson(nanobind::module_& module);
void bind_graph(nanobind::module_& module);
void bind_raster(nanobind::module_& module);
void bind_reading(nanobind::module_& module);
void bind_result_arrays(nanobind::module_& module);
void bind_solver(nanobind::module_& module);
void bind_streets(nanobind::module_& module);
void bind_tables(nanobind::module_& module);

}  // namespace gpusssp::python
