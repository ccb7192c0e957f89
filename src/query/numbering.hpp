#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <gpusssp/types.hpp>

namespace gpusssp::detail {

/// Numbers vertices in the order in which they first come. It is a hash table, since an array for
/// all the graph's vertices may take longer to clear than a query does to answer.
class Numbering {
 public:
  /// For so many calls of `add`, which bears on the time alone.
  explicit Numbering(std::size_t calls)
      : slots_(std::bit_ceil(2 * std::clamp<std::size_t>(calls, 1, 1 << 14)), no_vertex) {}

  /// Returns the vertex's number.
  Vertex add(Vertex vertex) {
    const Vertex number = (*this)[vertex];
    return number == no_vertex ? add_new(vertex) : number;
  }

  /// `no_vertex` for one that was never added.
  [[nodiscard]] Vertex operator[](Vertex vertex) const { return slots_[slot_of(vertex)]; }

  /// By their numbers.
  [[nodiscard]] const std::vector<Vertex>& vertices() const { return vertices_; }
  [[nodiscard]] std::size_t size() const { return vertices_.size(); }

 private:
  [[nodiscard]] std::size_t slot_of(Vertex vertex) const {
    constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    std::size_t slot = (vertex * golden_ratio) >> (64 - std::countr_zero(slots_.size()));
    while (slots_[slot] != no_vertex && vertices_[slots_[slot]] != vertex) {
      slot = (slot + 1) & (slots_.size() - 1);
    }
    return slot;
  }

  Vertex add_new(Vertex vertex) {
    if (2 * size() >= slots_.size()) {
      slots_.assign(4 * slots_.size(), no_vertex);
      for (Vertex number = 0; number < size(); ++number) {
        slots_[slot_of(vertices_[number])] = number;
      }
    }
    const auto number = static_cast<Vertex>(size());
    vertices_.push_back(vertex);
    slots_[slot_of(vertex)] = number;
    return number;
  }

  /// Each holds a number, or `no_vertex`.
  std::vector<Vertex> slots_;
  std::vector<Vertex> vertices_;
};

}  // namespace gpusssp::detail
