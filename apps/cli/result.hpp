#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <type_traits>

#include <gpusssp/solver.hpp>
#include <gpusssp/verify.hpp>
#include <gpusssp/vertex_ids.hpp>

#include "ranks.hpp"

namespace gpusssp::cli {

/// An answer, and how it came about.
template <Weight W>
struct Result {
  Answer<W> answer;
  Loads loads{};
  Backend backend = Backend::cpu;
  HierarchyInfo hierarchy{};
  /// What --verify found wrong; empty if nothing.
  std::string fault{};
};

/// As a result's `fault`.
[[nodiscard]] inline std::string describe(const Difference& difference, const VertexIds& ids) {
  const auto name = [&](const char* before, Vertex vertex, const char* after) {
    return vertex == no_vertex ? "" : before + ids.id_of(vertex) + after;
  };
  return name("at vertex ", difference.vertex, ", ") + difference.cause +
         name(" from source ", difference.source, "");
}

/// Of the times of --repeat, which it sorts.
[[nodiscard]] inline double median(std::span<double> times) {
  std::ranges::sort(times);
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

/// Calls `move_bytes(span)` on each part of a result, and on each array's size before the array.
/// That one walk both sends a result and receives it.
template <Weight W, class MoveBytes>
void transfer(Result<W>& result, const MoveBytes& move_bytes) {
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
  const auto move_named = [&](const ColumnName& /*name*/, auto& field) { move_field(field); };
  auto& [answer, loads, backend, hierarchy, fault] = result;
  for_each_column(move_named, answer);
  for_each_total(move_named, answer);
  move_fields(answer.sources, answer.row_count, answer.ranks, answer.paths.offsets,
              answer.statistics, backend, hierarchy, fault);
}

template <Weight W>
void send_to_root(const Ranks& ranks, Result<W>& result) {
  transfer(result, [&](std::span<std::byte> bytes) { ranks.send_to_root(bytes); });
}

template <Weight W>
[[nodiscard]] Result<W> receive_result(const Ranks& ranks, std::size_t sender) {
  Result<W> result;
  transfer(result, [&](std::span<std::byte> bytes) { ranks.receive(sender, bytes); });
  return result;
}

}  // namespace gpusssp::cli
