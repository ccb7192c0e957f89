#include "search/partition/communicator.hpp"

#include <algorithm>
#include <numeric>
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
  if (failure_) {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
  if (has_failed) {
    throw RankFailed(concat("rank ", rank, " has failed"));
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
    const auto add = [&](Layout& layout, std::size_t start, std::size_t total) {
      const std::size_t count = std::min(total - std::min(total, done), items_per_step);
      layout.counts.push_back(static_cast<int>(count));
      layout.starts.push_back(count == 0 ? 0 : static_cast<int>(start));
      return count;
    };
    Step& step = steps.emplace_back();
    for (int rank = 0; rank < size_; ++rank) {
      add(step.out, parcels[rank].start + done, parcels[rank].count);
      step.arrivals += add(step.in, step.arrivals, heard[rank].count);
    }
  }
  return steps;
}

void Communicator::trade(const void* from, const Layout& out, void* to, const Layout& in,
                         std::size_t item_bytes) {
  MPI_Datatype item = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(static_cast<int>(item_bytes), MPI_BYTE, &item);
  MPI_Type_commit(&item);
  MPI_Alltoallv(from, out.counts.data(), out.starts.data(), item, to, in.counts.data(),
                in.starts.data(), item, ranks_);
  MPI_Type_free(&item);
  traffic_.bytes += item_bytes * std::reduce(out.counts.begin(), out.counts.end(), std::size_t{0});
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

void Communicator::hand_bytes_to_root(int sender, std::span<const std::byte> bytes,
                                      std::span<std::byte> room) {
  agree();
  std::vector<int> counts(size_);
  const std::vector<int> starts(size_);
  counts[sender] = static_cast<int>(room.size());
  MPI_Gatherv(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, room.data(), counts.data(),
              starts.data(), MPI_BYTE, 0, ranks_);
}

}  // namespace gpusssp::detail::partition
