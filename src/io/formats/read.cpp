#include <gpusssp/read.hpp>

#include <array>
#include <utility>

#include "io/formats/formats.hpp"
#include "io/formats/galois.hpp"
#include "io/formats/side_files.hpp"
#include "io/maps/extract.hpp"
#include "io/text/foreign.hpp"

namespace gpusssp {
namespace detail::io {
namespace {

void check_options_apply(Format format, const ReadOptions& options) {
  const bool is_edge_list = format == Format::edges;
  const bool is_table = is_edge_list || format == Format::tntp;
  const auto refuse_if = [&](bool is_misplaced, Option option) {
    if (is_misplaced) {
      throw InputError(message(option, " does not apply to the format ", name_of(format)));
    }
  };
  refuse_if(!is_table && !options.columns.empty(), Option::columns);
  refuse_if(!is_table && format != Format::osm && !options.kept_columns.empty(),
            Option::kept_columns);
  refuse_if(format != Format::osm && options.profile, Option::profile);
  refuse_if(format != Format::osm && !options.speeds.empty(), Option::speeds);
  refuse_if(!is_edge_list && options.header,
            options.header == true ? Option::header : Option::no_header);
  refuse_if(!is_table && options.reverse_weight, Option::reverse_weight);
  if (is_table && options.labels) {
    throw InputError(message(Option::labels, " does not apply to a table, which has its own"));
  }
}

/// METIS has no mark of its own, so in a `.gr` file only a clean parse shows that it is METIS.
ListedArcs read_presumed_metis(TextInput& text, const ReadOptions& options) {
  try {
    return read_metis(text, options);
  } catch (const InputError& error) {
    throw InputError(message("there is no DIMACS or PACE problem line, and as METIS it fails (",
                             error.message(), "); name its ", Option::format));
  }
}

ListedArcs read_text(TextInput& text, Format format, const std::filesystem::path& path,
                     const ReadOptions& options) {
  switch (format) {
    case Format::dimacs:
      return read_dimacs(text, options);
    case Format::pace:
      return read_pace(text, options);
    case Format::mtx:
      return read_matrix_market(text, options);
    case Format::tntp:
      return read_tntp(text, options);
    case Format::metis:
      return !options.format && format_extension(path) == ".gr" ? read_presumed_metis(text, options)
                                                                : read_metis(text, options);
    default:
      return read_edge_list(text, path, options);
  }
}

}  // namespace

GraphFile read_graph_from(Input& input, const std::filesystem::path& path,
                          const ReadOptions& options, std::size_t chunk_bytes) {
  if (options.format ? options.format == Format::osm
                     : is_among(format_extension(path), ".osm .pbf") || is_map(input)) {
    check_options_apply(Format::osm, options);
    return read_map(input, options);
  }
  if (options.format ? options.format == Format::galois : is_galois(input)) {
    check_options_apply(Format::galois, options);
    return read_galois(input, options);
  }
  TextInput text(input, options, chunk_bytes);
  if (!options.format) {
    constexpr std::size_t telling_bytes = 2048;
    refuse_foreign_text(input.peek(telling_bytes));
  }
  const Format format =
      options.format ? *options.format : detect_text_format(text.preview(), format_extension(path));
  check_options_apply(format, options);
  return assemble(read_text(text, format, path, options), format, options);
}

namespace {

/// Reads the file as its manifest says, where the caller does not say otherwise.
GraphFile read_recorded(Input& input, const std::filesystem::path& path, ReadOptions options,
                        const GraphFacts& facts) {
  options.format = options.format.value_or(facts.format);
  if (options.format == Format::galois) {
    check_options_apply(Format::galois, options);
    return read_galois(input, options, facts.weight_type);
  }
  if (!options.unweighted) {
    options.weight_type = options.weight_type.value_or(facts.weight_type);
  }
  if (options.format == Format::edges) {
    options.header = options.header.value_or(facts.has_header);
    options.direction = options.direction.value_or(Direction::directed);
  }
  return read_graph_from(input, path, options);
}

}  // namespace
}  // namespace detail::io

std::string_view name_of(Format format) {
  constexpr std::array names{"dimacs", "galois", "pace", "mtx", "metis", "edges", "tntp", "osm"};
  return names.at(static_cast<std::size_t>(format));
}

GraphFile read_graph_file(const std::filesystem::path& path, const ReadOptions& options) {
  namespace io = detail::io;
  io::SideFiles side = io::SideFiles::of(path, options, io::SideFiles::Reading::whole);
  GraphFile file = io::with_input_file(path, options.stop, [&](io::InputFile& opened) {
    // A member lends its extension, but has no neighbours on disk.
    const std::filesystem::path name =
        opened.member ? path / std::filesystem::path(*opened.member).filename() : path;
    return side.facts ? io::read_recorded(opened.input, name, options, *side.facts)
                      : io::read_graph_from(opened.input, name, options);
  });
  std::visit(
      [&](auto& graph) {
        if (side.labels) {
          graph = graph.with_labels(std::move(*side.labels));
        }
        if (side.facts) {
          graph = graph.with_zones(side.facts->zone_count);
        }
      },
      file.graph);
  if (side.facts && side.facts->is_gmns) {
    file.node_file = std::filesystem::absolute(path).parent_path() / "node.csv";
  }
  file.notices.insert(file.notices.end(), side.notices.begin(), side.notices.end());
  return file;
}

GraphShareFile read_graph_share_file(const std::filesystem::path& path, int index, int count,
                                     const ReadOptions& options) {
  namespace io = detail::io;
  using detail::message;
  if (index < 0 || index >= count) {
    throw InputError(detail::concat("there is no share ", index, " among ", count));
  }
  if (options.direction == Direction::undirected) {
    throw InputError(message(Option::undirected, " does not work with ", Option::partition,
                             "; let `gpusssp convert` add the reverse arcs"));
  }
  io::SideFiles side = io::SideFiles::of(path, options, io::SideFiles::Reading::share);
  return io::with_input_file(path, options.stop, [&](io::InputFile& file) {
    if (!file.input.bytes_left() ||
        !(options.format ? options.format == Format::galois : io::is_galois(file.input))) {
      throw InputError(message(Option::partition,
                               " needs an uncompressed Galois file, of which each rank can read "
                               "its own part; `gpusssp convert GRAPH OUT.gr` writes one"));
    }
    io::check_options_apply(Format::galois, options);
    if (side.facts && side.facts->zone_count > 0) {
      throw InputError(message("the graph has zones, which do not work with ", Option::partition));
    }
    GraphShareFile read{
        io::read_galois_share(file.input, index, count, options,
                              side.facts ? std::optional(side.facts->weight_type) : std::nullopt),
        std::move(side.notices)};
    if (side.labels) {
      const Vertex vertices =
          std::visit([](const auto& share) { return share.graph_vertex_count(); }, read.share);
      if (side.labels->size() != vertices) {
        throw InputError(detail::concat("there are ", side.labels->size(), " labels for ", vertices,
                                        " vertices"));
      }
      read.labels = std::make_shared<const Labels>(std::move(*side.labels));
    }
    return read;
  });
}

}  // namespace gpusssp
