// Preloaded into a rank, this spoils the first estimate that it sends to rank 1, as a bad link
// might.

#include <mpi.h>

#include <cstdint>

#include "search/partition/share_search.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
int MPI_Isend(const void* buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request* request) {
  using Offer = gpusssp::detail::partition::Offer<std::uint32_t>;
  static bool has_struck = false;
  if (!has_struck && dest == 1) {
    has_struck = true;
    ++static_cast<Offer*>(const_cast<void*>(buf))->distance;
  }
  return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}
