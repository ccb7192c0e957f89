#include <gpusssp/error.hpp>

#include "gpu/backend.hpp"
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

template <Weight W>
PreparedEngine<W> make_engine(const CsrArrays<W>& /*graph*/, const EngineOptions& /*options*/) {
  throw DeviceError(reason);
}

#define GPUSSSP_INSTANTIATE(W) \
  template PreparedEngine<W> make_engine(const CsrArrays<W>&, const EngineOptions&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
