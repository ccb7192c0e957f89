#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>

#include <nanobind/nanobind.h>

namespace gpusssp::python {

/// Notes how far the work has come. Any thread may call it, as often as it likes.
using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

using Work = std::function<void(std::stop_token, const Progress&)>;

/// From now on, Python's exit stops the work of daemon threads, and waits for it.
void end_work_at_exit();

/// Runs `work` without the GIL. If a signal handler raises meanwhile, as Ctrl-C's does, this asks
/// the work to stop, waits for it, and passes the exception on.
void run_interruptibly(const std::function<void(std::stop_token)>& work);

/// The same, and calls `listener(done, total)` on this thread while the work lasts and when it is
/// done, unless it is None. An exception from the listener ends the work as Ctrl-C does.
/// Work that `is_brief` runs at once on this thread.
void run_interruptibly(const Work& work, nanobind::handle listener, bool is_brief = false);

/// Fewer vertices and arcs than this are sooner visited than a thread is started.
inline constexpr std::uint64_t brief_size = 1 << 14;

}  // namespace gpusssp::python
