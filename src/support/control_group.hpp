#pragma once

#include <cstdint>
#include <filesystem>

namespace gpusssp::detail {

/// The lowest memory limit of this process's control group and of its ancestors, in version 1 or 2,
/// or the largest number if there is none. `/proc` and the mounts are looked for under `root`.
[[nodiscard]] std::uint64_t control_group_memory_limit(const std::filesystem::path& root = "/");

}  // namespace gpusssp::detail
