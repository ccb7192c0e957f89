#include <cstdint>

#include <gpusssp/error.hpp>

#include "gpu/backend.hpp"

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

template PreparedEngine<std::uint32_t> make_engine(const CsrArrays<std::uint32_t>&,
                                                   const EngineOptions&);
template PreparedEngine<std::uint64_t> make_engine(const CsrArrays<std::uint64_t>&,
                                                   const EngineOptions&);
template PreparedEngine<float> make_engine(const CsrArrays<float>&, const EngineOptions&);
template PreparedEngine<double> make_engine(const CsrArrays<double>&, const EngineOptions&);

}  // namespace gpusssp::detail::gpu
