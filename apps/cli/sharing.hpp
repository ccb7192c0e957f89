#pragma once

// How a query's searches are dealt out to the ranks, and their answers brought back in order.
// A lone process is the case of one rank.

#include <cstddef>
#include <functional>
#include <unordered_map>
#include <utility>
#include <vector>

#include "answer.hpp"
#include "query.hpp"
#include "ranks.hpp"
#include "statistics.hpp"
#include "worker.hpp"

namespace gpusssp::cli {

template <Weight W>
using Deliver = std::function<void(const Answer<W>&)>;

/// Source i goes to rank i mod size, so the root follows each answer of its own with one from
/// each other rank, and never holds more than that.
template <Weight W>
void share_sources(const Ranks& ranks, const Query& query, Worker<W>& worker,
                   const Deliver<W>& deliver) {
  if (query.nearest) {
    if (ranks.is_root()) {
      worker.answer_sources(query.sources, deliver);
    }
    return;
  }
  std::vector<Vertex> own;
  for (std::size_t index = ranks.rank(); index < query.sources.size(); index += ranks.size()) {
    own.push_back(query.sources[index]);
  }
  std::size_t delivered = 0;
  worker.answer_sources(own, [&](Answer<W>& answer) {
    if (!ranks.is_root()) {
      send_to_root(ranks, answer);
      return;
    }
    deliver(answer);
    for (++delivered; delivered % ranks.size() != 0 && delivered < query.sources.size();
         ++delivered) {
      deliver(receive_answer<W>(ranks, delivered % ranks.size()));
    }
  });
}

/// Pairs with one source go to one rank, where they share a search.
template <Weight W>
void share_pairs(const Ranks& ranks, const Query& query, Worker<W>& worker,
                 const Deliver<W>& deliver) {
  std::unordered_map<Vertex, std::size_t> owners;
  std::vector<VertexPair> own;
  for (const VertexPair pair : query.pairs) {
    if (owners.try_emplace(pair.source, owners.size() % ranks.size()).first->second ==
        ranks.rank()) {
      own.push_back(pair);
    }
  }
  worker.answer_pairs(own, [&](Answer<W>& answer) {
    if (!ranks.is_root()) {
      send_to_root(ranks, answer);
      return;
    }
    std::vector<std::vector<Distance<W>>> shares;
    shares.push_back(std::exchange(answer.distances, {}));
    for (std::size_t sender = 1; sender < ranks.size(); ++sender) {
      Answer<W> share = receive_answer<W>(ranks, sender);
      shares.push_back(std::move(share.distances));
      accumulate(answer.tree.statistics, share.tree.statistics);
      answer.fault = answer.fault.empty() ? share.fault : answer.fault;
    }
    std::vector<std::size_t> taken(ranks.size());
    for (const VertexPair pair : query.pairs) {
      const std::size_t owner = owners.at(pair.source);
      answer.distances.push_back(shares[owner][taken[owner]++]);
    }
    deliver(answer);
  });
}

}  // namespace gpusssp::cli
