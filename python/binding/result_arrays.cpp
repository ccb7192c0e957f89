// Passes over a whole array of results. In NumPy they take ten times as long as a GPU's search.

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <gpusssp/types.hpp>

#include "bindings.hpp"
#include "interruptible.hpp"
#include "support/memory.hpp"
#include "support/parallel.hpp"

namespace gpusssp::python {
namespace {

namespace nb = nanobind;

/// Says whether each was exact.
bool convert_part(std::span<std::uint64_t> distances) {
  constexpr std::uint64_t last_exact = std::uint64_t{1} << std::numeric_limits<double>::digits;
  bool is_exact = true;
  for (std::uint64_t& distance : distances) {
    const bool is_reached = distance != unreached<std::uint64_t>;
    is_exact &= distance <= last_exact || !is_reached;
    distance = std::bit_cast<std::uint64_t>(is_reached ? static_cast<double>(distance)
                                                       : unreached<double>);
  }
  return is_exact;
}

bool convert_to_reals(const nb::ndarray<std::uint64_t, nb::c_contig, nb::device::cpu>& array) {
  constexpr std::size_t brief_count = std::size_t{1} << 19;
  const std::span distances(array.data(), array.size());
  std::atomic is_exact = true;
  const auto convert = [&](const std::stop_token&, const Progress&) {
    detail::parallel_slices(distances.size(), 0, [&](std::size_t begin, std::size_t end) {
      if (!convert_part(distances.subspan(begin, end - begin))) {
        is_exact = false;
      }
    });
  };
  run_interruptibly(convert, nb::none(), distances.size() <= brief_count);
  return is_exact;
}

void fault_in(const nb::ndarray<nb::c_contig, nb::device::cpu>& array) {
  const std::span bytes(static_cast<std::byte*>(array.data()), array.nbytes());
  run_interruptibly([&](const std::stop_token&) { detail::fault_in(bytes); });
}

}  // namespace

void bind_result_arrays(nb::module_& module) {
  module.def("convert_to_reals", &convert_to_reals, nb::arg().noconvert());
  module.def("fault_in", &fault_in, nb::arg().noconvert());
}

}  // namespace gpusssp::python
