#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "cli/commands.hpp"
#include "cli/ranks/ranks.hpp"

namespace gpusssp::cli {

Ranks::Ranks(char** argv, Mpi mpi, std::stop_token stop) : stop_(std::move(stop)) {
  const Launch launch = detect_launch();
  const bool is_alone = launch == Launch::alone || launch == Launch::interactive;
  if (mpi == Mpi::never || (mpi == Mpi::if_launched && is_alone)) {
    return;
  }
  const auto program =
      std::filesystem::read_symlink("/proc/self/exe").replace_filename("gpusssp-mpi");
  ::execv(program.c_str(), argv);
  const int cause = errno;
  if (mpi == Mpi::always) {
    throw std::system_error(cause, std::generic_category(),
                            "--partition needs a build with MPI; cannot run " + program.string());
  }
  if (launch == Launch::perhaps_several) {
    return;  // If there are others, they know it from their ranks, and fail.
  }
  throw std::system_error(
      cause, std::generic_category(),
      "sharing the work needs a build with MPI, and --no-mpi works alone; cannot run " +
          program.string());
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): the other implementation needs them
void Ranks::send_to_root(std::span<const std::byte> /*bytes*/) const {
  throw std::logic_error("a lone process has nobody to send to");
}

void Ranks::receive(std::size_t /*sender*/, std::span<std::byte> /*bytes*/) const {
  throw std::logic_error("a lone process has nobody to receive from");
}

bool Ranks::all_agree(std::uint64_t /*value*/) const {
  return true;
}
// NOLINTEND(readability-convert-member-functions-to-static)

void solve_partitioned(const SolveArguments& /*arguments*/, const Ranks& /*ranks*/,
                       const std::stop_token& /*stop*/) {
  throw std::logic_error("--partition should have handed over to gpusssp-mpi");
}

void leave_job(int /*status*/) {}

}  // namespace gpusssp::cli
