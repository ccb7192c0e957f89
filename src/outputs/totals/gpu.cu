#include <memory>
#include <vector>

#include "outputs/gpu_pass.cuh"
#include "outputs/shared_sum.cuh"
#include "outputs/totals/totals.hpp"

namespace gpusssp::detail::gpu {
namespace {

template <Weight D>
void total_values(Forest forest, const D* distances, const double* values, double scale,
                  SharedSum* totals, cudaStream_t stream) {
  constexpr std::size_t nodes_per_thread = 128;
  const std::size_t threads_per_tree = (forest.tree_size / nodes_per_thread) + 1;
  fill_bytes_async(totals, 0, forest.tree_count, stream);
  for_each_on_device(
      forest.tree_count * threads_per_tree, stream, [=] __device__(std::size_t thread) {
        const std::size_t tree = thread / threads_per_tree;
        const std::size_t first = tree * forest.tree_size;
        Fixed total = 0;
        for (std::size_t node = first + (thread % threads_per_tree);
             node < first + forest.tree_size; node += threads_per_tree) {
          if (distances[node] != unreached<D>) {
            total += static_cast<Fixed>(values[forest.vertex_of(static_cast<Node>(node))] * scale);
          }
        }
        totals[tree].add(total);
      });
}

template <Weight W>
class TotalsPass final : public Pass<W> {
 public:
  explicit TotalsPass(const Job<W>& given)
      : Pass<W>(given),
        values_(upload(given.plan.query.vertex_values, this->device)),
        scale_(fixed_point_scale(given.plan.query.vertex_values)) {}

  void lay_out(Carver& carver, const Forest& size) override {
    device_totals_ = carver.take<SharedSum>(size.tree_count);
  }

  void run(const Forest& forest, const Distance<W>* distances) override {
    total_values(forest, distances, values_.get(), scale_, device_totals_, this->device.stream);
    totals_ = download(device_totals_, forest.tree_count, this->device.stream);
    next_tree_ = 0;
  }

  void read(Answer<W>& answer) override {
    answer.total = from_fixed_point(totals_[next_tree_++].value(), scale_);
  }

 private:
  DeviceArray<double> values_;
  double scale_;
  SharedSum* device_totals_ = nullptr;
  std::vector<SharedSum> totals_;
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
