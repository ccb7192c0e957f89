#include "search/hierarchy/build/link_graph.hpp"

#include <algorithm>
#include <bit>

#include <thrust/iterator/permutation_iterator.h>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

#include <gpusssp/collective/merge_path.cuh>

#include "device/kernel/launching.cuh"

namespace gpusssp::detail::gpu {
namespace {

constexpr const char* action = "building the hierarchy";

/// The stage on its way through the sort, whose passes go back and forth between two arrays.
struct Sorting {
  cub::DoubleBuffer<std::uint64_t> ends;
  cub::DoubleBuffer<LinkIndex> places;
  int count;
  int bits;

  void sort(void* scratch, std::size_t& bytes, cudaStream_t stream) {
    check(cub::DeviceRadixSort::SortPairs(scratch, bytes, ends, places, count, 0, bits, stream),
          action);
  }

  /// Leaves the distinct ends in the array that the sorted ones are not in.
  template <class Work>
  void merge(void* scratch, std::size_t& bytes, const Work& work, cudaStream_t stream) {
    check(cub::DeviceReduce::ReduceByKey(
              scratch, bytes, ends.Current(), ends.Alternate(),
              thrust::make_permutation_iterator(work.stage.links, places.Current()),
              work.merged_links, work.merged_count, Shorter{}, count, stream),
          action);
  }
};

/// The merged links, before any is dropped. Only the device knows how many there are.
template <class Key>
struct Merged {
  LinkRows<Key> rows;
  const std::uint64_t* ends;
  const LinkIndex* count;
  int vertex_bits;

  [[nodiscard]] __device__ Vertex tail(std::size_t link) const {
    return static_cast<Vertex>(ends[link] >> vertex_bits);
  }
};

template <class Key>
void index_rows(const Merged<Key>& merged, GraphSize staged, cudaStream_t stream) {
  const auto index = [=] __device__(std::size_t i) {
    if (i < *merged.count) {
      merged.rows.heads[i] = merged.ends[i] & ((std::uint64_t{1} << merged.vertex_bits) - 1);
    }
    if (i <= staged.vertices) {
      merged.rows.offsets[i] = collective::partition_point(
          0, *merged.count, [&](LinkIndex link) { return merged.tail(link) < i; });
    }
  };
  for_each_on_device(std::max(staged.arcs, staged.vertices + 1), stream, index);
}

/// Both rows of a link come to the same result, since they read the same graph.
template <class Key>
void prune(const Merged<Key>& merged, std::size_t most, Link<Key>* pruned, std::uint64_t* kept,
           cudaStream_t stream) {
  for_each_on_device(most, stream, [=] __device__(std::size_t i) {
    Link<Key> link;
    if (i < *merged.count) {
      link = drop_beaten(merged.rows, merged.tail(i), merged.rows.heads[i], merged.rows.links[i]);
      pruned[i] = link;
    }
    kept[i] = link.exists() ? 1 : 0;
  });
}

template <class Key>
void compact(const Merged<Key>& merged, GraphSize staged, const Link<Key>* pruned,
             const std::uint64_t* places, const LinkArrays<Key>& to, cudaStream_t stream) {
  const auto move = [=] __device__(std::size_t i) {
    if (i < staged.arcs && places[i + 1] > places[i]) {
      to.tails[places[i]] = merged.tail(i);
      to.rows.heads[places[i]] = merged.rows.heads[i];
      to.rows.links[places[i]] = pruned[i];
    }
    if (i <= staged.vertices) {
      to.rows.offsets[i] = static_cast<LinkIndex>(places[merged.rows.offsets[i]]);
    }
  };
  for_each_on_device(std::max(staged.arcs, staged.vertices + 1), stream, move);
}

template <class Key>
LinkArrays<Key> carve_links(Carver& carver, GraphSize size) {
  return {.rows = {carver.take<LinkIndex>(size.vertices + 1), carver.take<Vertex>(size.arcs),
                   carver.take<Link<Key>>(size.arcs)},
          .tails = carver.take<Vertex>(size.arcs),
          .masks = carver.take<PairMask>(size.arcs),
          .counts = carver.take<std::uint64_t>(size.arcs + 1)};
}

}  // namespace

void load_link_graph_code(cudaStream_t stream) {
  for_each_on_device(1, stream, [] __device__(std::size_t) {});
}

template <class Key>
std::uint64_t* LinkGraph<Key>::borrow_counts(std::size_t count) {
  return memory_.hold<std::uint64_t>(count);
}

template <class Key>
Stage<Key> LinkGraph<Key>::open_stage(GraphSize staged) {
  staged_ = staged;
  const auto vertex_bits = static_cast<int>(std::bit_width(staged.vertices | 1));
  Sorting sorting{{}, {}, static_cast<int>(staged.arcs), 2 * vertex_bits};
  std::size_t sort_bytes = 0;
  std::size_t merge_bytes = 0;
  sorting.sort(nullptr, sort_bytes, stream_);
  sorting.merge(nullptr, merge_bytes, Workspace{}, stream_);
  const std::size_t scratch_bytes = std::max(sort_bytes, merge_bytes);

  const std::size_t links = staged.arcs + 1;
  work_ = workspace_.carve([&](Carver& carver) {
    return Workspace{.stage = {carver.take<std::uint64_t>(links), carver.take<LinkIndex>(links),
                               carver.take<Link<Key>>(links), vertex_bits},
                     .other_ends = carver.take<std::uint64_t>(links),
                     .other_places = carver.take<LinkIndex>(links),
                     .merged_links = carver.take<Link<Key>>(links),
                     .merged_offsets = carver.take<LinkIndex>(staged.vertices + 1),
                     .merged_count = carver.take<LinkIndex>(1),
                     .scratch = carver.take<std::byte>(scratch_bytes),
                     .scratch_bytes = scratch_bytes};
  });
  return work_.stage;
}

template <class Key>
void LinkGraph<Key>::adopt_stage() {
  Sorting sorting{{work_.stage.ends, work_.other_ends},
                  {work_.stage.places, work_.other_places},
                  static_cast<int>(staged_.arcs),
                  2 * work_.stage.vertex_bits};
  if (staged_.arcs > 0) {
    sorting.sort(work_.scratch, work_.scratch_bytes, stream_);
    sorting.merge(work_.scratch, work_.scratch_bytes, work_, stream_);
  } else {
    fill_bytes_async(work_.merged_count, 0, 1, stream_);
  }

  // What the sort and the merge have read is free for other uses.
  const Merged<Key> merged{{work_.merged_offsets, work_.other_places, work_.merged_links},
                           sorting.ends.Alternate(),
                           work_.merged_count,
                           work_.stage.vertex_bits};
  Link<Key>* pruned = work_.stage.links;
  std::uint64_t* places = sorting.ends.Current();
  index_rows(merged, staged_, stream_);
  prune(merged, staged_.arcs, pruned, places, stream_);
  size_ = {staged_.vertices, read_back(prefix_sums_(places, staged_.arcs), stream_)};
  arrays_ = memory_.carve([&](Carver& carver) { return carve_links<Key>(carver, size_); });
  compact(merged, staged_, pruned, places, arrays_, stream_);
}

template class LinkGraph<std::uint32_t>;
template class LinkGraph<std::uint64_t>;
template class LinkGraph<double>;

}  // namespace gpusssp::detail::gpu
