#include <gpusssp/read.hpp>

#include <array>
#include <utility>

#include "io/formats/formats.hpp"

namespace gpusssp {
namespace detail::io {
namespace {

void check_options_apply(Format format, const ReadOptions& options) {
  if (format != Format::edges && (!options.columns.empty() || options.header)) {
    throw InputError(message(Option::columns, ", ", Option::header, " and ", Option::no_header,
                             " apply to edge lists, and this is ", name_of(format)));
  }
  if (format == Format::edges && options.labels) {
    throw InputError(message(Option::labels, " does not apply to an edge list, which has its own"));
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
  if (options.format ? options.format == Format::galois : is_galois(input)) {
    check_options_apply(Format::galois, options);
    return read_galois(input, options);
  }
  TextInput text(input, options, chunk_bytes);
  const Format format =
      options.format ? *options.format : detect_text_format(text.preview(), format_extension(path));
  check_options_apply(format, options);
  return assemble(read_text(text, format, path, options), format, options);
}

}  // namespace detail::io

std::string_view name_of(Format format) {
  constexpr std::array names{"dimacs", "galois", "pace", "mtx", "metis", "edges"};
  return names.at(static_cast<std::size_t>(format));
}

GraphFile read_graph_file(const std::filesystem::path& path, const ReadOptions& options) {
  namespace io = detail::io;
  GraphFile file = io::read_file(
      path, [&](io::Input& input) { return io::read_graph_from(input, path, options); });
  if (options.labels) {
    std::visit([&](auto& graph) { graph = graph.with_labels(io::read_labels(*options.labels)); },
               file.graph);
  }
  return file;
}

}  // namespace gpusssp
