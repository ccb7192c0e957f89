#include <memory>

#include "outputs/gpu_pass.cuh"
#include "outputs/tree/tree.hpp"

namespace gpusssp::detail::gpu {
namespace {

/// Each may be null.
template <Weight D>
struct TreeColumnsOnDevice {
  Vertex* vertices;
  D* distances;
  Vertex* predecessors;
  Vertex* roots;
  ArcIndex* arcs;
};

template <Weight D>
void gather(Forest forest, const D* distances, ArcOrderView order, TreeColumnsOnDevice<D> columns,
            cudaStream_t stream) {
  for_each_on_device(forest.row_count, stream, [=] __device__(std::size_t row) {
    const Node node = forest.rows[row];
    const bool is_reached = node != no_node;
    if (columns.vertices != nullptr) {
      columns.vertices[row] = forest.vertex_of(node);
    }
    if (columns.distances != nullptr) {
      columns.distances[row] = is_reached ? distances[node] : unreached<D>;
    }
    if (columns.predecessors != nullptr) {
      const Node parent = is_reached ? forest.parent_of(node) : no_node;
      columns.predecessors[row] = parent == no_node ? no_vertex : forest.vertex_of(parent);
    }
    if (columns.roots != nullptr) {
      columns.roots[row] = is_reached ? forest.root_of(node) : no_vertex;
    }
    if (columns.arcs != nullptr) {
      columns.arcs[row] = is_reached ? order.position_of(forest.entering_arcs[node]) : no_arc;
    }
  });
}

template <Weight W>
class TreePass final : public Pass<W> {
 public:
  using Pass<W>::Pass;

  void lay_out(Carver& carver, const Forest& size) override {
    const Plan<W>& asked = this->plan;
    vertices_.lay_out(carver, asked.query.reached_only, size.row_count);
    distances_.lay_out(carver, asked.gives.distances, size.row_count);
    predecessors_.lay_out(carver, asked.gives.predecessors, size.row_count);
    roots_.lay_out(carver, asked.gives.nearest_sources, size.row_count);
    arcs_.lay_out(carver, asked.query.arcs && !asked.has_targets(), size.row_count);
  }

  void run(const Forest& forest, const Distance<W>* distances) override {
    const auto fill = [&](auto& column) {
      return column.fill(forest.row_count, this->job.resources);
    };
    if (this->plan.gives.any() || this->plan.query.reached_only || this->plan.query.arcs) {
      gather<Distance<W>>(
          forest, distances, this->job.order,
          {fill(vertices_), fill(distances_), fill(predecessors_), fill(roots_), fill(arcs_)},
          this->device.stream);
    }
  }

  void read(Answer<W>& answer) override {
    vertices_.append_to(answer.vertices, answer.row_count);
    distances_.append_to(answer.distances, answer.row_count);
    predecessors_.append_to(answer.predecessors, answer.row_count);
    roots_.append_to(answer.nearest_sources, answer.row_count);
    arcs_.append_to(answer.arcs, answer.row_count);
  }

 private:
  DeviceColumn<Vertex> vertices_;
  DeviceColumn<Distance<W>> distances_;
  DeviceColumn<Vertex> predecessors_;
  DeviceColumn<Vertex> roots_;
  DeviceColumn<ArcIndex> arcs_;
};

}  // namespace

template <Weight W>
std::unique_ptr<Pass<W>> make_tree_pass(const Job<W>& job) {
  return std::make_unique<TreePass<W>>(job);
}

#define GPUSSSP_INSTANTIATE(W) template std::unique_ptr<Pass<W>> make_tree_pass(const Job<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
