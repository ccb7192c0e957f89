#pragma once

#include <functional>
#include <stop_token>

namespace gpusssp::python {

/// Runs `work` without the GIL. If a signal handler raises meanwhile, as Ctrl-C's does, this asks
/// the work to stop, waits for it, and passes the exception on.
void run_interruptibly(const std::function<void(std::stop_token)>& work);

}  // namespace gpusssp::python
