#include <cstdint>
#include <memory>
#include <vector>

#include "outputs/gpu_pass.cuh"
#include "outputs/paths/paths.hpp"
#include "outputs/unpacking.cuh"

namespace gpusssp::detail::gpu {
namespace {

// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes through it
void to_positions(ArcIndex* slots, std::size_t count, ArcOrderView order, cudaStream_t stream) {
  for_each_on_device(count, stream, [=] __device__(std::size_t index) {
    slots[index] = order.position_of(slots[index]);
  });
}

template <Weight W>
class PathsPass final : public Pass<W> {
 public:
  explicit PathsPass(const Job<W>& given) : Pass<W>(given), memory_(given.memory.arenas.lend()) {}

  void lay_out(Carver& carver, const Forest& size) override {
    device_offsets_ = carver.take<std::uint64_t>(size.row_count + 1);
  }

  void run(const Forest& forest, const Distance<W>* /*distances*/) override {
    cudaStream_t stream = this->device.stream;
    measure_paths(forest, device_offsets_, this->job.memory.prefix_sums, stream);
    offsets_ = download(device_offsets_, forest.row_count + 1, stream);
    next_row_ = 0;
    const std::size_t count = memory_.carve([&](Carver& carver) {
      vertices_.lay_out(carver, true, offsets_.back());
      arcs_.lay_out(carver, this->plan.query.arcs, offsets_.back());
      return offsets_.back();
    });
    const Unpacked paths{device_offsets_, vertices_.fill(count, this->job.resources),
                         arcs_.fill(count, this->job.resources)};
    unpack_paths(forest, paths, count, stream);
    to_positions(paths.slots, this->plan.query.arcs ? count : 0, this->job.order, stream);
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
  Arena& memory_;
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
