// Three ways to add up a column: along unpacked paths if those are few, over steps that each carry
// the sum of their halves, and down trees of arcs.

#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "device/kernel/team.cuh"
#include "outputs/gpu_pass.cuh"
#include "outputs/sums/column.cuh"
#include "outputs/sums/sums.hpp"
#include "outputs/unpacking.cuh"

namespace gpusssp::detail::gpu {
namespace {

/// Where one column's sums go.
struct Sums {
  double* first;
  std::size_t stride;
  /// Not zero if one of a row that is reached is not finite.
  std::uint32_t* is_suspect;

  __device__ void put(std::size_t row, bool is_reached, WideSum sum) const {
    first[row * stride] = is_reached ? sum.high : unreached<double>;
    if (!std::isfinite(sum.high)) {
      store_relaxed(*is_suspect, 1U);
    }
  }
};

/// A warp to each row.
void sum_unpacked(std::size_t rows, const std::uint64_t* offsets, const double* values, Sums sums,
                  cudaStream_t stream) {
  for_each_on_device(rows * warp_threads, stream, [=] __device__(std::size_t thread) {
    const std::size_t row = thread / warp_threads;
    WideSum sum{};
    for (std::uint64_t at = offsets[row] + lane_rank(); at < offsets[row + 1]; at += warp_threads) {
      sum = sum + WideSum{values[at], 0};
    }
    for (int other = 1; other < static_cast<int>(warp_threads); other *= 2) {
      sum = sum + WideSum{__shfl_xor_sync(all_lanes, sum.high, other),
                          __shfl_xor_sync(all_lanes, sum.low, other)};
    }
    if (lane_rank() == 0) {
      sums.put(row, offsets[row] < offsets[row + 1], sum);
    }
  });
}

void sum_steps(Steps steps, ArcOrderView order, ArcValues<double> column, WideSum* sums,
               cudaStream_t stream) {
  for (std::size_t level = 0; level + 1 < steps.level_begins.size(); ++level) {
    const Step begin = steps.level_begins[level];
    for_each_on_device(steps.level_begins[level + 1] - begin, stream, [=] __device__(Step index) {
      const Step step = begin + index;
      if (const Halves halves = steps.halves[step]; !halves.is_arc()) {
        sums[step] = sums[halves.first] + sums[halves.second];
      } else {
        sums[step] = {steps.slots[step] == no_arc ? 0 : column.at(order, steps.slots[step]), 0};
      }
    });
  }
}

void sum_along_steps(Forest forest, const WideSum* step_sums, Sums sums, cudaStream_t stream) {
  for_each_on_device(forest.row_count, stream, [=] __device__(std::size_t row) {
    WideSum sum{};
    for (Node node = forest.rows[row]; node != no_node && forest.parent_of(node) != no_node;
         node = forest.parent_of(node)) {
      sum = sum + step_sums[forest.entering_steps[node]];
    }
    sums.put(row, forest.rows[row] != no_node, sum);
  });
}

/// The sum over the arcs between a node and one of its ancestors; `no_node` beyond the root.
struct alignas(32) Stretch {
  WideSum sum;
  Node ancestor;
};

constexpr int stretches_per_jump = 4;

/// A few rows best walk to their roots arc by arc, while many would repeat each other's steps.
/// Each pass of pointer jumping shortens all walks fourfold, for about five steps a node. The depth
/// is a guess, that of a road network; it bears on the time alone.
int plan_jumps(const Forest& forest) {
  double steps = static_cast<double>(forest.row_count) * 2 * std::sqrt(forest.tree_size);
  int jumps = 0;
  while (steps > (stretches_per_jump + 1.0) * static_cast<double>(forest.size())) {
    steps /= stretches_per_jump;
    ++jumps;
  }
  return jumps;
}

/// Joins up to `limit` stretches, from `node` towards its root.
__device__ Stretch follow(const Stretch* stretches, Node node, Node limit) {
  Stretch whole{{}, node};
  for (Node taken = 0; taken < limit && whole.ancestor != no_node; ++taken) {
    const Stretch next = stretches[whole.ancestor];
    whole = {whole.sum + next.sum, next.ancestor};
  }
  return whole;
}

/// An element for each node; `spare` only if there are jumps.
struct TreeScratch {
  double* values;
  Stretch* stretches;
  Stretch* spare;
};

void sum_along_arcs(Forest forest, TreeScratch scratch, Sums sums, cudaStream_t stream) {
  for_each_on_device(forest.size(), stream, [=] __device__(Node node) {
    scratch.stretches[node] = {{scratch.values[node], 0}, forest.parent_of(node)};
  });
  for (int jumps = plan_jumps(forest); jumps > 0; --jumps) {
    for_each_on_device(forest.size(), stream, [=] __device__(Node node) {
      scratch.spare[node] = follow(scratch.stretches, node, stretches_per_jump);
    });
    std::swap(scratch.stretches, scratch.spare);
  }
  for_each_on_device(forest.row_count, stream, [=] __device__(std::size_t row) {
    const Node node = forest.rows[row];
    sums.put(row, node != no_node, follow(scratch.stretches, node, forest.tree_size).sum);
  });
}

template <Weight W>
class SumsPass final : public Pass<W> {
 public:
  explicit SumsPass(const Job<W>& given)
      : Pass<W>(given),
        path_memory_(given.memory.arenas.lend()),
        step_memory_(given.memory.arenas.lend()) {
    for (const Numbers& column : given.plan.query.sums) {
      columns_.emplace_back(column, given.order, given.memory.arenas.lend(), this->device.stream);
    }
  }

