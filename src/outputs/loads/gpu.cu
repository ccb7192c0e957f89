#include <cstdint>
#include <memory>
#include <vector>

#include <cuda/atomic>

#include "outputs/gpu_pass.cuh"
#include "outputs/loads/demand.hpp"
#include "outputs/loads/loads.hpp"
#include "outputs/shared_sum.cuh"

namespace gpusssp::detail::gpu {
namespace {

struct Flows {
  /// Per row.
  double* amounts;
  double scale;
  /// Per node: what branches have left there, and how many bring it an amount, with one for each of
  /// its own rows that has one.
  SharedSum* passing;
  std::uint32_t* expected;
  std::uint32_t* arrived;
  /// Not zero if some amount has no path.
  std::uint32_t* has_unserved;

  ArcOrderView order;
  SharedSum* loads;
  std::size_t load_count;
};

/// Announces an amount on its way to the root, as far as nobody has before.
__device__ void announce(const Forest& forest, const Flows& flows, Node node) {
  while (node != no_node && fetch_add(flows.expected[node], 1) == 0) {
    node = forest.parent_of(node);
  }
}

/// Carries an amount towards the root. Where branches meet, the last thread to arrive takes over
/// all that the others left there. So each arc is passed once, and no thread waits.
__device__ void carry(const Forest& forest, const Flows& flows, Node node, Fixed carried) {
  for (Node parent = forest.parent_of(node); parent != no_node; parent = forest.parent_of(node)) {
    if (flows.expected[node] > 1) {
      flows.passing[node].add(carried);
      // Publishes this branch's amount, and lets the last thread see those of the others.
      const cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device> arrived(flows.arrived[node]);
      if (arrived.fetch_add(1, cuda::memory_order_acq_rel) + 1 < flows.expected[node]) {
        return;
      }
      carried = flows.passing[node].value();
    }
    flows.loads[flows.order.index_of(forest.entering_arcs[node], flows.load_count)].add(carried);
    node = parent;
  }
}

void add_loads(Forest forest, Flows flows, cudaStream_t stream) {
  fill_bytes_async(flows.passing, 0, forest.size(), stream);
  fill_bytes_async(flows.expected, 0, forest.size(), stream);
  fill_bytes_async(flows.arrived, 0, forest.size(), stream);
  fill_bytes_async(flows.has_unserved, 0, 1, stream);
  for_each_on_device(forest.row_count, stream, [=] __device__(std::size_t row) {
    if (flows.amounts[row] > 0 && forest.rows[row] == no_node) {
      store_relaxed(*flows.has_unserved, 1U);
    } else if (flows.amounts[row] > 0) {
      announce(forest, flows, forest.rows[row]);
    }
  });
  for_each_on_device(forest.row_count, stream, [=] __device__(std::size_t row) {
    if (flows.amounts[row] > 0 && forest.rows[row] != no_node) {
      carry(forest, flows, forest.rows[row], static_cast<Fixed>(flows.amounts[row] * flows.scale));
    }
  });
}

template <Weight W>
class LoadsPass final : public Pass<W> {
 public:
  explicit LoadsPass(const Job<W>& given)
      : Pass<W>(given),
        demand_(given.plan),
        loads_(this->device.allocator->template allocate<SharedSum>(given.order.side_count())) {
    flows_.scale = demand_.scale();
    flows_.order = given.order;
    flows_.loads = loads_.get();
    flows_.load_count = given.order.side_count();
    fill_bytes_async(flows_.loads, 0, flows_.load_count, this->device.stream);
  }

  void lay_out(Carver& carver, const Forest& size) override {
    flows_.amounts = carver.take<double>(size.row_count);
    flows_.passing = carver.take<SharedSum>(size.size());
    flows_.expected = carver.take<std::uint32_t>(size.size());
    flows_.arrived = carver.take<std::uint32_t>(size.size());
    flows_.has_unserved = carver.take<std::uint32_t>(1);
  }

  void run(const Forest& forest, const Distance<W>* /*distances*/) override {
    cudaStream_t stream = this->device.stream;
    std::vector<double> reordered(this->plan.places.empty() ? 0 : forest.row_count);
    for (std::size_t row = 0; row < reordered.size(); ++row) {
      reordered[row] = demand_.amount(rows_done_ + row);
    }
    copy_async(flows_.amounts,
               reordered.empty() ? &this->plan.query.demand[rows_done_] : reordered.data(),
               forest.row_count, stream);
    add_loads(forest, flows_, stream);
    if (read_back(flows_.has_unserved, stream) != 0) {
      const std::vector nodes = download(forest.rows, forest.row_count, stream);
      for (std::size_t row = 0; row < forest.row_count; ++row) {
        if (nodes[row] == no_node) {
          demand_.note_no_path(rows_done_ + row);
        }
      }
    }
    rows_done_ += forest.row_count;
  }

  void conclude(Conclusion<W>& conclusion) override {
    const std::vector loads = download(flows_.loads, flows_.load_count, this->device.stream);
    conclusion.loads = demand_.conclude([&](std::size_t index) { return loads[index].value(); });
  }

 private:
  Demand<W> demand_;
  DeviceArray<SharedSum> loads_;
  Flows flows_{};
  std::size_t rows_done_ = 0;
};

}  // namespace

template <Weight W>
std::unique_ptr<Pass<W>> make_loads_pass(const Job<W>& job) {
  return std::make_unique<LoadsPass<W>>(job);
}

#define GPUSSSP_INSTANTIATE(W) template std::unique_ptr<Pass<W>> make_loads_pass(const Job<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
