#include <gpusssp/write.hpp>

#include <algorithm>
#include <cmath>
#include <variant>

#include "graph/build.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/generated_galois.hpp"
#include "support/instantiate.hpp"

namespace gpusssp {
namespace {

namespace io = detail::io;
using detail::concat;
using detail::message;

std::string extension_of(const std::filesystem::path& path) {
  return detail::lower_case(path.extension().string());
}

Format format_by_extension(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".gr") {
    return Format::galois;
  }
  if (extension == ".dimacs") {
    return Format::dimacs;
  }
  if (extension == ".mtx") {
    return Format::mtx;
  }
  if (extension == ".txt" || io::is_edge_list_extension(extension)) {
    return Format::edges;
  }
  throw InputError(message("cannot tell a format from the name ", path.string(),
                           "; use .gr, .dimacs, .mtx, .csv or .tsv, or name one with ",
                           Option::output_format));
}

template <Weight W>
std::uint64_t count_isolated(const Graph<W>& graph) {
  std::vector<bool> isolated(graph.vertex_count(), true);
  detail::for_each_arc(graph,
                       [&](const Arc<W>& arc) { isolated[arc.tail] = isolated[arc.head] = false; });
  return std::count(isolated.begin(), isolated.end(), true);
}

template <Weight W>
std::vector<std::string> lost_weight_type(Format format, Wording wording) {
  std::vector<std::string> notices;
  if (std::is_same_v<W, float> || (std::is_same_v<W, double> && format == Format::galois)) {
    const std::string type(name_of(weight_type_of<W>));
    notices.push_back(message("the file cannot say that its weights are ", type, "; read it with ",
                              Remedy{Option::weight_type, type})
                          .text(wording));
  }
  return notices;
}

/// What a plain read of the file would not bring back.
template <Weight W>
std::vector<std::string> losses(const Graph<W>& graph, Format format, Wording wording) {
  std::vector notices = lost_weight_type<W>(format, wording);
  if (const std::uint64_t isolated = format == Format::edges ? count_isolated(graph) : 0) {
    notices.push_back(concat("an edge list cannot hold isolated vertices; left out: ", isolated));
  }
  return notices;
}

}  // namespace

bool is_standard_output(const std::filesystem::path& path) {
  return io::descriptor_named(path) == STDOUT_FILENO;
}

Format output_format(const std::filesystem::path& path, const WriteOptions& options) {
  const Format format = options.format ? *options.format : format_by_extension(path);
  if (format == Format::pace || format == Format::metis || format == Format::tntp) {
    throw InputError(concat(name_of(format), " can be read but not written"));
  }
  return format;
}

std::vector<std::string> write_graph(const std::filesystem::path& path, const AnyGraph& graph,
                                     const WriteOptions& options) {
  const Format format = output_format(path, options);
  std::vector notices =
      std::visit([&](const auto& typed) { return losses(typed, format, options.wording); }, graph);

  const auto labels = std::visit([](const auto& typed) { return typed.labels(); }, graph);
  std::optional<io::OutputFile> labels_file;
  if (labels && format != Format::edges) {
    if (io::descriptor_named(path)) {
      throw InputError(concat(
          name_of(format),
          " cannot hold the graph's labels; write to a file, so that they can go beside it"));
    }
    const std::string labels_path = path.string() + ".labels";
    io::write_labels(labels_file.emplace(labels_path, options.stop), *labels);
    labels_file->flush();
    notices.push_back(message("the file numbers the vertices in the order of their labels; read it "
                              "with ",
                              Remedy{Option::labels, labels_path}, " to have the labels back")
                          .text(options.wording));
  }

  io::OutputFile file(path, options.stop);
  if (format == Format::galois) {
    io::write_galois(file, graph);
  } else if (format == Format::dimacs) {
    io::write_dimacs(file, graph);
  } else if (format == Format::mtx) {
    io::write_matrix_market(file, graph);
  } else {
    io::write_edge_list(file, graph, extension_of(path) == ".csv");
  }
  file.commit();
  if (labels_file) {
    labels_file->commit();
  }
  return notices;
}

template <Weight W>
GeneratedFile write_generated_graph(const std::filesystem::path& path, GraphKind kind,
                                    const GenerateOptions& graph_options,
                                    const WriteOptions& options) {
  const Format format = output_format(path, options);
  // A vertex takes about as much memory as an arc.
  const double arcs_per_vertex =
      1 + ((graph_options.directed ? 1 : 2) *
           static_cast<double>(detail::checked_edges_per_vertex<W>(kind, graph_options)));
  const double arcs = arcs_per_vertex * graph_options.vertex_count;
  if (format != Format::galois || arcs <= io::arcs_to_hold(arcs)) {
    const Graph<W> graph = generate_graph<W>(kind, graph_options);
    return {graph.arc_count(), write_graph(path, graph, options)};
  }

  io::OutputFile file(path, options.stop);
  const std::filesystem::path folder = file.scratch_folder();
  // Some kinds have far fewer arcs than their bound, so this refuses only what cannot fit.
  if (const double least = arcs * sizeof(Arc<W>) / 2,
      room = static_cast<double>(std::filesystem::space(folder).available);
      least > room) {
    throw OutputError(concat("generating this graph needs more than ", std::llround(least / 1e6),
                             " MB in ", folder.string(), ", which has ", std::llround(room / 1e6),
                             " MB free"));
  }
  io::Spool spool(folder);
  const auto stride = static_cast<Vertex>(std::ceil(io::arcs_to_hold(arcs) / arcs_per_vertex));
  const ArcIndex arc_count =
      io::GeneratedGalois<W>(graph_options, stride, spool, options.stop).write(kind, file);
  file.commit();
  return {arc_count, lost_weight_type<W>(format, options.wording)};
}

#define GPUSSSP_INSTANTIATE(W)                                                             \
  template GeneratedFile write_generated_graph<W>(const std::filesystem::path&, GraphKind, \
                                                  const GenerateOptions&, const WriteOptions&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
