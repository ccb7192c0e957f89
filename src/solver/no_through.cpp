#include "solver/no_through.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "graph/build.hpp"
#include "graph/checks.hpp"
#include "support/instantiate.hpp"

namespace gpusssp::detail {
namespace {

/// Searches in the terms of the split graph.
class SplitSearches {
 public:
  /// A search starts from both halves of a source, so that a path to the source itself is empty.
  SplitSearches(std::span<const Search> searches, const Twins& twins, bool reverse) {
    for (std::size_t index = 0; index < searches.size(); ++index) {
      std::vector<Vertex>& sources = lists_.emplace_back();
      for (const Vertex source : searches[index].sources) {
        sources.insert(sources.end(), {source, twins.twin_of(source)});
      }
      std::ranges::sort(sources);
      sources.erase(std::ranges::unique(sources).begin(), sources.end());
      searches_.push_back({sources, searches[index].targets});

      // A backward search ends at the half that the arcs leave, which keeps its number.
      const std::span targets = searches[index].targets;
      if (index > 0 && share_targets(searches[index], searches[index - 1])) {
        searches_.back().targets = searches_[index - 1].targets;
      } else if (!reverse) {
        std::vector<Vertex>& ends = lists_.emplace_back(targets.size());
        std::ranges::transform(targets, ends.begin(),
                               [&](Vertex end) { return twins.twin_of(end); });
        searches_.back().targets = ends;
      }
    }
  }

  [[nodiscard]] std::span<const Search> searches() const { return searches_; }

 private:
  std::vector<std::vector<Vertex>> lists_;
  std::vector<Search> searches_;
};

/// Keeps the cells at `kept`, in that order.
template <class T>
void select_cells(std::vector<T>& array, std::span<const Vertex> kept, std::size_t cell_count) {
  const std::size_t width = array.size() / cell_count;
  std::vector<T> selected(kept.size() * width);
  for (std::size_t index = 0; index < selected.size(); ++index) {
    selected[index] = array[(kept[index / width] * width) + (index % width)];
  }
  array = std::move(selected);
}

template <Weight W>
class TwinHider final : public TreeEngine<W> {
 public:
  TwinHider(std::unique_ptr<TreeEngine<W>> engine, Twins twins, bool reverse)
      : engine_(std::move(engine)),
        twins_(std::move(twins)),
        reverse_(reverse),
        ends_(twins_.vertex_count()) {
    for (Vertex vertex = 0; vertex < ends_.size(); ++vertex) {
      ends_[vertex] = reverse ? vertex : twins_.twin_of(vertex);
    }
  }

  Loads answer(std::span<const Search> searches, const Request<W>& request, const Query& query,
               const AnswerSink<W>& sink) override {
    const SplitSearches split(searches, twins_, reverse_);
    std::vector<double> values(query.vertex_values.empty() ? 0 : split_vertex_count());
    for (Vertex vertex = 0; vertex < query.vertex_values.size(); ++vertex) {
      values[ends_[vertex]] = query.vertex_values[vertex];
    }
    Query split_query = query;
    split_query.vertex_values = values;
    Request<W> split_request = request;
    split_request.destination = {};

    std::size_t row = 0;
    return engine_->answer(split.searches(), split_request, split_query, [&](Answer<W>&& answer) {
      const Search& search = split.searches()[row];
      if (search.targets.empty()) {
        join_cells(answer);
      }
      if (search.targets.empty() && query.k_nearest == 0) {
        answer.summary.reached -= std::ranges::count_if(
            search.sources, [&](Vertex source) { return source >= twins_.vertex_count(); });
      }
      // The k nearest go by the positions of their searches, all of which lie below the twins.
      for (auto* ids : {&answer.predecessors, &answer.nearest_sources, &answer.paths.vertices}) {
        std::ranges::for_each(*ids, [&](Vertex& id) { id = twins_.original_of(id); });
      }
      move_to_row(answer.distances, request.destination.distances, row);
      move_to_row(answer.predecessors, request.destination.predecessors, row);
      move_to_row(answer.nearest_sources, request.destination.nearest_sources, row);
      ++row;
      sink(std::move(answer));
    });
  }