  void lay_out(Carver& carver, const Forest& size) override {
    const std::size_t nodes = size.has_steps() ? 0 : size.size();
    scratch_ = {carver.take<double>(nodes), carver.take<Stretch>(nodes),
                carver.take<Stretch>(plan_jumps(size) > 0 ? nodes : 0)};
    offsets_ = carver.take<std::uint64_t>(may_unpack(size) ? size.row_count + 1 : 0);
    suspects_ = carver.take<std::uint32_t>(columns_.size());
    column_.lay_out(carver, true, size.row_count * columns_.size());
  }

  void run(const Forest& forest, const Distance<W>* /*distances*/) override {
    cudaStream_t stream = this->device.stream;
    sums_ = column_.fill(forest.row_count * columns_.size(), this->job.resources);
    fill_bytes_async(suspects_, 0, columns_.size(), stream);
    if (!may_unpack(forest) || !run_unpacked(forest)) {
      forest.has_steps() ? run_on_steps(forest) : run_on_arcs(forest);
    }
    const std::vector suspects = download(suspects_, columns_.size(), stream);
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      if (suspects[index] != 0) {
        require_finite(this->plan.query.sums[index], this->plan.network, true);
      }
    }
  }

  void read(Answer<W>& answer) override {
    column_.append_to(answer.sums, answer.row_count * columns_.size());
  }

 private:
  [[nodiscard]] Sums sums_of(std::size_t index) const {
    return {sums_ + index, columns_.size(), suspects_ + index};
  }

  [[nodiscard]] bool may_unpack(const Forest& forest) const {
    constexpr std::size_t short_path = 8;
    return this->plan.has_targets() &&
           columns_.front().is_sooner_fetched(short_path * forest.row_count);
  }

  /// Says whether the paths were few enough.
  [[nodiscard]] bool run_unpacked(const Forest& forest) {
    cudaStream_t stream = this->device.stream;
    const std::uint64_t count =
        read_back(measure_paths(forest, offsets_, this->job.memory.prefix_sums, stream), stream);
    if (!columns_.front().is_sooner_fetched(count)) {
      return false;
    }
    const auto [slots, values] = path_memory_.carve([&](Carver& carver) {
      return std::pair{carver.take<ArcIndex>(count), carver.take<double>(count)};
    });
    unpack_paths(forest, {offsets_, nullptr, slots}, count, stream);
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      columns_[index].read(slots, count, values);
      sum_unpacked(forest.row_count, offsets_, values, sums_of(index), stream);
    }
    return true;
  }

  void run_on_steps(const Forest& forest) {
    const Steps& steps = forest.steps;
    const bool are_new = std::exchange(summed_serial_, steps.serial) != steps.serial;
    const Rows<WideSum> step_sums{step_memory_.hold<WideSum>(columns_.size() * steps.count()),
                                  steps.count()};
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      if (are_new) {
        sum_steps(steps, this->job.order, columns_[index].whole(), step_sums[index],
                  this->device.stream);
      }
      sum_along_steps(forest, step_sums[index], sums_of(index), this->device.stream);
    }
  }

  void run_on_arcs(const Forest& forest) {
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      columns_[index].read(forest.entering_arcs, forest.size(), scratch_.values);
      sum_along_arcs(forest, scratch_, sums_of(index), this->device.stream);
    }
  }

  std::vector<Column> columns_;
  Arena& path_memory_;
  Arena& step_memory_;
  /// Of the steps whose sums that holds.
  std::uint64_t summed_serial_ = 0;

  // For the current forest.
  TreeScratch scratch_{};
  std::uint64_t* offsets_ = nullptr;
  std::uint32_t* suspects_ = nullptr;
  DeviceColumn<double> column_;
  double* sums_ = nullptr;
};

}  // namespace

template <Weight W>
std::unique_ptr<Pass<W>> make_sums_pass(const Job<W>& job) {
  return std::make_unique<SumsPass<W>>(job);
}

#define GPUSSSP_INSTANTIATE(W) template std::unique_ptr<Pass<W>> make_sums_pass(const Job<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
