// One kernel marks the tight arcs of a whole batch, and then a block walks each search.

#include <algorithm>
#include <bit>
#include <memory>
#include <vector>

#include "device/kernel/team.cuh"
#include "outputs/betweenness/betweenness.hpp"
#include "outputs/betweenness/ledger.hpp"
#include "outputs/gpu_pass.cuh"

namespace gpusssp::detail::gpu {
namespace {

using brandes::Scratch;
using brandes::Study;

/// Narrow blocks wait least at their barriers, so they are only as wide as it takes to fill the
/// GPU.
constexpr unsigned narrowest_walk = 64;
constexpr unsigned widest_walk = 1024;
constexpr unsigned searches_per_marker = 4;

/// A walk's team.
class Block {
 public:
  /// In shared memory.
  __device__ explicit Block(std::uint32_t& length) : length_(length) {}

  template <class Work>
  __device__ static void share(std::uint32_t begin, std::uint32_t end, const Work& work) {
    for (std::uint32_t index = begin + threadIdx.x; index < end; index += blockDim.x) {
      work(index);
    }
  }

  __device__ std::uint32_t append(std::uint32_t count) { return fetch_add(length_, count); }

  [[nodiscard]] __device__ std::uint32_t publish() const {
    wait();
    const std::uint32_t length = length_;
    wait();  // All have read the length, before it grows again.
    return length;
  }

  __device__ static void wait() { __syncthreads(); }

  /// The last walk ended at a barrier, so nobody reads the length now.
  __device__ void restart() {
    if (threadIdx.x == 0) {
      length_ = 0;
    }
    wait();  // Publishes the empty queue.
  }

  template <class T>
  __device__ static T add(T& word, std::type_identity_t<T> amount) {
    return fetch_add(word, amount);
  }
  __device__ static std::uint32_t lower(std::uint32_t& word, std::uint32_t bound) {
    return fetch_min(word, bound);
  }

 private:
  std::uint32_t& length_;
};

/// The arrays of all its searches lie end to end, from those of the first on, and so do the
/// blocks'.
template <Weight D>
struct Walks {
  Study<D> study;
  std::size_t count;
  Vertex* sources;
  brandes::Reach<D> first;
  Scratch first_scratch;

  /// Without `IsSparse`, the compiler knows that places are vertices.
  template <bool IsSparse>
  [[nodiscard]] __device__ brandes::Reach<D> reach(std::size_t search) const {
    const std::size_t at = search * first.size;
    return {sources[search],
            first.size,
            IsSparse ? first.vertices + at : nullptr,
            first.distances + at,
            first.ranks == nullptr ? nullptr : first.ranks + at,
            first.marks + at,
            first.awaited + at};
  }

