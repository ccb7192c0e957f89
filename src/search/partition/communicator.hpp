#pragma once

// MPI's collectives, and a way for one rank's exception to end a call on all of them.

#include <mpi.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <span>
#include <type_traits>
#include <vector>

#include <gpusssp/partition.hpp>

#include "search/partition/mail.hpp"

namespace gpusssp::detail::partition {

/// Every method but `attempt` and the const ones is collective, and begins by throwing on all ranks
/// if an attempt has failed on any.
class Communicator {
 public:
  explicit Communicator(MPI_Comm callers);
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  ~Communicator();

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  /// With the bytes that this rank has sent.
  [[nodiscard]] Traffic traffic() const { return traffic_; }

  /// One of the solver's calls. Where `work` may throw on this rank alone, outside an attempt, the
  /// other ranks must come to `agree` next.
  template <class Work>
  auto call(const Work& work) {
    if constexpr (std::is_void_v<decltype(work())>) {
      carry_out(work);
    } else {
      decltype(work()) result;
      carry_out([&] { result = work(); });
      return result;
    }
  }

  /// For work that may throw on this rank alone, which would leave the others waiting. After a
  /// failure, further attempts are skipped.
  void attempt(const std::function<void()>& work);
  /// Waits for all ranks.
  void agree();

  /// Each rank's value.
  template <class T>
  [[nodiscard]] std::vector<T> gather_all(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    struct Entry {
      T value;
      bool has_failed;
    };
    const Entry own{value, failure_ != nullptr};
    std::vector<Entry> entries(size_);
    MPI_Allgather(&own, sizeof own, MPI_BYTE, entries.data(), sizeof own, MPI_BYTE, ranks_);
    std::vector<T> values;
    for (const Entry& entry : entries) {
      throw_if(entry.has_failed, values.size());
      values.push_back(entry.value);
    }
    return values;
  }

  /// Gives every rank the sender's vector or string.
  template <class Items>
  void broadcast(Items& items, int sender) {
    const std::size_t count = gather_all(items.size())[sender];
    attempt([&] { items.resize(count); });
    agree();
    const std::span bytes = std::as_writable_bytes(std::span(items));
    broadcast_bytes(bytes, sender);
  }

  /// Copies a sender's few items to rank 0's `room`. The others pass none.
  template <class T>
  void hand_to_root(int sender, std::span<const T> items, std::vector<T>& room) {
    const std::size_t count = gather_all(items.size())[sender];
    attempt([&] { room.resize(rank_ == 0 ? count : 0); });
    if (count > 0) {
      agree();
      Step step{std::vector<Parcel>(size_), std::vector<Parcel>(size_)};
      step.out[0].count = items.size();
      step.in[sender].count = room.size();
      trade(items.data(), step.out, room.data(), step.in, sizeof(T));
    }
  }

  /// Delivers all ranks' mail, in steps. After each, it attempts `receive(count)` for the items now
  /// in `inbox`, which must hold what one step can bring.
  template <class T, class Receive>
  void exchange(const Mail<T>& mail, T* inbox, const Receive& receive) {
    for (const Step& step : plan(mail.parcels)) {
      trade(mail.items, step.out, inbox, step.in, sizeof(T));
      attempt([&] { receive(step.arrivals); });
    }
  }

  /// Has the addressee of each question put `answer(question)` at the same place in `answers`.
  template <class Question, class T, class Answer>
  void ask(const Mail<Question>& questions, T* answers, const Answer& answer) {
    std::vector<Question> asked;
    std::vector<T> given;
    for (const Step& step : plan(questions.parcels)) {
      attempt([&] {
        asked.resize(step.arrivals);
        given.resize(step.arrivals);
      });
      agree();
      trade(questions.items, step.out, asked.data(), step.in, sizeof(Question));
      std::transform(asked.begin(), asked.end(), given.begin(), answer);
      trade(given.data(), step.in, answers, step.out, sizeof(T));
    }
  }

 private:
  /// Each list has a parcel for each rank.
  struct Step {
    std::vector<Parcel> out;
    std::vector<Parcel> in;
    std::size_t arrivals = 0;
  };

  void carry_out(const std::function<void()>& work);
  /// `parcels` may be empty after a failure.
  [[nodiscard]] std::vector<Step> plan(std::span<const Parcel> parcels);
  void trade(const void* from, std::span<const Parcel> out, void* to, std::span<const Parcel> in,
             std::size_t item_bytes);
  void broadcast_bytes(std::span<std::byte> bytes, int sender);
  void throw_if(bool has_failed, std::size_t rank);

  MPI_Comm ranks_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
  std::exception_ptr failure_;
  /// The last failure that all ranks have heard of.
  std::exception_ptr thrown_;
  Traffic traffic_;
};

}  // namespace gpusssp::detail::partition
