#include "interruptible.hpp"

#include <atomic>
#include <chrono>
#include <future>
#include <utility>

namespace gpusssp::python {
namespace {

namespace nb = nanobind;

bool finishes_soon(const std::future<void>& result) {
  const nb::gil_scoped_release released;
  return result.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
}

/// Carries progress from the work's thread, which must not wait for the GIL, to the listener's.
class ProgressRelay {
 public:
  void note(std::uint64_t done, std::uint64_t total) {
    total_ = total;
    done_ = done;
  }

  void tell(nb::handle listener) const {
    if (const std::uint64_t done = done_; done > 0 && !listener.is_none()) {
      listener(done, total_.load());
    }
  }

 private:
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<std::uint64_t> total_ = 0;
};

}  // namespace

void run_interruptibly(const std::function<void(std::stop_token)>& work) {
  run_interruptibly([&](std::stop_token stop, const Progress&) { work(std::move(stop)); },
                    nb::none());
}

// Python runs signal handlers on its main thread alone, so it is the work that moves to another.
void run_interruptibly(const std::function<void(std::stop_token, const Progress&)>& work,
                       nb::handle listener) {
  ProgressRelay relay;
  const Progress progress = std::bind_front(&ProgressRelay::note, &relay);
  std::stop_source stop;  // NOLINT(misc-const-correctness): request_stop() is not const in C++20
  std::future result = std::async(std::launch::async, std::cref(work), stop.get_token(), progress);
  try {
    while (!finishes_soon(result)) {
      if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
      }
      relay.tell(listener);
    }
  } catch (...) {
    stop.request_stop();
    const nb::gil_scoped_release released;
    result.wait();
    throw;
  }
  result.get();
  relay.tell(listener);
}

}  // namespace gpusssp::python
