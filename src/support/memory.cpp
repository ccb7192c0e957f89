#include "support/memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <cstdint>
#include <memory>

#include <gpusssp/error.hpp>

#include "support/control_group.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace gpusssp::detail {
namespace {

constexpr double megabyte = 1e6;

}  // namespace

double memory_limit() {
  struct sysinfo machine{};
  sysinfo(&machine);
  std::uint64_t limit = (std::uint64_t{machine.totalram} + machine.totalswap) * machine.mem_unit;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit bounds{}; getrlimit(resource, &bounds) == 0) {
      limit = std::min<std::uint64_t>(limit, bounds.rlim_cur);
    }
  }
  return static_cast<double>(std::min(limit, control_group_memory_limit()));
}

void require_host_memory(double bytes, std::string_view what) {
  if (bytes < 64 * megabyte) {
    return;
  }
  if (const double limit = memory_limit(); bytes > limit) {
    throw OutOfHostMemory(concat(what, " needs ", static_cast<std::uint64_t>(bytes / megabyte),
                                 " MB of memory, and this process may use ",
                                 static_cast<std::uint64_t>(limit / megabyte), " MB"));
  }
}

void prefer_huge_pages(std::span<std::byte> untouched) {
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  void* start = untouched.data();
  std::size_t size = untouched.size();
  if (std::align(huge_page, huge_page, start, size) != nullptr) {
    ::madvise(start, size / huge_page * huge_page, MADV_HUGEPAGE);
  }
}

void fault_in(std::span<std::byte> untouched) {
  constexpr std::size_t page = 4096;
  constexpr std::size_t share = std::size_t{4} << 20;
  prefer_huge_pages(untouched);
  parallel_for((untouched.size() + share - 1) / share, 0, [&](std::size_t index) {
    const std::size_t end = std::min(untouched.size(), (index + 1) * share);
    for (std::size_t byte = index * share; byte < end; byte += page) {
      untouched[byte] = {};
    }
  });
}

}  // namespace gpusssp::detail
