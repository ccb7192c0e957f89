#include "search/partition/communicator.hpp"

#include <algorithm>
#include <utility>

#include "support/text.hpp"

namespace gpusssp::detail::partition {

Communicator::Communicator(MPI_Comm callers) {
  int is_running = 0;
  MPI_Initialized(&is_running);
  if (is_running == 0 || callers == MPI_COMM_NULL ||
      MPI_Comm_dup(callers, &ranks_) != MPI_SUCCESS) {
    throw InputError("a partitioned solver needs MPI_Init to have been called, and a communicator");
  }
  // The ranks could not agree on a failure of MPI itself, so it ends the job.
  MPI_Comm_set_errhandler(ranks_, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(ranks_, &rank_);
  MPI_Comm_size(ranks_, &size_);
}

Communicator::~Communicator() {
  int has_ended = 0;
  MPI_Finalized(&has_ended);
  if (has_ended == 0) {
    MPI_Comm_free(&ranks_);
  }
}

void Communicator::carry_out(const std::function<void()>& work) {
  try {
    work();
  } catch (...) {
    if (std::current_exception() == thrown_) {
      throw;
    }
    failure_ = std::current_exception();
  }
  agree();
}

void Communicator::attempt(const std::function<void()>& work) {
  try {
    if (!failure_) {
      work();
    }
  } catch (...) {
    failure_ = std::current_exception();
  }
}

void Communicator::agree() {
  static_cast<void>(gather_all(0));
}

void Communicator::throw_if(bool has_failed, std::size_t rank) {
  if (failure_ || has_failed) {
    thrown_ = failure_ ? std::exchange(failure_, nullptr)
                       : std::make_exception_ptr(RankFailed(concat("rank ", rank, " has failed")));
    std::rethrow_exception(thrown_);
  }
}

std::vector<Communicator::Step> Communicator::plan(std::span<const Parcel> parcels) {
  struct Announcement {
    std::size_t count;
    /// Of the sender's parcels, so that all ranks take the same number of steps.
    std::size_t largest;
    bool has_failed;
  };
  const std::size_t largest =
      parcels.empty() ? 0 : std::ranges::max(parcels, {}, &Parcel::count).count;
  std::vector<Announcement> sent(size_, {0, largest, failure_ != nullptr});
  for (std::size_t rank = 0; rank < parcels.size(); ++rank) {
    sent[rank].count = parcels[rank].count;
  }
  std::vector<Announcement> heard(size_);
  MPI_Alltoall(sent.data(), sizeof(Announcement), MPI_BYTE, heard.data(), sizeof(Announcement),
               MPI_BYTE, ranks_);
  for (int rank = 0; rank < size_; ++rank) {
    throw_if(heard[rank].has_failed, rank);
  }
  traffic_.exchanges += size_ > 1 ? 1 : 0;

  std::vector<Step> steps;
  const std::size_t most = std::ranges::max(heard, {}, &Announcement::largest).largest;
  for (std::size_t done = 0; done < most; done += items_per_step) {
    const auto next_of = [&](std::size_t total) {
      return std::min(total - std::min(total, done), items_per_step);
    };
    Step& step = steps.emplace_back();
    for (int rank = 0; rank < size_; ++rank) {
      step.out.push_back({parcels[rank].start + done, next_of(parcels[rank].count)});
      step.in.push_back({step.arrivals, next_of(heard[rank].count)});
      step.arrivals += step.in.back().count;
    }
  }
  return steps;
}

// A parcel is small, but may lie farther into its buffer than the `int` of MPI_Alltoallv can say.
void Communicator::trade(const void* from, std::span<const Parcel> out, void* to,
                         std::span<const Parcel> in, std::size_t item_bytes) {
  std::vector<MPI_Request> requests;
  requests.reserve(in.size() + out.size());
  const auto post = [&](const auto& start, auto* buffer, std::span<const Parcel> parcels) {
    for (int turn = 0; turn < size_; ++turn) {
      const int rank = (rank_ + turn) % size_;  // so that not all begin with the same one
      if (const Parcel& parcel = parcels[rank]; parcel.count > 0) {
        start(buffer + (parcel.start * item_bytes), static_cast<int>(parcel.count * item_bytes),
              MPI_BYTE, rank, 0, ranks_, &requests.emplace_back());
      }
    }
  };
  post(MPI_Irecv, static_cast<std::byte*>(to), in);
  post(MPI_Isend, static_cast<const std::byte*>(from), out);
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
  for (const Parcel& parcel : out) {
    traffic_.bytes += parcel.count * item_bytes;
  }
}

void Communicator::broadcast_bytes(std::span<std::byte> bytes, int sender) {
  constexpr std::size_t largest_message = std::size_t{1} << 30;  // MPI counts in `int`
  for (std::size_t done = 0; done < bytes.size(); done += largest_message) {
    MPI_Bcast(&bytes[done], static_cast<int>(std::min(bytes.size() - done, largest_message)),
              MPI_BYTE, sender, ranks_);
  }
  traffic_.exchanges += size_ > 1 ? 1 : 0;
  traffic_.bytes += rank_ == sender ? bytes.size() * (size_ - 1) : 0;
}

}  // namespace gpusssp::detail::partition