  [[nodiscard]] __device__ Scratch scratch() const {
    const std::size_t at = blockIdx.x * (std::size_t{first.size} + 1);
    return {first_scratch.entries + at, first_scratch.values + at, first_scratch.level_ends + at,
            first_scratch.at_ties + at};
  }
};

template <Weight D, bool IsSparse, bool Ranks>
__global__ void __launch_bounds__(widest_walk) walk_kernel(const __grid_constant__ Walks<D> walks) {
  __shared__ std::uint32_t length;
  Block block(length);
  const Scratch scratch = walks.scratch();
  for (std::size_t search = blockIdx.x; search < walks.count; search += gridDim.x) {
    const brandes::Reach<D> reach = walks.template reach<IsSparse>(search);
    brandes::Walk<D, Block> walk(walks.study, reach, scratch, block);
    if constexpr (Ranks) {
      walk.rank();
    } else {
      walk.run();
    }
  }
}

/// A thread for each place of `Count` searches. The last band repeats its last search.
template <Weight D, bool IsSparse, unsigned Count>
__global__ void mark_kernel(const __grid_constant__ Walks<D> walks, std::uint32_t* has_idle) {
  const std::size_t place = (std::size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (place >= walks.first.size) {
    return;
  }
  for (std::size_t band = blockIdx.y * Count; band < walks.count; band += gridDim.y * Count) {
    brandes::Reach<D> reaches[Count];
    for (unsigned i = 0; i < Count; ++i) {
      reaches[i] = walks.template reach<IsSparse>(smaller(band + i, walks.count - 1));
    }
    const auto reach_of = [&](unsigned i) -> const brandes::Reach<D>& { return reaches[i]; };
    if (brandes::mark<Count>(walks.study.rules, reach_of, static_cast<brandes::Place>(place))) {
      store_relaxed(*has_idle, 1U);
    }
  }
}

template <Weight W>
brandes::PathGraph<Distance<W>> fetch_path_graph(const Job<W>& job) {
  const ArcsView<W> arcs = job.arcs->view();
  cudaStream_t stream = job.resources.stream();
  const std::vector offsets = download(arcs.offsets, std::size_t{arcs.vertex_count} + 1, stream);
  const std::vector heads = download(arcs.heads, arcs.arc_count, stream);
  const std::vector weights = download<W>(arcs.weights, arcs.arc_count, stream);
  ArcOrderView order = arcs.order;
  const std::vector sides =
      download(order.sides, order.sides == nullptr ? 0 : arcs.arc_count, stream);
  order.sides = sides.empty() ? nullptr : sides.data();
  return {CsrArrays<W>{offsets, heads, weights},
          download<std::uint8_t>(arcs.closures, arcs.arc_count, stream), order, job.reverse,
          job.zones};
}

template <Weight W>
class BetweennessPass final : public Pass<W> {
 public:
  explicit BetweennessPass(const Job<W>& given)
      : Pass<W>(given),
        ledger_(given.plan, fetch_path_graph(given)),
        words_(this->device.allocator->template allocate<std::uint64_t>(ledger_.word_count())) {
    fill_bytes_async(words_.get(), 0, ledger_.word_count(), this->device.stream);
    const auto place = [&]<class T>(std::span<const T> array) {
      arrays_.push_back(upload(std::as_bytes(array), this->device));
      return reinterpret_cast<const T*>(arrays_.back().get());
    };
    walks_.study = ledger_.study(place, words_.get());
  }

  void lay_out(Carver& carver, const Forest& size) override {
    const auto searches = static_cast<unsigned>(size.tree_count);
    threads_ =
        std::clamp(std::bit_floor(resident_threads_ / searches), narrowest_walk, widest_walk);
    blocks_ = std::min(searches, resident_threads_ / threads_);
    const std::size_t entries = blocks_ * (std::size_t{size.tree_size} + 1);
    walks_.sources = carver.take<Vertex>(size.tree_count);
    walks_.first.marks = carver.take<brandes::Marks>(size.size());
    walks_.first.awaited = carver.take<std::uint32_t>(size.size());
    ranks_ = carver.take<std::uint32_t>(size.size());
    has_idle_ = carver.take<std::uint32_t>(1);
    walks_.first_scratch = {carver.take<Scratch::Entry>(entries), carver.take<double>(entries),
                            carver.take<std::uint32_t>(entries), carver.take<double>(entries)};
  }

  void run(const Forest& forest, const Distance<W>* distances) override {
    sources_.clear();
    for (const Search& search : std::span(forest.searches, forest.tree_count)) {
      sources_.push_back(search.sources.front());
    }
    copy_async(walks_.sources, sources_.data(), sources_.size(), this->device.stream);
    walks_.count = forest.tree_count;
    walks_.first.size = forest.tree_size;
    walks_.first.vertices = forest.vertices;
    walks_.first.distances = distances;
    if (forest.vertices == nullptr) {
      walk<false, searches_per_marker>(forest);
    } else {
      walk<true, 1>(forest);
    }
  }

  void read(Answer<W>& answer) override { reached_ += answer.summary.reached; }

  void conclude(Conclusion<W>& conclusion) override {
    ledger_.conclude(download(words_.get(), ledger_.word_count(), this->device.stream), reached_,
                     conclusion);
  }

 private:
  using D = Distance<W>;

  template <bool IsSparse, unsigned Count>
  void walk(const Forest& forest) {
    constexpr unsigned mark_threads = 256;
    constexpr std::size_t most_bands = 65535;
    cudaStream_t stream = this->device.stream;
    const dim3 markers(
        ((forest.tree_size - 1) / mark_threads) + 1,
        static_cast<unsigned>(std::min((walks_.count + Count - 1) / Count, most_bands)));
    const auto mark = [&] {
      launch_kernel(mark_kernel<D, IsSparse, Count>, {markers, mark_threads}, stream, walks_,
                    has_idle_);
    };
    walks_.first.ranks = nullptr;
    if (!needs_ranks_) {
      fill_bytes_async(has_idle_, 0, 1, stream);
      mark();
      needs_ranks_ = read_back(has_idle_, stream) != 0;
    }
    if (needs_ranks_) {
      walks_.first.ranks = ranks_;
      fill_bytes_async(ranks_, 0xFF, forest.size(), stream);
      launch_kernel(walk_kernel<D, IsSparse, true>, {blocks_, threads_}, stream, walks_);
      mark();
    }
    launch_kernel(walk_kernel<D, IsSparse, false>, {blocks_, threads_}, stream, walks_);
  }

  brandes::Ledger<W> ledger_;
  DeviceArray<std::uint64_t> words_;
  std::vector<DeviceArray<std::byte>> arrays_;
  unsigned resident_threads_ =
      widest_walk * resident_blocks(walk_kernel<D, false, false>, widest_walk);
  /// Some batch has had an idle arc, and so the others probably do.
  bool needs_ranks_ = false;
  std::uint64_t reached_ = 0;

  // For the current batch.
  Walks<D> walks_{};
  unsigned blocks_ = 0;
  unsigned threads_ = 0;
  std::uint32_t* ranks_ = nullptr;
  std::uint32_t* has_idle_ = nullptr;
  std::vector<Vertex> sources_;
};

}  // namespace

template <Weight W>
std::unique_ptr<Pass<W>> make_betweenness_pass(const Job<W>& job) {
  return std::make_unique<BetweennessPass<W>>(job);
}

#define GPUSSSP_INSTANTIATE(W) \
  template std::unique_ptr<Pass<W>> make_betweenness_pass(const Job<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
