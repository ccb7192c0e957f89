#include <gpusssp/results.hpp>

#include <gpusssp/error.hpp>

#include "io/bytes/output_file.hpp"
#include "io/results/result_formats.hpp"
#include "support/instantiate.hpp"
#include "support/text.hpp"

namespace gpusssp {

using detail::concat;

ResultFormat result_format(const std::filesystem::path& path) {
  const std::string extension = detail::lower_case(path.extension().string());
  if (extension == ".csv" || (extension.empty() && detail::io::descriptor_named(path))) {
    return ResultFormat::csv;
  }
  if (extension == ".npy") {
    return ResultFormat::npy;
  }
  if (extension == ".chk") {
    return ResultFormat::chk;
  }
  throw InputError(concat("cannot tell a format from the name ", path.string(),
                          "; use .csv, .npy or .chk, or - for CSV on standard output"));
}

template <Weight W>
std::unique_ptr<ResultWriter<W>> ResultWriter<W>::open(const std::filesystem::path& path,
                                                       const Graph<W>& graph,
                                                       const ResultLayout& layout) {
  switch (result_format(path)) {
    case ResultFormat::npy:
      return detail::io::open_npy(path, graph, layout);
    case ResultFormat::chk:
      return detail::io::open_chk(path, graph, layout);
    default:
      return detail::io::open_csv(path, graph, layout);
  }
}

template <Weight W>
void ResultWriter<W>::add(const Tree<W>& tree) {
  const auto lacks = [&](bool is_needed, const auto& array) {
    return is_needed && array.size() != ids_.vertex_count();
  };
  if (layout_.content != ResultLayout::Content::trees || tree.sources.empty() ||
      lacks(needs_distances(), tree.distances) || lacks(layout_.predecessors, tree.predecessors) ||
      lacks(layout_.nearest_sources, tree.nearest_sources)) {
    throw InputError("the tree does not match the layout of the results");
  }
  write_tree(tree);
  ++added_;
}

template <Weight W>
void ResultWriter<W>::add(VertexPair pair, Distance<W> distance) {
  if (layout_.content != ResultLayout::Content::pairs) {
    throw InputError("a pair does not match the layout of the results");
  }
  write_pair(pair, distance);
  ++added_;
}

template <Weight W>
void ResultWriter<W>::commit() {
  if (added_ != layout_.count) {
    throw InputError(
        concat("the layout promises ", layout_.count, " results, but there are ", added_));
  }
  if (layout_.stop.stop_requested()) {
    throw Interrupted();
  }
  commit_files();
}

#define GPUSSSP_INSTANTIATE(W) template class ResultWriter<W>;
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
