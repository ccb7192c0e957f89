#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <gpusssp/types.hpp>

namespace gpusssp::detail {

/// A set of vertices that knows each member's position among the others. It takes a bit and a half
/// for each vertex below its bound.
class RankedSet {
 public:
  explicit RankedSet(Vertex bound = 0) : words_((bound / word_bits) + 1) {}

  void insert(Vertex vertex) { words_[vertex / word_bits] |= bit_of(vertex); }
  [[nodiscard]] bool contains(Vertex vertex) const {
    return (words_[vertex / word_bits] & bit_of(vertex)) != 0;
  }

  /// In rising order.
  [[nodiscard]] std::vector<Vertex> members() const {
    std::vector<Vertex> members;
    members.reserve(before_.back());
    for (Vertex word = 0; word < words_.size(); ++word) {
      for (std::uint64_t bits = words_[word]; bits != 0; bits &= bits - 1) {
        members.push_back((word * word_bits) + std::countr_zero(bits));
      }
    }
    return members;
  }

  /// Ends the insertions, and comes before `members` and `position_of`.
  void number() {
    before_.assign(words_.size() + 1, 0);
    for (std::size_t word = 0; word < words_.size(); ++word) {
      before_[word + 1] = before_[word] + std::popcount(words_[word]);
    }
  }

  [[nodiscard]] Vertex position_of(Vertex member) const {
    const Vertex word = member / word_bits;
    return before_[word] + std::popcount(words_[word] & (bit_of(member) - 1));
  }

 private:
  static constexpr Vertex word_bits = 64;
  static std::uint64_t bit_of(Vertex vertex) { return std::uint64_t{1} << (vertex % word_bits); }

  std::vector<std::uint64_t> words_;
  std::vector<Vertex> before_;
};

}  // namespace gpusssp::detail
