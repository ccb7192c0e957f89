#include <cstdlib>
#include <initializer_list>

#include "ranks.hpp"

namespace gpusssp::cli {

std::size_t launched_processes() {
  // Open MPI; MPICH and its kin; srun. SLURM_NTASKS is also set in a batch script, where no
  // launcher has run.
  for (const char* variable : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(variable)) {
      return std::strtoul(value, nullptr, 10);
    }
  }
  return 1;
}

}  // namespace gpusssp::cli