  void set_weights(const NewWeights<W>& update) override { engine_->set_weights(update); }

  void deliver(std::span<const std::byte> bytes, void* destination) const override {
    engine_->deliver(bytes, destination);
  }

  [[nodiscard]] std::size_t peak_device_bytes() const override {
    return engine_->peak_device_bytes();
  }
  [[nodiscard]] std::string memory_notice() const override { return engine_->memory_notice(); }
  [[nodiscard]] HierarchyInfo hierarchy() const override { return engine_->hierarchy(); }

 private:
  [[nodiscard]] std::size_t split_vertex_count() const {
    return ends_.size() + twins_.split().size();
  }

  /// Of a split vertex's two cells, keeps that of the half at which paths end.
  void join_cells(Answer<W>& answer) const {
    std::vector<Vertex> reached_ends;
    for (Vertex cell = 0; cell < answer.vertices.size(); ++cell) {
      Vertex& vertex = answer.vertices[cell];
      if (vertex == ends_[twins_.original_of(vertex)]) {
        reached_ends.push_back(cell);
      }
      vertex = twins_.original_of(vertex);
    }
    std::ranges::sort(reached_ends, {}, [&](Vertex cell) { return answer.vertices[cell]; });

    const bool is_sparse = !answer.vertices.empty();
    const std::span kept = is_sparse ? reached_ends : ends_;
    const std::size_t cell_count = is_sparse ? answer.vertices.size() : split_vertex_count();
    const auto select = [&](auto&... arrays) { (select_cells(arrays, kept, cell_count), ...); };
    select(answer.vertices, answer.distances, answer.predecessors, answer.nearest_sources,
           answer.arcs, answer.sums);
  }

  template <class T>
  void move_to_row(std::vector<T>& array, T* rows, std::size_t row) const {
    if (rows != nullptr) {
      deliver(std::as_bytes(std::span(array)), rows + (row * array.size()));
      array = std::vector<T>();
    }
  }

  std::unique_ptr<TreeEngine<W>> engine_;
  Twins twins_;
  bool reverse_;
  /// For each vertex, the half at which paths end.
  std::vector<Vertex> ends_;
};

}  // namespace

Twins::Twins(Vertex vertex_count, std::span<const Vertex> split)
    : split_(split.begin(), split.end()), twins_(vertex_count) {
  std::ranges::sort(split_);
  split_.erase(std::ranges::unique(split_).begin(), split_.end());
  check_vertex_count(std::uint64_t{vertex_count} + split_.size());
  std::iota(twins_.begin(), twins_.end(), 0);
  for (Vertex index = 0; index < split_.size(); ++index) {
    check_vertex(split_[index], vertex_count, "no-through vertex");
    twins_[split_[index]] = vertex_count + index;
  }
}

template <Weight W>
Graph<W> split_vertices(const Graph<W>& graph, const Twins& twins) {
  CsrBuffers<W> split(static_cast<Vertex>(graph.vertex_count() + twins.split().size()),
                      graph.arc_count());
  const auto first_twin = std::ranges::copy(graph.offsets(), split.offsets.begin()).out;
  std::fill(first_twin, split.offsets.end(), graph.arc_count());
  std::ranges::transform(graph.heads(), split.heads.begin(),
                         [&](Vertex head) { return twins.twin_of(head); });
  std::ranges::copy(graph.weights(), split.weights.begin());
  return std::move(split).into_graph();
}

template <Weight W>
std::unique_ptr<TreeEngine<W>> hide_twins(std::unique_ptr<TreeEngine<W>> engine, Twins twins,
                                          bool reverse) {
  return std::make_unique<TwinHider<W>>(std::move(engine), std::move(twins), reverse);
}

#define GPUSSSP_INSTANTIATE(W)                                     \
  template Graph<W> split_vertices(const Graph<W>&, const Twins&); \
  template std::unique_ptr<TreeEngine<W>> hide_twins(std::unique_ptr<TreeEngine<W>>, Twins, bool);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail
