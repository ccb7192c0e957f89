// MPI's default error handler ends the job, so no call's result needs checking.

#include <mpi.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <thread>
#include <utility>

#include <gpusssp/error.hpp>

#include "cli/ranks/ranks.hpp"

namespace gpusssp::cli {
namespace {

/// MPI counts in `int`.
constexpr std::size_t largest_message = std::size_t{1} << 30;

/// Polls, so that a rank that waits can still be stopped, and remove what it has begun to write.
void wait(MPI_Request& request, const std::stop_token& stop) {
  for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), is_done == 0;) {
    if (stop.stop_requested()) {
      MPI_Request_free(&request);
      throw Interrupted();
    }
    std::this_thread::yield();
  }
}

template <class Byte, class Start>
void transfer(std::span<Byte> bytes, const std::stop_token& stop, const Start& start) {
  while (!bytes.empty()) {
    const std::size_t count = std::min(bytes.size(), largest_message);
    MPI_Request request = MPI_REQUEST_NULL;
    start(bytes.data(), static_cast<int>(count), &request);
    wait(request, stop);
    bytes = bytes.subspan(count);
  }
}

}  // namespace

Ranks::Ranks(char** /*argv*/, Mpi mpi, std::stop_token stop) : stop_(std::move(stop)) {
  const Launch launch = detect_launch();
  if (mpi == Mpi::always && launch == Launch::interactive) {
    throw InputError("in this shell, --partition needs srun or mpirun before it");
  }
  if (mpi == Mpi::never || launch == Launch::interactive) {
    return;
  }
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  rank_ = rank;
  size_ = size;
  if (size_ == 1 && launch == Launch::several) {
    throw std::runtime_error(
        "the launcher did not connect its processes to MPI; try srun --mpi=pmix, or the mpirun of "
        "the MPI that gpusssp was built with");
  }

  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &local_rank_);
  MPI_Comm_free(&machine);
}

// A synchronous send keeps a fast rank from piling its results up in the root's memory.
void Ranks::send_to_root(std::span<const std::byte> bytes) const {
  transfer(bytes, stop_, [](const std::byte* data, int count, MPI_Request* request) {
    MPI_Issend(data, count, MPI_BYTE, 0, 0, MPI_COMM_WORLD, request);
  });
}

void Ranks::receive(std::size_t sender, std::span<std::byte> bytes) const {
  transfer(bytes, stop_, [&](std::byte* data, int count, MPI_Request* request) {
    MPI_Irecv(data, count, MPI_BYTE, static_cast<int>(sender), 0, MPI_COMM_WORLD, request);
  });
}

bool Ranks::all_agree(std::uint64_t value) const {
  if (size_ == 1) {
    return true;
  }
  // If any rank differs in a bit, that bit is missing from both conjunctions.
  std::array bits{value, ~value};
  MPI_Allreduce(MPI_IN_PLACE, bits.data(), bits.size(), MPI_UINT64_T, MPI_BAND, MPI_COMM_WORLD);
  return bits[0] == ~bits[1];
}

void leave_job(int status) {
  int has_joined = 0;
  MPI_Initialized(&has_joined);
  if (has_joined == 0) {
    return;
  }
  if (status != 0) {
    MPI_Abort(MPI_COMM_WORLD, status);
  }
  MPI_Finalize();
}

}  // namespace gpusssp::cli
