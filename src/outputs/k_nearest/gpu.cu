// One search ranks many sources. Of a few, a tree from each is merged into each vertex's list.

#include <memory>

#include "outputs/gpu_pass.cuh"
#include "outputs/k_nearest/k_nearest.hpp"
#include "outputs/k_nearest/one_search.cuh"
#include "outputs/k_nearest/ranking.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

/// Takes in a batch whose first tree is search `first`. Ties go to the earlier search.
template <Weight D>
void merge_nearest(Forest forest, const D* distances, Vertex first, Nearest<D> nearest,
                   cudaStream_t stream) {
  for_each_on_device(forest.tree_size, stream, [=] __device__(std::size_t vertex) {
    D* const best = nearest.distances + (vertex * nearest.k);
    Vertex* const searches = nearest.searches + (vertex * nearest.k);
    for (std::size_t rank = 0; first == 0 && rank < nearest.k; ++rank) {
      best[rank] = unreached<D>;
      searches[rank] = no_vertex;
    }
    for (Vertex tree = 0; tree < forest.tree_count; ++tree) {
      const D distance = distances[(std::size_t{tree} * forest.tree_size) + vertex];
      std::size_t rank = nearest.k - 1;
      if (distance < best[rank]) {
        for (; rank > 0 && distance < best[rank - 1]; --rank) {
          best[rank] = best[rank - 1];
          searches[rank] = searches[rank - 1];
        }
        best[rank] = distance;
        searches[rank] = first + tree;
      }
    }
  });
}

template <Weight W>
class KNearestPass final : public Pass<W> {
 public:
  explicit KNearestPass(const Job<W>& given)
      : Pass<W>(given),
        row_count_(std::size_t{given.plan.network.vertex_count} * given.plan.query.k_nearest),
        nearest_(given.memory.arenas.lend().carve([&](Carver& carver) {
          return Nearest<Distance<W>>{carver.take<Distance<W>>(row_count_),
                                      carver.take<Vertex>(row_count_), given.plan.query.k_nearest};
        })) {}

  bool search_by_itself() override {
    const Stopwatch stopwatch;
    const bool has_ranked = this->plan.sources.size() > sources_per_rank * nearest_.k &&
                            rank_in_one_search(this->job, nearest_);
    solve_ms_ = stopwatch.elapsed_ms();
    return has_ranked;
  }

  void run(const Forest& forest, const Distance<W>* distances) override {
    merge_nearest(forest, distances, merged_, nearest_, this->device.stream);
    merged_ += static_cast<Vertex>(forest.tree_count);
  }

  void conclude(Conclusion<W>& conclusion) override {
    const Stopwatch stopwatch;
    Answer<W>& answer = conclusion.answer;
    Download<Distance<W>>(nearest_.distances, row_count_, this->job.resources)
        .append_to(answer.distances, row_count_);
    Download<Vertex>(nearest_.searches, row_count_, this->job.resources)
        .append_to(answer.nearest_sources, row_count_);
    answer.statistics.solve_ms += solve_ms_;
    answer.statistics.copy_ms += stopwatch.elapsed_ms();
    name_ranked_sources(this->plan, answer);
  }

 private:
  /// The one search corrects each entry about this often.
  static constexpr std::size_t sources_per_rank = 8;

  std::size_t row_count_;
  Nearest<Distance<W>> nearest_;
  double solve_ms_ = 0;
  Vertex merged_ = 0;
};

}  // namespace

template <Weight W>
std::unique_ptr<Pass<W>> make_k_nearest_pass(const Job<W>& job) {
  return std::make_unique<KNearestPass<W>>(job);
}

#define GPUSSSP_INSTANTIATE(W) template std::unique_ptr<Pass<W>> make_k_nearest_pass(const Job<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
