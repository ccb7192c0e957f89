#pragma once

namespace gpusssp::detail::gpu {

struct Tuning {};

}  // namespace gpusssp::detail::gpu
