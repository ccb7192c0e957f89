#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include <gpusssp/solver.hpp>
#include <gpusssp/tree.hpp>

#include "ranks.hpp"

namespace gpusssp::cli {

/// What one job found, in one shape for every kind of query, so that it can travel between ranks.
template <Weight W>
struct Answer {
  /// Its sources and statistics are always there, and the rest for a query without targets.
  Tree<W> tree;
  /// One for each of the query's targets or pairs.
  std::vector<Distance<W>> distances;
  /// Likewise, where the query asks which source is nearest.
  std::vector<Vertex> nearest_sources;
  std::vector<Vertex> path;
  Backend backend = Backend::cpu;
  HierarchyInfo hierarchy;
  /// What --verify found wrong; empty if nothing.
  std::string fault;
};

/// Calls `move_bytes(span)` on each part of an answer, and on each array's size before the array.
/// That one walk both sends an answer and receives it.
template <Weight W, class MoveBytes>
void transfer(Answer<W>& answer, const MoveBytes& move_bytes) {
  const auto move_field = [&]<class Field>(Field& field) {
    if constexpr (std::is_trivially_copyable_v<Field>) {
      move_bytes(std::as_writable_bytes(std::span(&field, 1)));
    } else {
      std::size_t size = field.size();
      move_bytes(std::as_writable_bytes(std::span(&size, 1)));
      field.resize(size);
      move_bytes(std::as_writable_bytes(std::span(field)));
    }
  };
  const auto move_fields = [&](auto&... fields) { (move_field(fields), ...); };
  // These stop compiling if either struct gains a member.
  auto& [tree, target_distances, target_sources, path, backend, hierarchy, fault] = answer;
  auto& [sources, distances, predecessors, nearest_sources, summary, statistics] = tree;
  move_fields(sources, distances, predecessors, nearest_sources, summary, statistics);
  move_fields(target_distances, target_sources, path, backend, hierarchy, fault);
}

template <Weight W>
void send_to_root(const Ranks& ranks, Answer<W>& answer) {
  transfer(answer, [&](std::span<std::byte> bytes) { ranks.send_to_root(bytes); });
}

template <Weight W>
[[nodiscard]] Answer<W> receive_answer(const Ranks& ranks, std::size_t sender) {
  Answer<W> answer;
  transfer(answer, [&](std::span<std::byte> bytes) { ranks.receive(sender, bytes); });
  return answer;
}

}  // namespace gpusssp::cli
