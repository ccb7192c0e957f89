#include "search/partition/cuda_aware.hpp"

#include <mpi.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include <gpusssp/error.hpp>

#include "support/text.hpp"

namespace gpusssp::detail::partition {
namespace {

bool claims_cuda_support() {
#if defined(MPIX_CUDA_AWARE_SUPPORT) || (defined(MPICH_NUMVERSION) && MPICH_NUMVERSION >= 40100300)
  return MPIX_Query_cuda_support() == 1;
#else
  return false;
#endif
}

/// Whether MPI has a switch of this name among its control variables, and has it off.
bool is_switched_off(const char* name) {
  int threading = 0;
  MPI_Query_thread(&threading);
  if (MPI_T_init_thread(threading, &threading) != MPI_SUCCESS) {
    return false;
  }
  bool is_off = false;
  int index = 0;
  int count = 0;
  MPI_T_cvar_handle variable = MPI_T_CVAR_HANDLE_NULL;
  if (MPI_T_cvar_get_index(name, &index) == MPI_SUCCESS &&
      MPI_T_cvar_handle_alloc(index, nullptr, &variable, &count) == MPI_SUCCESS) {
    std::uint64_t value = 0;  // room for a `bool` or an `int`
    is_off = count == 1 && MPI_T_cvar_read(variable, &value) == MPI_SUCCESS && value == 0;
    MPI_T_cvar_handle_free(&variable);
  }
  MPI_T_finalize();
  return is_off;
}

}  // namespace

bool use_device_buffers() {
  const char* const setting = std::getenv("GPUSSSP_MPI_BUFFERS");
  const std::string_view place = setting == nullptr ? "" : setting;
  if (place.empty()) {
    // Open MPI 4 claims whatever it was built with, and conda-forge ships it switched off.
    return claims_cuda_support() && !is_switched_off("opal_cuda_support");
  }
  if (place != "host" && place != "device") {
    throw InputError(concat("GPUSSSP_MPI_BUFFERS must be host or device, not ", place));
  }
  return place == "device";
}

}  // namespace gpusssp::detail::partition
