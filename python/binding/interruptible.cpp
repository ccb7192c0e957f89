#include "interruptible.hpp"

#include <cxxabi.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <thread>
#include <utility>

namespace gpusssp::python {
namespace {

namespace nb = nanobind;

/// The work that runs without the GIL. It must end before the process takes CUDA apart.
struct Workers {
  std::stop_source exit;
  std::atomic<int> count = 0;
};

/// Never destroyed, as daemon threads outlive every destructor.
Workers*& workers() {
  // NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables)
  static auto* all = new Workers;
  return all;
}

/// Python up to 3.13 ends a daemon thread that asks for the GIL during shutdown by unwinding it,
/// which aborts in the first C++ frame that cannot throw. So it waits here, as it does from 3.14.
template <class Call>
auto or_wait_for_exit(const Call& call) {
  try {
    return call();
  } catch (const abi::__forced_unwind&) {
    while (true) {
      pause();
    }
  }
}

bool finishes_soon(const std::future<void>& result) {
  PyThreadState* const state = PyEval_SaveThread();
  const std::future_status status = result.wait_for(std::chrono::milliseconds(20));
  or_wait_for_exit([&] { PyEval_RestoreThread(state); });
  return status == std::future_status::ready;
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
      const nb::tuple counts = nb::make_tuple(done, total_.load());
      const auto call = [&] { return PyObject_CallObject(listener.ptr(), counts.ptr()); };
      if (!nb::steal(or_wait_for_exit(call)).is_valid()) {
        throw nb::python_error();
      }
    }
  }

 private:
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<std::uint64_t> total_ = 0;
};

/// Takes a worker off the count, whether it has ended or could not start.
struct Leaves {
  void operator()(Workers* all) const { --all->count; }
};

}  // namespace

void end_work_at_exit() {
  Py_AtExit([] {
    workers()->exit.request_stop();
    while (workers()->count > 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
  pthread_atfork(nullptr, nullptr, [] { workers() = new Workers; });  // a child has no threads
}

void run_interruptibly(const std::function<void(std::stop_token)>& work) {
  run_interruptibly([&](std::stop_token stop, const Progress&) { work(std::move(stop)); },
                    nb::none());
}

// Python runs signal handlers on its main thread alone, so it is the work that moves to another.
void run_interruptibly(const Work& work, nb::handle listener, bool is_brief) {
  ProgressRelay relay;
  if (is_brief) {
    work({}, std::bind_front(&ProgressRelay::note, &relay));
    relay.tell(listener);
    return;
  }
  const auto stop = std::make_unique<std::stop_source>();  // GCC 12 warns of one on the stack.
  const std::stop_callback at_exit(workers()->exit.get_token(), [&] { stop->request_stop(); });
  ++workers()->count;
  std::future result = std::async(
      std::launch::async, [&, counted = std::unique_ptr<Workers, Leaves>(workers())]() mutable {
        const std::unique_ptr until_done = std::move(counted);
        work(stop->get_token(), std::bind_front(&ProgressRelay::note, &relay));
      });
  try {
    while (!finishes_soon(result)) {
      if (PyErr_CheckSignals() != 0) {
        throw nb::python_error();
      }
      relay.tell(listener);
    }
  } catch (...) {
    stop->request_stop();
    while (!finishes_soon(result)) {
    }
    throw;
  }
  result.get();
  relay.tell(listener);
}

}  // namespace gpusssp::python
