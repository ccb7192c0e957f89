#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <stop_token>

namespace gpusssp::cli {

/// What the environment says about how this process was started.
enum class Launch : std::uint8_t {
  /// By no launcher that we know, or by one that started this process only.
  alone,
  /// By hand, in a shell that a launcher started. No other process will join it.
  interactive,
  /// As the first of a number of processes that only MPI can tell.
  perhaps_several,
  several,
};

[[nodiscard]] Launch detect_launch();

/// When to join a job.
enum class Mpi : std::uint8_t {
  never,
  /// If a launcher started several processes.
  if_launched,
  /// Even a job of this process alone.
  always,
};

/// The processes that share a solve. Rank 0, the root, alone reports and writes.
///
/// There are two implementations. `gpusssp` links the one for a lone process, and so does not need
/// MPI to start; under a launcher it hands over to `gpusssp-mpi`, which links the other.
class Ranks {
 public:
  Ranks(char** argv, Mpi mpi, std::stop_token stop);

  [[nodiscard]] bool is_root() const { return rank_ == 0; }
  [[nodiscard]] std::size_t rank() const { return rank_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Among the processes on this machine.
  [[nodiscard]] int local_rank() const { return local_rank_; }

  void send_to_root(std::span<const std::byte> bytes) const;
  /// The size must be that of the matching send.
  void receive(std::size_t sender, std::span<std::byte> bytes) const;
  /// Waits for all ranks, and tells whether they all gave the same value.
  [[nodiscard]] bool all_agree(std::uint64_t value) const;

 private:
  std::size_t rank_ = 0;
  std::size_t size_ = 1;
  int local_rank_ = 0;
  std::stop_token stop_;
};

/// Leaves the job. A status other than zero ends the other processes too.
void leave_job(int status);

}  // namespace gpusssp::cli
