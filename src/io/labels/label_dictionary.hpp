#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <vector>

#include <gpusssp/labels.hpp>
#include <gpusssp/types.hpp>

#include "graph/text_list.hpp"

namespace gpusssp::detail::io {

/// The labels that several threads meet, each with a number. They are spread over shards with a
/// lock each, and a label's number is its place in its shard, times the shards, plus the shard.
class LabelDictionary {
 public:
  /// All numbers lie below this.
  static constexpr std::uint32_t capacity = 0xE000'0000;

  /// The labels in order, and where each number's label, and each added integer, stands in them.
  struct Ranking {
    Labels labels;
    std::vector<Vertex> of_numbers;
    std::vector<Vertex> of_integers;
  };

  /// Safe to call from several threads. Throws InputError for what cannot be a label.
  [[nodiscard]] std::uint32_t number_of(std::string_view label);

  [[nodiscard]] bool empty() const { return number_bound() == 0; }

  /// Sorts the labels together with `integers`. Those that differ only in how their letters are
  /// composed become one label, and if all are whole numbers, so do those of one value.
  [[nodiscard]] Ranking rank(std::vector<std::uint64_t> integers, unsigned threads) &&;

 private:
  static constexpr std::uint32_t shard_count = 64;

  struct alignas(64) Shard {
    std::mutex mutex;
    TextList labels;
    /// Open addressing. A slot is zero, or a label's place from 1 below some bits of its hash.
    std::vector<std::uint32_t> slots;

    std::uint32_t& slot_of(std::string_view label, std::size_t hash);
    void grow();
  };

  [[nodiscard]] std::size_t number_bound() const;
  [[nodiscard]] std::string_view label_of(std::uint32_t number) const {
    return shards_[number % shard_count].labels[number / shard_count];
  }
  template <class Test>
  [[nodiscard]] bool all_labels(const Test& test) const;

  template <class Spell>
  void respell(unsigned threads, const Spell& spell);
  Ranking rank_integers(std::vector<std::uint64_t> integers, unsigned threads);
  Ranking rank_texts(std::vector<std::uint64_t> integers);

  std::vector<Shard> shards_{shard_count};
};

}  // namespace gpusssp::detail::io
