#include "interruptible.hpp"

#include <chrono>
#include <future>

#include <nanobind/nanobind.h>

namespace gpusssp::python {
namespace {

namespace nb = nanobind;

bool finishes_soon(const std::future<void>& result) {
  const nb::gil_scoped_release released;
  return result.wait_for(std::chrono::milliseconds(20)) == std::future_status::ready;
}

}  // namespace

// Python runs signal handlers on its main thread alone, so it is the work that moves to another.
void run_interruptibly(const std::function<void(std::stop_token)>& work) {
  std::stop_source stop;  // NOLINT(misc-const-correctness): request_stop() is not const in C++20
  std::future result = std::async(std::launch::async, std::cref(work), stop.get_token());
  while (!finishes_soon(result)) {
    if (PyErr_CheckSignals() != 0) {
      stop.request_stop();
      {
        const nb::gil_scoped_release released;
        result.wait();
      }
      throw nb::python_error();
    }
  }
  result.get();
}

}  // namespace gpusssp::python
