#include <algorithm>
#include <memory>
#include <vector>

#include "outputs/gpu_pass.cuh"
#include "outputs/shared_sum.cuh"
#include "outputs/totals/totals.hpp"

namespace gpusssp::detail::gpu {
namespace {

/// A tree's nodes go in turn to so many threads.
std::size_t threads_per_tree(const Forest& forest) {
  constexpr std::size_t nodes_per_thread = 128;
  constexpr std::size_t least_threads = 32;
  return std::max(forest.tree_size / nodes_per_thread, least_threads);
}

template <Weight D>
void find_extents(Forest forest, const D* distances, bool is_needed, Extent* extents,
                  cudaStream_t stream) {
  for_each_on_device(forest.tree_count, stream,
                     [=] __device__(std::size_t tree) { extents[tree] = Extent(); });
  const std::size_t threads = is_needed ? threads_per_tree(forest) : 0;
  for_each_on_device(forest.tree_count * threads, stream, [=] __device__(std::size_t thread) {
    const std::size_t tree = thread / threads;
    const D* const own = distances + (tree * forest.tree_size);
    Extent extent;
    for (std::size_t place = thread % threads; place < forest.tree_size; place += threads) {
      extent.add(own[place] == unreached<D> ? 0 : static_cast<double>(own[place]));
    }
    fetch_min(extents[tree].least, extent.least);
    fetch_max(extents[tree].most, extent.most);
  });
}

template <Weight D>
struct Summing {
  const double* values;
  const Total<D>* totals;
  std::size_t total_count;
  /// Per tree, and per total of each tree.
  Extent* extents;
  SharedSum* sums;
};

template <Weight D>
void add_up(Forest forest, const D* distances, Summing<D> summing, cudaStream_t stream) {
  const std::size_t threads = threads_per_tree(forest);
  const std::size_t sum_count = forest.tree_count * summing.total_count;
  fill_bytes_async(summing.sums, 0, sum_count, stream);
  for_each_on_device(sum_count * threads, stream, [=] __device__(std::size_t thread) {
    const std::size_t index = thread / threads;
    const std::size_t tree = index / summing.total_count;
    const Total<D> total = summing.totals[index % summing.total_count];
    const double damping = total.damping(summing.extents[tree]);
    const std::size_t first = tree * forest.tree_size;
    Fixed sum = 0;
    for (std::size_t node = first + (thread % threads); node < first + forest.tree_size;
         node += threads) {
      if (distances[node] <= total.reach) {
        sum += total.term(summing.values[total.first + forest.vertex_of(static_cast<Node>(node))],
                          distances[node], damping);
      }
    }
    summing.sums[index].add(sum);
  });
}

template <Weight W>
class TotalsPass final : public Pass<W> {
 public:
  explicit TotalsPass(const Job<W>& given)
      : Pass<W>(given),
        totals_(list_totals<D>(given.plan.query, given.plan.network.vertex_count)),
        values_(upload(given.plan.query.vertex_values, this->device)),
        device_totals_(upload<Total<D>>(totals_, this->device)) {}

  void lay_out(Carver& carver, const Forest& size) override {
    summing_ = {values_.get(), device_totals_.get(), totals_.size(),
                carver.take<Extent>(size.tree_count),
                carver.take<SharedSum>(size.tree_count * totals_.size())};
  }

  void run(const Forest& forest, const Distance<W>* distances) override {
    cudaStream_t stream = this->device.stream;
    find_extents(forest, distances, std::ranges::any_of(totals_, &Total<D>::needs_extent),
                 summing_.extents, stream);
    add_up(forest, distances, summing_, stream);
    extents_ = download(summing_.extents, forest.tree_count, stream);
    sums_ = download(summing_.sums, forest.tree_count * totals_.size(), stream);
    next_tree_ = 0;
  }

  void read(Answer<W>& answer) override {
    const std::size_t tree = next_tree_++;
    for (std::size_t index = 0; index < totals_.size(); ++index) {
      answer.totals.push_back(
          totals_[index].result(sums_[(tree * totals_.size()) + index].value(), extents_[tree]));
    }
    answer.total = answer.totals.front();
  }

 private:
  using D = Distance<W>;

  std::vector<Total<D>> totals_;
  DeviceArray<double> values_;
  DeviceArray<Total<D>> device_totals_;

  // For the current batch.
  Summing<D> summing_{};
  std::vector<Extent> extents_;
  std::vector<SharedSum> sums_;
  std::size_t next_tree_ = 0;
};

}  // namespace

template <Weight W>
std::unique_ptr<Pass<W>> make_totals_pass(const Job<W>& job) {
  return std::make_unique<TotalsPass<W>>(job);
}

#define GPUSSSP_INSTANTIATE(W) template std::unique_ptr<Pass<W>> make_totals_pass(const Job<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
