// gpusssp._core: the library with as little around it as possible. The Python layer converts and
// checks the arguments, allocates the results, and is the public API.

#include <algorithm>
#include <exception>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include <gpusssp/error.hpp>
#include <gpusssp/potentials.hpp>
#include <gpusssp/solver.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "interruptible.hpp"
#include "io/text/weights.hpp"
#include "query/arithmetic.hpp"
#include "wording.hpp"

namespace gpusssp::python {
namespace {

using namespace nb::literals;

/// Its messages name Python's keywords. A later binding is tried first, so bases come first.
template <class Thrown>
nb::handle bind_error(nb::module_& module, const char* name, nb::handle bases) {
  const nb::exception<Thrown> type(module, name, bases);
  const auto translate = [](const std::exception_ptr& thrown, void* raised) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Thrown& cause) {
      const std::string text = cause.message().text(as_keyword);  // It may quote any bytes.
      const nb::object decoded =
          nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "backslashreplace");
      PyErr_SetObject(static_cast<PyObject*>(raised), decoded.ptr());
    }
  };
  nb::register_exception_translator(translate, type.ptr());
  return type.ptr();
}

void bind_errors(nb::module_& module) {
  const auto both = [](nb::handle ours, nb::handle builtin) {
    return nb::make_tuple(ours, builtin);
  };
  const nb::handle error = bind_error<Error>(module, "Error", PyExc_Exception);
  bind_error<InputError>(module, "InputError", both(error, PyExc_ValueError));
  bind_error<OutOfHostMemory>(module, "OutOfHostMemory", both(error, PyExc_MemoryError));
  const nb::handle device =
      bind_error<DeviceError>(module, "DeviceError", both(error, PyExc_RuntimeError));
  bind_error<OutOfDeviceMemory>(module, "OutOfDeviceMemory", both(device, PyExc_MemoryError));
}

std::optional<std::string> obstacle_on(int device) {
  std::optional<std::string> obstacle;
  run_interruptibly([&](const std::stop_token&) { obstacle = why_gpu_unusable(device); });
  return obstacle;
}

/// NumPy's name for the element type, whichever library made the array.
std::string dtype_name(const nb::ndarray<nb::ro>& array) {
  const std::string bits = std::to_string(array.dtype().bits);
  switch (static_cast<nb::dlpack::dtype_code>(array.dtype().code)) {
    case nb::dlpack::dtype_code::Int:
      return "int" + bits;
    case nb::dlpack::dtype_code::UInt:
      return "uint" + bits;
    case nb::dlpack::dtype_code::Float:
      return "float" + bits;
    case nb::dlpack::dtype_code::Bool:
      return "bool";
    default:
      return "another type";
  }
}

/// False for a negative cycle.
bool fill_potentials(const InputArray& offsets, const InputArray& heads, const InputArray& weights,
                     const OutputArray& potentials) {
  std::optional<std::vector<double>> found;
  run_interruptibly([&](std::stop_token stop) {
    found = find_potentials(elements<const ArcIndex>(offsets), elements<const Vertex>(heads),
                            elements<const double>(weights), {.stop = std::move(stop)});
  });
  if (found) {
    std::ranges::copy(*found, elements<double>(potentials).begin());
  }
  return found.has_value();
}

void bind_all(nb::module_& module) {
  end_work_at_exit();
  nb::set_leak_warnings(false);  // A daemon thread never lets go of what it holds.
  bind_errors(module);
  bind_geojson(module);
  bind_graph(module);
  bind_raster(module);
  bind_reading(module);
  bind_result_arrays(module);
  bind_solver(module);
  bind_equilibrium(module);
  bind_streets(module);
  module.attr("__version__") = GPUSSSP_VERSION;
  module.attr("CUTOFF_ALLOWANCE") = detail::cutoff_allowance;
  module.attr("EXACT_SUM_BITS") = detail::exact_sum_bits;
  module.def("suffers_as_real", &detail::io::suffers_as_real);
  module.def("why_gpu_unusable", &obstacle_on, "device"_a = 0,
             "Why this GPU cannot run a solver, or None if it can. Starts CUDA.");
  module.def("fill_potentials", &fill_potentials, "offsets"_a, "heads"_a, "weights"_a,
             "potentials"_a.noconvert());
  module.def("dtype_name", &dtype_name);
  module.def("is_contiguous", [](nb::handle array) {
    InputArray contiguous;
    return nb::try_cast(array, contiguous, false);
  });
}

}  // namespace
}  // namespace gpusssp::python

NB_MODULE(_core, module) {  // NOLINT: the names and parameters are the macro's
  gpusssp::python::bind_all(module);
}
