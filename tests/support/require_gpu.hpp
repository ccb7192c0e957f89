#pragma once

namespace gpusssp::test {

/// Skips the running test if there is no GPU, or fails it under GPUSSSP_REQUIRE_GPU=1.
void require_gpu();

}  // namespace gpusssp::test
