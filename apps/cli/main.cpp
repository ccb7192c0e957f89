#include <cstdlib>
#include <exception>
#include <iostream>
#include <new>
#include <variant>

#include <gpusssp/error.hpp>

#include "arguments.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "interrupt.hpp"
#include "ranks.hpp"
#include "wording.hpp"

namespace gpusssp::cli {
namespace {

constexpr int wrong_answer_status = 1;
constexpr int bad_input_status = 2;
constexpr int machine_failed_status = 3;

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
