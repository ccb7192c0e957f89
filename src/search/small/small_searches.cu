#include "search/small/small_searches.hpp"

#include "device/kernel/launching.cuh"
#include "device/runtime/download.hpp"
#include "search/small/small_search.cuh"
#include "support/instantiate.hpp"

namespace gpusssp::detail::gpu {

template <Weight W>
std::vector<Summary<W>> search_small(CsrView<W> graph, Vertex vertex_count,
                                     std::span<const Search> searches, Distance<W> cutoff,
                                     SmallTrees<W> trees, Arena& scratch, cudaStream_t stream) {
  std::vector<Vertex> sources;
  std::vector<std::uint64_t> first_sources{0};
  for (const Search& search : searches) {
    sources.insert(sources.end(), search.sources.begin(), search.sources.end());
    first_sources.push_back(sources.size());
  }
  Vertex* device_sources = nullptr;
  std::uint64_t* device_first_sources = nullptr;
  Summary<W>* summaries = scratch.carve([&](Carver& carver) {
    device_sources = carver.take<Vertex>(sources.size());
    device_first_sources = carver.take<std::uint64_t>(first_sources.size());
    return carver.take<Summary<W>>(searches.size());
  });
  copy_async(device_sources, sources.data(), sources.size(), stream);
  copy_async(device_first_sources, first_sources.data(), first_sources.size(), stream);
  launch_kernel(small_search_kernel<W>,
                {static_cast<unsigned>(searches.size()), small_search_threads}, stream,
                SmallSearchLaunch<W>{graph, vertex_count, cutoff, device_sources,
                                     device_first_sources, trees});
  for_each_on_device(searches.size(), stream, [=] __device__(std::size_t search) {
    const Distance<W>* distances = trees.distances + (search * small_search_vertices);
    Summary<W> summary;
    for (; summary.reached < small_search_vertices && distances[summary.reached] != unreached<W>;
         ++summary.reached) {
      summary.max_distance = larger(summary.max_distance, distances[summary.reached]);
      summary.checksum += distances[summary.reached];
    }
    summaries[search] = summary;
  });
  return download(summaries, searches.size(), stream);
}

#define GPUSSSP_INSTANTIATE(W)                                                               \
  template std::vector<Summary<W>> search_small(CsrView<W>, Vertex, std::span<const Search>, \
                                                Distance<W>, SmallTrees<W>, Arena&, cudaStream_t);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
