#include <pthread.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <new>
#include <stop_token>
#include <thread>
#include <variant>

#include <gpusssp/error.hpp>

#include "cli/arguments/arguments.hpp"
#include "cli/arguments/wording.hpp"
#include "cli/commands.hpp"
#include "cli/ranks/ranks.hpp"
#include "cli/report/console.hpp"

namespace gpusssp::cli {
namespace {

constexpr int wrong_answer_status = 1;
constexpr int bad_input_status = 2;
constexpr int machine_failed_status = 3;
constexpr int interrupted_status = 130;

/// From now on SIGINT and SIGTERM request a stop. Call it before any other thread starts.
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

int fail(int status, std::string_view cause) {
  std::cout.flush();
  notice(cause);
  return status;
}

int run_program(int argc, char** argv) {
  try {
    const Invocation invocation{argv, stop_on_signals()};
    if (const std::optional command = parse_arguments(argc, argv)) {
      std::visit([&](const auto& arguments) { run(arguments, invocation); }, *command);
    }
    flush_output();
    return 0;
  } catch (const WrongAnswer& error) {
    return fail(wrong_answer_status, error.what());
  } catch (const InputError& error) {
    return fail(bad_input_status, error.message().text(as_flag));
  } catch (const Interrupted& error) {
    return fail(interrupted_status, error.what());
  } catch (const Error& error) {
    return fail(machine_failed_status, error.message().text(as_flag));
  } catch (const std::bad_alloc&) {
    return fail(machine_failed_status, "out of memory");
  } catch (const std::exception& error) {
    return fail(machine_failed_status, error.what());
  }
}

}  // namespace
}  // namespace gpusssp::cli

int main(int argc, char** argv) {
  const int status = gpusssp::cli::run_program(argc, argv);
  gpusssp::cli::leave_job(status);
  if (status != 0) {
    std::_Exit(status);  // CUDA may still be starting, and must not meet its own destructors
  }
  return 0;
}
