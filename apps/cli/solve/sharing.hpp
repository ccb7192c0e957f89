#pragma once

// How a query's searches are dealt out to the ranks, and their results brought back in order.

#include <cstddef>
#include <span>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "cli/ranks/ranks.hpp"
#include "cli/solve/worker.hpp"

namespace gpusssp::cli {

/// Calls `move_bytes(span)` on each part of a result, and on each array's size before the array.
/// That one walk both sends a result and receives it.
template <Weight W>
void transfer(Result<W>& result, const auto& move_bytes) {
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
  Answer<W>& answer = result.answer;
  for_each_column(move_named, answer);
  for_each_total(move_named, answer);
  move_fields(answer.sources, answer.row_count, answer.ranks, answer.paths.offsets,
              answer.statistics, result.circumstances, result.fault);
}

template <Weight W>
[[nodiscard]] Result<W> receive_result(const Ranks& ranks, std::size_t sender) {
  Result<W> result;
  transfer(result, [&](std::span<std::byte> bytes) { ranks.receive(sender, bytes); });
  return result;
}

/// The results of this rank's part go to the root, where `take` gets only the root's own.
template <Weight W>
void answer_part(const Ranks& ranks, const Query& part, Worker<W>& worker,
                 const std::type_identity_t<TakeResult<W>>& take) {
  const auto send = [&](Result<W>& result) {
    transfer(result, [&](std::span<std::byte> bytes) { ranks.send_to_root(bytes); });
  };
  worker.answer(part, ranks.is_root() ? take : send);
}

/// Source i goes to rank i mod size, so the root follows each result of its own with one from
/// each other rank, and never holds more than that.
template <Weight W>
void share_sources(const Ranks& ranks, const Query& query, Worker<W>& worker,
                   const TakeResult<W>& deliver) {
  std::vector<Vertex> own;
  for (std::size_t index = ranks.rank(); index < query.sources.size(); index += ranks.size()) {
    own.push_back(query.sources[index]);
  }
  Query part = query;
  part.sources = own;
  std::size_t done = 0;
  answer_part(ranks, part, worker, [&](Result<W>& result) {
    deliver(result);
    for (++done; done % ranks.size() != 0 && done < query.sources.size(); ++done) {
      Result<W> received = receive_result<W>(ranks, done % ranks.size());
      deliver(received);
    }
  });
}

/// Pairs with one source go to one rank, where they share a search.
template <Weight W>
void share_pairs(const Ranks& ranks, const Query& query, Worker<W>& worker,
                 const TakeResult<W>& deliver) {
  std::unordered_map<Vertex, std::size_t> owners;
  std::vector<Vertex> sources;
  std::vector<Vertex> targets;
  for (std::size_t pair = 0; pair < query.sources.size(); ++pair) {
    if (owners.try_emplace(query.sources[pair], owners.size() % ranks.size()).first->second ==
        ranks.rank()) {
      sources.push_back(query.sources[pair]);
      targets.push_back(query.targets[pair]);
    }
  }
  Query part = query;
  part.sources = sources;
  part.targets = targets;
  answer_part(ranks, part, worker, [&](Result<W>& result) {
    std::vector<std::size_t> next_rows{0};  // of each rank, once their rows lie end to end
    for (std::size_t sender = 1; sender < ranks.size(); ++sender) {
      const Result<W> received = receive_result<W>(ranks, sender);
      next_rows.push_back(result.answer.row_count);
      result.answer.append(received.answer);
      result.fault = result.fault.empty() ? received.fault : result.fault;
    }
    std::vector<std::size_t> rows;
    for (const Vertex source : query.sources) {
      rows.push_back(next_rows[owners.at(source)]++);
    }
    result.answer.select(rows);
    deliver(result);
  });
}

/// The root alone takes a single search, and loads, whose bits must not depend on the ranks.
template <Weight W>
void share(const Ranks& ranks, const Question& question, Worker<W>& worker,
           const std::type_identity_t<TakeResult<W>>& deliver) {
  const Query& query = question.query;
  if (ranks.size() == 1 || query.pairing == Pairing::nearest || question.wants_loads()) {
    if (ranks.is_root()) {
      worker.answer(query, deliver);
    }
  } else if (query.pairing == Pairing::pairs) {
    share_pairs(ranks, query, worker, deliver);
  } else {
    share_sources(ranks, query, worker, deliver);
  }
}

}  // namespace gpusssp::cli
