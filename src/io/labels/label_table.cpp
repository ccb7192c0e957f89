#include "io/labels/label_table.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <utility>

#include "support/pages.hpp"
#include "support/parallel.hpp"

namespace gpusssp::detail::io {
namespace {

/// The small integers that occur as codes. They are ranked through a bitmap with running counts,
/// unless they lie so far apart that sorting them costs less.
class SmallIntegers {
 public:
  SmallIntegers(std::span<ArcBatch> batches, unsigned threads) {
    std::vector<Vertex> largest(batches.size() + 1);
    for_each_small(batches, threads, [&](std::size_t batch, Vertex code) {
      // NOLINTNEXTLINE(readability-use-std-min-max): threads share these cache lines
      if (code > largest[batch]) {
        largest[batch] = code;
      }
    });
    const std::size_t word_count = (std::ranges::max(largest) / word_bits) + 1;
    if (word_count <= count_arcs(batches)) {
      fill_bitmap(batches, threads, word_count);
    } else {
      for_each_small(batches, 1,
                     [&](std::size_t /*batch*/, Vertex code) { sparse_.push_back(code); });
      std::ranges::sort(sparse_);
      sparse_.erase(std::ranges::unique(sparse_).begin(), sparse_.end());
    }
  }

  /// How many are smaller than `code`.
  [[nodiscard]] Vertex rank(Vertex code) const {
    if (words_.empty()) {
      return static_cast<Vertex>(std::ranges::lower_bound(sparse_, code) - sparse_.begin());
    }
    const Word word = words_[code / word_bits];
    return word.rank + std::popcount(word.bits & (bit(code) - 1));
  }

  [[nodiscard]] std::vector<std::uint64_t> sorted() const {
    std::vector<std::uint64_t> values(sparse_.begin(), sparse_.end());
    values.reserve(bits_set_);
    for (std::size_t index = 0; index < words_.size(); ++index) {
      for (std::uint32_t bits = words_[index].bits; bits != 0; bits &= bits - 1) {
        values.push_back((index * word_bits) + std::countr_zero(bits));
      }
    }
    return values;
  }

 private:
  static constexpr Vertex word_bits = 32;

  struct Word {
    std::uint32_t bits = 0;
    Vertex rank = 0;
  };

  static std::uint32_t bit(Vertex code) { return 1U << (code % word_bits); }

  void fill_bitmap(std::span<ArcBatch> batches, unsigned threads, std::size_t word_count) {
    words_.resize(word_count);
    for_each_small(batches, threads, [&](std::size_t /*batch*/, Vertex code) {
      const std::atomic_ref bits(words_[code / word_bits].bits);
      if ((bits.load(std::memory_order_relaxed) & bit(code)) == 0) {
        bits.fetch_or(bit(code), std::memory_order_relaxed);
      }
    });
    for (Word& word : words_) {
      word.rank = std::exchange(bits_set_, bits_set_ + std::popcount(word.bits));
    }
  }

  template <class Visit>
  static void for_each_small(std::span<ArcBatch> batches, unsigned threads, const Visit& visit) {
    parallel_for(batches.size(), threads, [&](std::size_t batch) {
      batches[batch].for_each_ends([&](Vertex tail, Vertex head) {
        for (const Vertex code : {tail, head}) {
          if (code < LabelTable::first_drawn_code) {
            visit(batch, code);
          }
        }
      });
    });
  }

  // One of the two is empty.
  std::vector<Word> words_;
  std::vector<Vertex> sparse_;
  Vertex bits_set_ = 0;
};

template <class IndexOf>
void translate(std::span<ArcBatch> batches, unsigned threads, const IndexOf& index_of) {
  parallel_for(batches.size(), threads, [&](std::size_t batch) {
    batches[batch].for_each_ends([&](Vertex& tail, Vertex& head) {
      tail = index_of(tail);
      head = index_of(head);
    });
  });
}

}  // namespace

Labels LabelTable::resolve(std::span<ArcBatch> batches, unsigned threads) && {
  const SmallIntegers small(batches, threads);
  if (dictionary_.empty()) {
    translate(batches, threads, [&](Vertex code) { return small.rank(code); });
    return Labels::from_integers(small.sorted());
  }
  LabelDictionary::Ranking ranking =
      std::move(dictionary_).rank(small.sorted(), batches.size() > 1 ? threads : 1);
  translate(batches, threads, [&](Vertex code) {
    return code < first_drawn_code ? ranking.of_integers[small.rank(code)]
                                   : ranking.of_numbers[code - first_drawn_code];
  });
  shrink_in_place(ranking.of_numbers, 0);
  return std::move(ranking.labels);
}

}  // namespace gpusssp::detail::io
