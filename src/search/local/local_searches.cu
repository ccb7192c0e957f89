#include "search/local/local_searches.hpp"

#include <algorithm>

#include <gpusssp/error.hpp>

#include "device/kernel/launching.cuh"
#include "device/runtime/download.hpp"
#include "search/local/local_search.cuh"
#include "search/local/local_tree.cuh"
#include "support/instantiate.hpp"

namespace gpusssp::detail::gpu {

template <Weight W>
std::vector<LocalReport<W>> LocalSearches<W>::search(const GraphView<W>& graph, Twins twins,
                                                     std::span<const Search> searches,
                                                     const Request<W>& request,
                                                     std::uint32_t capacity) {
  using Launch = LocalLaunch<W>;
  constexpr std::size_t usual_bytes = std::size_t{416} << 20;
  const std::size_t slots = std::size_t{2} * capacity;
  const std::size_t words = Launch::list_count * std::size_t{capacity + local_threads};
  const std::size_t bytes_each = (slots * sizeof(typename Launch::Entry)) + (4 * words);
  std::size_t count = std::clamp<std::size_t>(usual_bytes / bytes_each, 1, searches.size());
  if (count * bytes_each > memory_.bytes()) {
    count = std::min(count, (device_.allocator->free_bytes() + memory_.bytes()) / 3 / bytes_each);
  }
  if (count == 0) {
    return {};
  }
  searches = searches.first(count);

  std::vector<Vertex> sources;
  std::vector<std::size_t> first_sources{0};
  for (const Search& search : searches) {
    sources.insert(sources.end(), search.sources.begin(), search.sources.end());
    first_sources.push_back(sources.size());
  }
  launch_ = {graph.out, twins, graph.profile.typical_weight,
             FullMetric<W>::to_key(request.cutoff.value_or(unreached<W>)), capacity};
  try {
    launch_.targets = TargetRows::upload(searches, target_memory_, device_.stream);
    launch_.reports = memory_.carve([&](Carver& carver) {
      launch_.entries = {carver.take<typename Launch::Entry>(count * slots), slots};
      launch_.lists = {carver.take<std::uint32_t>(count * words), words};
      launch_.sources = carver.take<Vertex>(sources.size());
      launch_.starts = carver.take<Distance<W>>(sources.size());
      launch_.first_sources = carver.take<std::size_t>(count + 1);
      return carver.take<LocalReport<W>>(count);
    });
  } catch (const OutOfDeviceMemory&) {
    return {};
  }
  copy_async(launch_.sources, sources.data(), sources.size(), device_.stream);
  copy_async(launch_.first_sources, first_sources.data(), count + 1, device_.stream);
  if (request.starting_costs.empty()) {
    fill_bytes_async(launch_.starts, 0, sources.size(), device_.stream);
  } else {
    copy_async(launch_.starts, request.starting_costs.data(), sources.size(), device_.stream);
  }
  launch_kernel(local_search_kernel<W>, {static_cast<unsigned>(count), local_threads},
                device_.stream, launch_);
  return download(launch_.reports, count, device_.stream);
}

template <Weight W>
void LocalSearches<W>::plant(const Forest& forest, Distance<W>* distances) const {
  launch_kernel(local_tree_kernel<W>, {static_cast<unsigned>(forest.tree_count), local_threads},
                device_.stream, launch_, forest, distances);
}

#define GPUSSSP_INSTANTIATE(W) template class LocalSearches<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
