#include <gpusssp/write.hpp>

#include <algorithm>
#include <cmath>
#include <variant>

#include "io/bytes/file_set.hpp"
#include "io/formats/formats.hpp"
#include "io/formats/galois.hpp"
#include "io/formats/side_files.hpp"
#include "io/writers/generated_galois.hpp"
#include "io/writers/text_graphs.hpp"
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
void write_galois(io::OutputFile& file, const Graph<W>& graph) {
  const io::GaloisHeader header{1, sizeof(W), graph.vertex_count(), graph.arc_count()};
  file.write_array(std::span(&header, 1));
  file.write_array(graph.offsets().subspan(1));
  file.write_array(graph.heads());
  file.write(std::string(header.padding_bytes(), '\0'));
  file.write_array(graph.weights());
}

/// Whether a reader finds the type `W` in the file alone.
template <Weight W>
bool shows_weight_type(std::span<const W> weights, Format format) {
  if (format == Format::galois) {
    io::WeightSample sample;
    sample.add(weights);
    return std::is_integral_v<W> && !sample.may_be_reals();
  }
  if constexpr (std::is_same_v<W, std::uint64_t>) {
    return std::ranges::any_of(weights, [](W weight) { return weight >> 32 != 0; });
  } else if constexpr (std::is_same_v<W, double>) {
    // From 2^64 on, a real that is spelt in plain digits is taken for an overflow.
    return (format == Format::mtx && !weights.empty()) ||
           (std::ranges::any_of(weights, [](W weight) { return weight != std::floor(weight); }) &&
            std::ranges::max(weights) < 0x1p64);
  }
  return std::is_same_v<W, std::uint32_t>;
}

/// A graph's file, and what goes beside it.
class GraphFiles {
 public:
  GraphFiles(const std::filesystem::path& path, const WriteOptions& options, WeightType type,
             Vertex zone_count)
      : options_(options),
        path_(real_path(path)),
        facts_{output_format(path, options), type, zone_count, extension_of(path) == ".csv",
               options.is_gmns},
        files_(path_, path_, options.inputs, options.stop) {
    if (zone_count > 0) {
      keep("zones");
    }
    // Without a header, an edge list's first row may look like one.
    needs_manifest_ =
        needs_manifest_ || facts_.is_gmns || (facts_.format == Format::edges && !facts_.has_header);
  }

  [[nodiscard]] const io::GraphFacts& facts() const { return facts_; }
  [[nodiscard]] io::OutputFile& main() { return files_.main(); }

  void keep_weight_type() {
    if (main().is_stream() && options_.reader_knows_weight_type) {
      return;
    }
    const std::string type(name_of(facts_.weight_type));
    keep(type + " weights",
         message(", or pass ", Remedy{Option::weight_type, type}, " both here and to the reader"));
  }

  void keep_labels(const Labels& labels) {
    keep("labels");
    io::write_labels(files_.side_file(io::labels_suffix), labels);
    has_labels_file_ = true;
  }

  /// Returns the notices.
  std::vector<std::string> commit() {
    const bool has_manifest = needs_manifest_ && !main().is_stream();
    if (has_manifest) {
      facts_.record_in(files_);
    }
    files_.commit();
    const std::string name = path_.filename().string();
    return has_manifest ? std::vector{concat(
                              "keep ", name, io::Manifest::suffix,
                              has_labels_file_ ? concat(" and ", name, io::labels_suffix) : "",
                              " beside it, for what its format cannot say")}
                        : std::vector<std::string>();
  }

 private:
  /// Side files belong beside the file itself, and not beside a link to it.
  static std::filesystem::path real_path(const std::filesystem::path& path) {
    std::error_code absent;
    return std::filesystem::is_symlink(path, absent) && !io::descriptor_named(path)
               ? io::follow_links(path)
               : path;
  }

  void keep(const std::string& what, const Message& other_remedy = {}) {
    if (main().is_stream()) {
      throw InputError(message("the format ", name_of(facts_.format), " would lose the graph's ",
                               what, "; write to a file, so that a side file can keep them",
                               other_remedy));
    }
    needs_manifest_ = true;
  }

  const WriteOptions& options_;
  std::filesystem::path path_;
  io::GraphFacts facts_;
  io::FileSet files_;
  bool needs_manifest_ = false;
  bool has_labels_file_ = false;
};

template <Weight W>
std::vector<std::string> write_typed(const std::filesystem::path& path, const Graph<W>& graph,
                                     const WriteOptions& options) {
  if (graph.turns() || graph.geometry()) {
    throw InputError(
        "no format that is written can hold a graph's turns or its geometry; keep the file that "
        "has them");
  }
  GraphFiles files(path, options, weight_type_of<W>, graph.zone_count());
  const Format format = files.facts().format;
  if (graph.labels() && format != Format::edges) {
    files.keep_labels(*graph.labels());
  }
  if (!shows_weight_type(graph.weights(), format)) {
    files.keep_weight_type();
  }
  if (format == Format::galois) {
    write_galois(files.main(), graph);
  } else if (format == Format::dimacs) {
    io::write_dimacs(files.main(), graph);
  } else if (format == Format::mtx) {
    io::write_matrix_market(files.main(), graph);
  } else {
    io::write_edge_list(files.main(), graph, files.facts().has_header);
  }
  return files.commit();
}

}  // namespace

bool is_standard_output(const std::filesystem::path& path) {
  return io::descriptor_named(path) == STDOUT_FILENO;
}

Format output_format(const std::filesystem::path& path, const WriteOptions& options) {
  const Format format = options.format ? *options.format : format_by_extension(path);
  if (format == Format::pace || format == Format::metis || format == Format::tntp ||
      format == Format::osm) {
    throw InputError(concat(name_of(format), " can be read but not written"));
  }
  return format;
}

std::vector<std::string> write_graph(const std::filesystem::path& path, const AnyGraph& graph,
                                     const WriteOptions& options) {
  return std::visit([&](const auto& typed) { return write_typed(path, typed, options); }, graph);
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

  GraphFiles files(path, options, weight_type_of<W>, 0);
  if (!std::is_integral_v<W>) {
    files.keep_weight_type();
  }
  const std::filesystem::path folder = files.main().scratch_folder();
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
  io::GeneratedGalois<W> generated(kind, graph_options, stride, spool, options.stop);
  if (generated.sample().may_be_reals()) {
    files.keep_weight_type();
  }
  generated.write(files.main());
  return {generated.arc_count(), files.commit()};
}

#define GPUSSSP_INSTANTIATE(W)                                                             \
  template GeneratedFile write_generated_graph<W>(const std::filesystem::path&, GraphKind, \
                                                  const GenerateOptions&, const WriteOptions&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp
