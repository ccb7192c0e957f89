// Launchers leave variables in the environment, and so does whatever started the launcher. The
// innermost counts, so those that may run inside a Slurm step are looked for first.

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string>
#include <system_error>

#include "cli/ranks/ranks.hpp"

namespace gpusssp::cli {
namespace {

std::optional<long> number(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? std::optional(std::strtol(value, nullptr, 10)) : std::nullopt;
}

Launch of_size(long size) {
  return size > 1 ? Launch::several : Launch::alone;
}

/// Some launchers tell a process its rank, and at most how many share its machine.
Launch of_unknown_size(std::optional<long> rank, std::optional<long> local_size) {
  return rank > 0 || local_size > 1 ? Launch::several : Launch::perhaps_several;
}

bool is_slurm_task() {
  return number("SLURM_TASK_PID") == ::getpid();
}

/// `srun -n 4 --pty bash` gives its shell the variables of the first of four tasks, and a terminal.
/// The tasks of a further `srun` inherit SLURM_PTY_PORT from there, but not the terminal.
bool is_in_slurm_shell() {
  const std::optional task = number("SLURM_TASK_PID");
  if (!task || is_slurm_task()) {
    return false;
  }
  std::error_code ignored;
  const std::string input = "/proc/" + std::to_string(*task) + "/fd/0";
  return std::filesystem::read_symlink(input, ignored).string().starts_with("/dev/pts/");
}

}  // namespace

Launch detect_launch() {
  if (const std::optional size = number("OMPI_COMM_WORLD_SIZE")) {
    return of_size(*size);
  }
  const std::optional pmi_size = number("PMI_SIZE");
  const std::optional hydra_local_size = number("MPI_LOCALNRANKS");
  if (!hydra_local_size && is_in_slurm_shell()) {
    return Launch::interactive;
  }
  if (pmi_size) {
    return of_size(*pmi_size);
  }
  if (std::getenv("PMI_PORT") != nullptr) {  // MPICH's mpiexec -pmi-port
    return of_unknown_size(number("PMI_ID"), hydra_local_size);
  }
  const std::optional step_size = number("SLURM_STEP_NUM_TASKS");
  for (const char* variable : {"PMIX_RANK", "PALS_RANKID"}) {
    if (const std::optional rank = number(variable)) {
      return step_size > 1 ? Launch::several : of_unknown_size(rank, number("PALS_LOCAL_SIZE"));
    }
  }
  // srun without an MPI plugin. A first task's children may well be alone.
  return step_size && (is_slurm_task() || number("SLURM_PROCID") > 0) ? of_size(*step_size)
                                                                      : Launch::alone;
}

}  // namespace gpusssp::cli
