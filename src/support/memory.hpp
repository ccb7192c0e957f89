#pragma once

#include <cstddef>
#include <span>
#include <string_view>

namespace gpusssp::detail {

/// What the machine, its control group and the resource limits allow.
[[nodiscard]] double memory_limit();

/// Throws OutOfHostMemory if `what` needs more than that. Linux would grant the allocation, and
/// kill the process once it was used.
void require_host_memory(double bytes, std::string_view what);

/// Asks for huge pages, which spare most of the faults and TLB misses of filling a large array.
void prefer_huge_pages(std::span<std::byte> untouched);

/// The same, and has all cores take the faults. What the bytes hold afterwards is undefined.
void fault_in(std::span<std::byte> untouched);

}  // namespace gpusssp::detail
