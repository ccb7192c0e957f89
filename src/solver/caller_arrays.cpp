#include "solver/caller_arrays.hpp"

#include <span>
#include <string_view>

#include <gpusssp/error.hpp>

#include "graph/checks.hpp"
#include "search/availability.hpp"
#include "support/instantiate.hpp"
#include "support/text.hpp"

namespace gpusssp::detail {
namespace {

/// A kernel that read a stray pointer would end all CUDA work in the caller's process.
template <class T>
void check_on_device(std::span<const T> array, std::string_view name, int device) {
  if (array.empty()) {
    return;
  }
  if (array.data() == nullptr || !gpu::is_readable_on(device, array.data()) ||
      !gpu::is_readable_on(device, &array.back())) {
    throw InputError(concat("the ", name, " are not in the memory of GPU ", device));
  }
}

template <class T>
void check_rows(std::span<T> array, std::string_view name, std::size_t rows, Vertex row_length) {
  if (array.empty()) {
    return;
  }
  if (array.data() == nullptr) {
    throw InputError(concat("the array for the ", name, " is null"));
  }
  if (array.size() != rows * row_length) {
    throw InputError(concat("the array for the ", name, " has ", array.size(),
                            " elements, but needs ", rows, " x ", row_length));
  }
}

}  // namespace

template <Weight W>
void check_device_graph(const DeviceGraphView<W>& graph, int device) {
  check_vertex_count(graph.offsets.empty() ? 0 : graph.offsets.size() - 1);
  if (graph.heads.size() != graph.weights.size()) {
    throw InputError(
        concat("there are ", graph.heads.size(), " heads but ", graph.weights.size(), " weights"));
  }
  if (const auto obstacle = why_gpu_unusable(device)) {
    throw DeviceError(*obstacle);
  }
  check_on_device(graph.offsets, "offsets", device);
  check_on_device(graph.heads, "heads", device);
  check_on_device(graph.weights, "weights", device);
}

template <Weight W>
void check_tree_arrays(const TreeArrays<W>& arrays, std::size_t searches, Vertex vertex_count) {
  check_rows(arrays.distances, "distances", searches, vertex_count);
  check_rows(arrays.predecessors, "predecessors", searches, vertex_count);
  check_rows(arrays.nearest_sources, "nearest sources", searches, vertex_count);
  check_rows(arrays.directions, "directions", searches, vertex_count);
}

#define GPUSSSP_INSTANTIATE(W)                                      \
  template void check_device_graph(const DeviceGraphView<W>&, int); \
  template void check_tree_arrays(const TreeArrays<W>&, std::size_t, Vertex);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail
