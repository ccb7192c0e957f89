#include "support/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace gpusssp::detail {

unsigned thread_count(unsigned wanted) {
  if (wanted != 0) {
    return wanted;
  }
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof(allowed), &allowed) == 0
             ? static_cast<unsigned>(CPU_COUNT(&allowed))
             : std::max(1U, std::thread::hardware_concurrency());
}

void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> next = 0;
  std::vector<std::exception_ptr> errors(count);
  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        task(index);
      } catch (...) {
        errors[index] = std::current_exception();
        next = count;
      }
    }
  };

  std::vector<std::jthread> workers;
  try {
    while (workers.size() + 1 < std::min<std::size_t>(count, thread_count(threads))) {
      workers.emplace_back(work);
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads will do
  }
  work();
  workers.clear();

  for (const std::exception_ptr& error : errors) {
    if (error) {
      std::rethrow_exception(error);
    }
  }
}

void parallel_slices(std::size_t size, unsigned threads,
                     const std::function<void(std::size_t, std::size_t)>& task) {
  constexpr std::size_t slice = std::size_t{1} << 19;
  parallel_for((size + slice - 1) / slice, threads, [&](std::size_t index) {
    task(index * slice, std::min(size, (index + 1) * slice));
  });
}

}  // namespace gpusssp::detail
