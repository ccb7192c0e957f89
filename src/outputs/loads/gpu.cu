#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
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
  /// Per step, in a forest of those.
  SharedSum* step_loads;

  [[nodiscard]] __device__ SharedSum& load_at(ArcIndex slot) const {
    return loads[order.index_of(slot, load_count)];
  }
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
    (forest.has_steps() ? flows.step_loads[forest.entering_steps[node]]
                        : flows.load_at(forest.entering_arcs[node]))
        .add(carried);
    node = parent;
  }
}

/// From the top level down, each step hands its load to its halves, or to its arc.
void push_down(Steps steps, Flows flows, cudaStream_t stream) {
  for (std::size_t level = steps.level_begins.size(); level > 1; --level) {
    const Step begin = steps.level_begins[level - 2];
    for_each_on_device(steps.level_begins[level - 1] - begin, stream, [=] __device__(Step index) {
      const Fixed load = flows.step_loads[begin + index].value();
      if (load == 0) {
        return;
      }
      if (const Halves halves = steps.halves[begin + index]; halves.is_arc()) {
        flows.load_at(steps.slots[begin + index]).add(load);
      } else {
        flows.step_loads[halves.first].add(load);
        flows.step_loads[halves.second].add(load);
      }
    });
  }
}

void add_loads(Forest forest, Flows flows, cudaStream_t stream) {
  fill_bytes_async(flows.passing, 0, forest.size(), stream);
  fill_bytes_async(flows.expected, 0, forest.size(), stream);
  fill_bytes_async(flows.arrived, 0, forest.size(), stream);
  fill_bytes_async(flows.step_loads, 0, forest.steps.count(), stream);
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
  push_down(forest.steps, flows, stream);
}

void round_loads(Flows flows, double* arcs, double* each_way, cudaStream_t stream) {
  for_each_on_device(flows.order.edge_count, stream, [=] __device__(ArcIndex edge) {
    put_loads(
        flows.order, edge, [&](std::size_t index) { return flows.loads[index].value(); },
        [&](Fixed load) { return static_cast<double>(load) / flows.scale; }, arcs, each_way);
  });
}

template <Weight W>
class LoadsPass final : public Pass<W> {
 public:
  explicit LoadsPass(const Job<W>& given) : Pass<W>(given), demand_(given.plan) {
    flows_.scale = demand_.scale();
    flows_.order = given.order;
    flows_.loads = given.memory.arenas.lend().template hold<SharedSum>(given.order.side_count());
    flows_.load_count = given.order.side_count();
    fill_bytes_async(flows_.loads, 0, flows_.load_count, this->device.stream);
  }

  void lay_out(Carver& carver, const Forest& size) override {
    flows_.amounts = carver.take<double>(size.row_count);
    flows_.passing = carver.take<SharedSum>(size.size());
    flows_.expected = carver.take<std::uint32_t>(size.size());
    flows_.arrived = carver.take<std::uint32_t>(size.size());
    flows_.step_loads = carver.take<SharedSum>(size.steps.count());
    flows_.has_unserved = carver.take<std::uint32_t>(1);
  }

  void run(const Forest& forest, const Distance<W>* /*distances*/) override {
    cudaStream_t stream = this->device.stream;
    send_amounts(forest);
    add_loads(forest, flows_, stream);
    if (read_back(flows_.has_unserved, stream) != 0) {
      const std::vector nodes = download(forest.rows, forest.row_count, stream);
      for_each_row(forest, [&](std::size_t row, std::size_t plans_row) {
        if (nodes[row] == no_node) {
          demand_.note_no_path(plans_row);
        }
      });
    }
  }

  void conclude(Conclusion<W>& conclusion) override {
    const ArcOrderView order = flows_.order;
    const std::size_t sides = order.is_two_way ? order.side_count() : 0;
    auto* const rounded =
        this->job.memory.arenas.lend().template hold<double>(order.edge_count + sides);
    round_loads(flows_, rounded, rounded + order.edge_count, this->device.stream);
    Loads& loads = conclusion.loads = demand_.conclude();
    Download<double> download(rounded, order.edge_count + sides, this->job.resources);
    download.append_to(loads.arcs, order.edge_count);
    download.append_to(loads.each_way, sides);
  }

 private:
  /// Calls `visit(row, plans_row)`, but not for searches that are left for later.
  template <class Visit>
  static void for_each_row(const Forest& forest, const Visit& visit) {
    for (std::size_t search = 0, row = 0; search < forest.search_count; ++search) {
      const std::size_t count = forest.searches[search].targets.size();
      const std::size_t first = forest.first_rows[search];
      for (std::size_t own = 0; first != Forest::left_for_later && own < count; ++own) {
        visit(row + own, first + own);
      }
      row += count;
    }
  }

  void send_amounts(const Forest& forest) {
    const std::span first_rows(forest.first_rows, forest.search_count);
    const std::size_t end =
        first_rows.back() + forest.searches[first_rows.size() - 1].targets.size();
    const double* amounts = nullptr;
    if (this->plan.places.empty() && std::ranges::max(first_rows) != Forest::left_for_later &&
        end - first_rows.front() == forest.row_count) {
      amounts = &this->plan.query.demand[first_rows.front()];
    } else {
      reordered_.assign(forest.row_count, 0);
      for_each_row(forest, [&](std::size_t row, std::size_t plans_row) {
        reordered_[row] = demand_.amount(plans_row);
      });
      amounts = reordered_.data();
    }
    copy_async(flows_.amounts, amounts, forest.row_count, this->device.stream);
  }

  Demand<W> demand_;
  Flows flows_{};
  std::vector<double> reordered_;
};

}  // namespace

template <Weight W>
std::unique_ptr<Pass<W>> make_loads_pass(const Job<W>& job) {
  return std::make_unique<LoadsPass<W>>(job);
}

#define GPUSSSP_INSTANTIATE(W) template std::unique_ptr<Pass<W>> make_loads_pass(const Job<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
