#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "graph/weight_update.hpp"
#include "outputs/gpu_pass.cuh"
#include "outputs/sums/sums.hpp"

namespace gpusssp::detail::gpu {
namespace {

/// The sum over the arcs between a node and one of its ancestors; `no_node` beyond the root.
struct alignas(16) Stretch {
  double sum;
  Node ancestor;
};

constexpr int stretches_per_jump = 4;

/// A few rows best walk to their roots arc by arc, while many would repeat each other's steps.
/// Each pass of pointer jumping shortens all walks fourfold, for about five steps a vertex. The
/// depth is a guess, that of a road network; it bears on the time and the order of addition alone.
int plan_jumps(double rows_per_tree, Vertex vertex_count) {
  double steps = rows_per_tree * 2 * std::sqrt(vertex_count);
  int jumps = 0;
  while (steps > (stretches_per_jump + 1.0) * vertex_count) {
    steps /= stretches_per_jump;
    ++jumps;
  }
  return jumps;
}

/// Joins up to `limit` stretches, from `node` towards its root.
__device__ Stretch follow(const Stretch* stretches, Node node, Node limit) {
  Stretch whole{0, node};
  for (Node taken = 0; taken < limit && whole.ancestor != no_node; ++taken) {
    const Stretch next = stretches[whole.ancestor];
    whole = {whole.sum + next.sum, next.ancestor};
  }
  return whole;
}

struct Scratch {
  /// An element for each node; `spare` only if there are jumps.
  Stretch* stretches;
  Stretch* spare;
  int jumps;
};

/// Writes every `stride`-th element of `sums`.
void sum_along_paths(Forest forest, ArcOrderView order, ArcValues<double> column, Scratch scratch,
                     double* sums, std::size_t stride, cudaStream_t stream) {
  Stretch* stretches = scratch.stretches;
  Stretch* spare = scratch.spare;
  for_each_on_device(forest.size(), stream, [=] __device__(std::size_t node) {
    const Node parent = forest.parent_of(static_cast<Node>(node));
    stretches[node] = {parent == no_node ? 0 : column.at(order, forest.entering_arcs[node]),
                       parent};
  });
  for (int jump = 0; jump < scratch.jumps; ++jump) {
    for_each_on_device(forest.size(), stream, [=] __device__(std::size_t node) {
      spare[node] = follow(stretches, static_cast<Node>(node), stretches_per_jump);
    });
    std::swap(stretches, spare);
  }
  for_each_on_device(forest.row_count, stream, [=] __device__(std::size_t row) {
    const Node node = forest.rows[row];
    sums[row * stride] =
        node == no_node ? unreached<double> : follow(stretches, node, forest.tree_size).sum;
  });
}

template <Weight W>
class SumsPass final : public Pass<W> {
 public:
  explicit SumsPass(const Job<W>& given) : Pass<W>(given) {
    const Plan<W>& asked = given.plan;
    const Vertex vertex_count = asked.network.vertex_count;
    const double targets = static_cast<double>(count_targets(asked.searches)) /
                           static_cast<double>(larger<std::size_t>(asked.searches.size(), 1));
    scratch_.jumps = plan_jumps(asked.has_targets() ? targets : vertex_count, vertex_count);
    for (const std::span column : asked.query.sums) {
      columns_.push_back(upload(column, this->device));
    }
  }

  void lay_out(Carver& carver, const Forest& size) override {
    scratch_.stretches = carver.take<Stretch>(size.size());
    scratch_.spare = carver.take<Stretch>(scratch_.jumps > 0 ? size.size() : 0);
    sums_.lay_out(carver, true, size.row_count * columns_.size());
  }

  void run(const Forest& forest, const Distance<W>* /*distances*/) override {
    double* sums = sums_.fill(forest.row_count * columns_.size(), this->job.resources);
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      sum_along_paths(forest, this->job.order,
                      {columns_[index].get(), this->plan.query.sums[index].size()}, scratch_,
                      sums + index, columns_.size(), this->device.stream);
    }
  }

  void read(Answer<W>& answer) override {
    sums_.append_to(answer.sums, answer.row_count * columns_.size());
  }

 private:
  std::vector<DeviceArray<double>> columns_;
  Scratch scratch_{};
  DeviceColumn<double> sums_;
};

}  // namespace

template <Weight W>
std::unique_ptr<Pass<W>> make_sums_pass(const Job<W>& job) {
  return std::make_unique<SumsPass<W>>(job);
}

#define GPUSSSP_INSTANTIATE(W) template std::unique_ptr<Pass<W>> make_sums_pass(const Job<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
