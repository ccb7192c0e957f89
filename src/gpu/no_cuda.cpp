#include <gpusssp/error.hpp>

#include "engine/bellman_ford.hpp"
#include "gpu/backend.hpp"
#include "gpu/tree/tree_engine.hpp"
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

std::unique_ptr<BellmanFord> make_bellman_ford(const SignedCsr& /*graph*/, int /*device*/) {
  throw DeviceError(reason);
}

template <Weight W>
PreparedEngine<W> make_engine(const CsrArrays<W>& /*graph*/, const EngineOptions& /*options*/) {
  throw DeviceError(reason);
}

template <Weight W>
PreparedTreeEngine<W> make_tree_engine(const CsrArrays<W>& /*graph*/,
                                       const EngineOptions& /*options*/, bool /*keep_arcs*/) {
  throw DeviceError(reason);
}

void copy_bytes(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/,
                const EngineOptions& /*options*/) {
  throw DeviceError(reason);
}

#define GPUSSSP_INSTANTIATE(W)                                                               \
  template PreparedTreeEngine<W> make_tree_engine(const CsrArrays<W>&, const EngineOptions&, \
                                                  bool);                                     \
  template PreparedEngine<W> make_engine(const CsrArrays<W>&, const EngineOptions&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
