// Preloaded into a rank, this spoils the first estimate that reaches it, as a bad link might.

#include <mpi.h>

#include <cstdint>

#include "search/partition/share_search.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
int MPI_Alltoallv(const void* sendbuf, const int* sendcounts, const int* sdispls,
                  MPI_Datatype sendtype, void* recvbuf, const int* recvcounts, const int* rdispls,
                  MPI_Datatype recvtype, MPI_Comm comm) {
  const int status = PMPI_Alltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts,
                                    rdispls, recvtype, comm);
  static bool has_struck = false;
  if (!has_struck && recvcounts[0] > 0) {
    has_struck = true;
    ++static_cast<gpusssp::detail::partition::Offer<std::uint32_t>*>(recvbuf)->distance;
  }
  return status;
}
