#pragma once

// How a query's searches are dealt out to the ranks, and their results brought back in order.

#include <cstddef>
#include <functional>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "ranks.hpp"
#include "result.hpp"
#include "worker.hpp"

namespace gpusssp::cli {

template <Weight W>
using Deliver = std::function<void(const Result<W>&)>;

/// Source i goes to rank i mod size, so the root follows each result of its own with one from
/// each other rank, and never holds more than that.
template <Weight W>
void share_sources(const Ranks& ranks, const Query& query, Worker<W>& worker,
                   const Deliver<W>& deliver) {
  std::vector<Vertex> own;
  for (std::size_t index = ranks.rank(); index < query.sources.size(); index += ranks.size()) {
    own.push_back(query.sources[index]);
  }
  Query part = query;
  part.sources = own;
  std::size_t delivered = 0;
  worker.answer(part, [&](Result<W>& result) {
    if (!ranks.is_root()) {
      send_to_root(ranks, result);
      return;
    }
    deliver(result);
    for (++delivered; delivered % ranks.size() != 0 && delivered < query.sources.size();
         ++delivered) {
      deliver(receive_result<W>(ranks, delivered % ranks.size()));
    }
  });
}

template <Weight W>
void append_pair(Answer<W>& all, const Answer<W>& part, std::size_t cell, const Query& query) {
  const auto append = [](auto& to, const auto& from, std::size_t first, std::size_t count) {
    const std::span cut = std::span(from).subspan(first, count);
    to.insert(to.end(), cut.begin(), cut.end());
  };
  all.distances.push_back(part.distances[cell]);
  append(all.sums, part.sums, cell * query.sums.size(), query.sums.size());
  if (query.paths) {
    const std::size_t length = part.paths.vertices_of(cell).size();
    append(all.paths.vertices, part.paths.vertices, part.paths.offsets[cell], length);
    if (query.arcs) {
      append(all.paths.arcs, part.paths.arcs, part.paths.offsets[cell], length);
    }
    all.paths.offsets.push_back(all.paths.vertices.size());
  }
}

/// Pairs with one source go to one rank, where they share a search.
template <Weight W>
void share_pairs(const Ranks& ranks, const Query& query, Worker<W>& worker,
                 const Deliver<W>& deliver) {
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
  worker.answer(part, [&](Result<W>& result) {
    if (!ranks.is_root()) {
      send_to_root(ranks, result);
      return;
    }
    std::vector<Answer<W>> shares;
    shares.push_back(std::exchange(result.answer, {}));
    result.answer.statistics = shares.front().statistics;
    for (std::size_t sender = 1; sender < ranks.size(); ++sender) {
      Result<W> received = receive_result<W>(ranks, sender);
      result.answer.statistics += received.answer.statistics;
      result.fault = result.fault.empty() ? received.fault : result.fault;
      shares.push_back(std::move(received.answer));
    }
    result.answer.paths.offsets.resize(query.paths ? 1 : 0);
    std::vector<std::size_t> taken(ranks.size());
    for (const Vertex source : query.sources) {
      const std::size_t owner = owners.at(source);
      append_pair(result.answer, shares[owner], taken[owner]++, query);
    }
    deliver(result);
  });
}

/// The root alone takes a single search, and loads, whose bits must not depend on the ranks.
template <Weight W>
void share(const Ranks& ranks, const Query& query, Worker<W>& worker, const Deliver<W>& deliver) {
  if (ranks.size() == 1 || query.pairing == Pairing::nearest || !query.demand.empty()) {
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
