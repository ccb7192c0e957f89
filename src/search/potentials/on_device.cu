// Each round reads one array of potentials and writes the other. So no vertex needs an atomic, and
// the result does not depend on the order in which threads run.

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>

#include "device/kernel/launching.cuh"
#include "device/runtime/device.hpp"
#include "device/runtime/device_memory.hpp"
#include "device/runtime/resources.hpp"
#include "search/availability.hpp"
#include "search/potentials/bellman_ford.hpp"

namespace gpusssp::detail::gpu {
namespace {

struct LowerTails {
  const ArcIndex* offsets;
  const Vertex* heads;
  const double* weights;
  const double* before;
  double* after;
  Vertex* successors;
  /// Null in a round of which nobody asks whether it changed anything.
  unsigned* changed;

  __device__ void operator()(std::size_t tail) const {
    double lowest = before[tail];
    Vertex successor = no_vertex;
    for (ArcIndex arc = offsets[tail]; arc < offsets[tail + 1]; ++arc) {
      const Vertex head = heads[arc];
      if (const double by_head = weights[arc] + before[head]; by_head < lowest) {
        lowest = by_head;
        successor = head;
      }
    }
    after[tail] = lowest;
    if (successor != no_vertex) {
      successors[tail] = successor;
      if (changed != nullptr) {
        atomicOr(changed, 1U);
      }
    }
  }
};

class DeviceBellmanFord final : public BellmanFord {
 public:
  DeviceBellmanFord(const SignedCsr& graph, int device)
      : current_(device),
        resources_(device, std::nullopt),
        vertex_count_(graph.vertex_count()),
        offsets_(upload(graph.offsets, resources_.context())),
        heads_(upload(graph.heads, resources_.context())),
        weights_(upload(graph.weights, resources_.context())),
        potentials_(filled<double>(vertex_count_, 0)),
        next_potentials_(filled<double>(vertex_count_, 0)),
        successors_(filled<Vertex>(vertex_count_, 0xFF)),
        changed_(filled<unsigned>(1, 0)) {}

  bool converges_within(std::uint32_t rounds) override {
    fill_bytes_async(changed_.get(), 0, 1, resources_.stream());
    for (std::uint32_t round = 1; round <= rounds; ++round) {
      for_each_on_device(vertex_count_, resources_.stream(),
                         LowerTails{offsets_.get(), heads_.get(), weights_.get(), potentials_.get(),
                                    next_potentials_.get(), successors_.get(),
                                    round == rounds ? changed_.get() : nullptr});
      std::swap(potentials_, next_potentials_);
    }
    return read_back(changed_.get(), resources_.stream()) == 0;
  }

  [[nodiscard]] std::vector<double> potentials() const override { return on_host(potentials_); }
  [[nodiscard]] std::vector<Vertex> successors() const override { return on_host(successors_); }

 private:
  template <class T>
  DeviceArray<T> filled(std::size_t count, int byte) {
    DeviceArray<T> array = resources_.context().allocator->allocate<T>(count);
    fill_bytes_async(array.get(), byte, count, resources_.stream());
    return array;
  }

  template <class T>
  [[nodiscard]] std::vector<T> on_host(const DeviceArray<T>& per_vertex) const {
    std::vector<T> copy(vertex_count_);
    copy_async(copy.data(), per_vertex.get(), copy.size(), resources_.stream());
    synchronize(resources_.stream());
    return copy;
  }

  CurrentDevice current_;
  DeviceResources resources_;
  Vertex vertex_count_;
  DeviceArray<ArcIndex> offsets_;
  DeviceArray<Vertex> heads_;
  DeviceArray<double> weights_;
  DeviceArray<double> potentials_;
  DeviceArray<double> next_potentials_;
  DeviceArray<Vertex> successors_;
  DeviceArray<unsigned> changed_;
};

}  // namespace

std::unique_ptr<BellmanFord> make_bellman_ford(const SignedCsr& graph, int device) {
  if (const std::optional obstacle = why_unusable(device)) {
    throw DeviceError(*obstacle);
  }
  return std::make_unique<DeviceBellmanFord>(graph, device);
}

}  // namespace gpusssp::detail::gpu
