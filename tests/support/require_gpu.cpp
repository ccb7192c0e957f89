#include "support/require_gpu.hpp"

#include <catch2/catch_test_macros.hpp>

#include "support/files.hpp"

#if GPUSSSP_HAS_CUDA
#include <cuda_runtime_api.h>
#endif

namespace gpusssp::test {
namespace {

// Asks CUDA itself, so that a fault in the library's own check cannot skip the tests.
bool has_gpu() {
#if GPUSSSP_HAS_CUDA
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
#else
  return false;
#endif
}

}  // namespace

void require_gpu() {
  if (has_gpu()) {
    return;
  }
  if (environment_or("GPUSSSP_REQUIRE_GPU", "0") == "1") {
    FAIL("there is no GPU, and GPUSSSP_REQUIRE_GPU=1");
  }
  SKIP("there is no GPU");
}

}  // namespace gpusssp::test
