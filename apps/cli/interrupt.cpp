#include "interrupt.hpp"

#include <pthread.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

namespace gpusssp::cli {

std::stop_token stop_on_signals() {
  // A file size limit should fail the write, not kill the process.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));

  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);

  // A handler may not call request_stop, which runs callbacks; a waiting thread may.
  const std::stop_source source;
  std::thread([signals, source] {
    int received = 0;
    sigwait(&signals, &received);
    source.request_stop();
    // Work that cannot look at the token, such as waiting on a pipe, has nothing to clean up.
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    std::_Exit(interrupted_status);
  }).detach();
  return source.get_token();
}

}  // namespace gpusssp::cli
