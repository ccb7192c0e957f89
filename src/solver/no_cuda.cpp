#include <gpusssp/error.hpp>

#include "search/availability.hpp"
#include "search/potentials/bellman_ford.hpp"
#include "search/raster/raster_search.hpp"
#include "solver/engines.hpp"
#include "support/instantiate.hpp"

namespace gpusssp::detail::gpu {
namespace {

constexpr const char* reason = "this build of gpusssp was made without a CUDA toolkit";

}  // namespace

int device_count() {
  return 0;
}

std::optional<std::string> why_unusable(int /*device*/) {
  return reason;
}

bool is_readable_on(int /*device*/, const void* /*pointer*/) {
  return false;
}

void copy_bytes(void* /*to*/, const void* /*from*/, std::size_t /*count*/, int /*device*/,
                CUstream_st* /*stream*/) {
  throw DeviceError(reason);
}

std::shared_ptr<void> try_pinning(std::size_t /*bytes*/, int /*device*/) {
  return nullptr;
}

std::unique_ptr<BellmanFord> make_bellman_ford(const SignedCsr& /*graph*/, int /*device*/) {
  throw DeviceError(reason);
}

template <Weight W>
std::unique_ptr<Engine<W>> make_engine(const Network<W>& /*network*/,
                                       const SolverOptions& /*options*/) {
  throw DeviceError(reason);
}

#define GPUSSSP_INSTANTIATE(W) \
  template std::unique_ptr<Engine<W>> make_engine(const Network<W>&, const SolverOptions&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu

namespace gpusssp::detail::raster {

std::unique_ptr<RasterSearch> make_gpu_search(const Raster& /*raster*/, const Grid& /*grid*/,
                                              const SolverOptions& /*options*/) {
  throw DeviceError(gpu::reason);
}

}  // namespace gpusssp::detail::raster
