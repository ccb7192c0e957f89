#include <cstdint>
#include <memory>
#include <vector>

#include "device/runtime/prefix_sums.hpp"
#include "outputs/gpu_pass.cuh"
#include "outputs/paths/paths.hpp"

namespace gpusssp::detail::gpu {
namespace {

/// Fills `offsets` as in `Paths`.
void measure_paths(Forest forest, std::uint64_t* offsets, PrefixSums& prefix_sums,
                   cudaStream_t stream) {
  for_each_on_device(forest.row_count, stream, [=] __device__(std::size_t row) {
    std::uint64_t length = 0;
    for (Node node = forest.rows[row]; node != no_node; node = forest.parent_of(node)) {
      ++length;
    }
    offsets[row] = length;
  });
  prefix_sums(offsets, forest.row_count);
}

/// `arcs` may be null.
void write_paths(Forest forest, ArcOrderView order, const std::uint64_t* offsets, Vertex* vertices,
                 ArcIndex* arcs, cudaStream_t stream) {
  for_each_on_device(forest.row_count, stream, [=] __device__(std::size_t row) {
    std::uint64_t place = offsets[row + 1];
    for (Node node = forest.rows[row]; node != no_node; node = forest.parent_of(node)) {
      vertices[--place] = forest.vertex_of(node);
      if (arcs != nullptr) {
        arcs[place] = order.position_of(forest.entering_arcs[node]);
      }
    }
  });
}

template <Weight W>
class PathsPass final : public Pass<W> {
 public:
  explicit PathsPass(const Job<W>& given)
      : Pass<W>(given), memory_(this->device), prefix_sums_(this->device) {}

  void lay_out(Carver& carver, const Forest& size) override {
    device_offsets_ = carver.take<std::uint64_t>(size.row_count + 1);
  }

  void run(const Forest& forest, const Distance<W>* /*distances*/) override {
    cudaStream_t stream = this->device.stream;
    measure_paths(forest, device_offsets_, prefix_sums_, stream);
    offsets_ = download(device_offsets_, forest.row_count + 1, stream);
    next_row_ = 0;
    const std::size_t steps = memory_.carve([&](Carver& carver) {
      vertices_.lay_out(carver, true, offsets_.back());
      arcs_.lay_out(carver, this->plan.query.arcs, offsets_.back());
      return offsets_.back();
    });
    write_paths(forest, this->job.order, device_offsets_,
                vertices_.fill(steps, this->job.resources), arcs_.fill(steps, this->job.resources),
                stream);
  }

  void read(Answer<W>& answer) override {
    Paths& paths = answer.paths;
    for (const std::uint64_t offset :
         std::span(offsets_).subspan(next_row_, answer.row_count + 1)) {
      paths.offsets.push_back(offset - offsets_[next_row_]);
    }
    next_row_ += answer.row_count;
    vertices_.append_to(paths.vertices, paths.offsets.back());
    arcs_.append_to(paths.arcs, paths.offsets.back());
  }

 private:
  Arena memory_;
  PrefixSums prefix_sums_;
  std::uint64_t* device_offsets_ = nullptr;
  std::vector<std::uint64_t> offsets_;
  std::size_t next_row_ = 0;
  DeviceColumn<Vertex> vertices_;
  DeviceColumn<ArcIndex> arcs_;
};

}  // namespace

template <Weight W>
std::unique_ptr<Pass<W>> make_paths_pass(const Job<W>& job) {
  return std::make_unique<PathsPass<W>>(job);
}

#define GPUSSSP_INSTANTIATE(W) template std::unique_ptr<Pass<W>> make_paths_pass(const Job<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
