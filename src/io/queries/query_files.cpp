// Lists of sources, targets and pairs: DIMACS `.ss` and `.p2p`, or plain.

#include <gpusssp/vertex_ids.hpp>

#include "io/formats/formats.hpp"
#include "io/queries/query_table.hpp"
#include "io/text/dimacs_lines.hpp"

namespace gpusssp {
namespace detail::io {
namespace {

/// The vertices of all entries, in a row. `kind` is DIMACS's word for the list, and `letter` starts
/// its records.
QueryFile<Vertex> read_list(const std::filesystem::path& path, const Shape& shape,
                            std::string_view kind, char letter, const QueryFileOptions& options) {
  return read_query_file(path, options, [&](TextInput& text) {
    QueryFile<Vertex> file;
    file.is_dimacs =
        problem_kind(text.preview()) == "aux" || format_extension(path) == concat('.', kind);
    if (!file.is_dimacs) {
      file.notices = read_query_table(text, path, shape, options, [&](auto vertices, auto) {
        file.entries.insert(file.entries.end(), vertices.begin(), vertices.end());
      });
      return file;
    }
    if (!options.columns.empty()) {
      throw InputError(message("a DIMACS list has no columns for ", Option::query_columns));
    }
    if (shape.ids->labels() != nullptr) {
      throw InputError(
          "a DIMACS list numbers vertices from 1, but this graph's go by their labels; "
          "use a plain list of labels");
    }
    read_dimacs_records(text, concat("p aux sp ", kind), letter, "queries", [&](Fields& fields) {
      for (const Role& role : shape.roles) {
        file.entries.push_back(fields.vertex(lower_case(role.name), shape.ids->vertex_count()));
      }
    });
    if (file.entries.empty()) {
      throw InputError("the file lists no vertices");
    }
    return file;
  });
}

}  // namespace
}  // namespace detail::io

QueryFile<Vertex> read_vertices(const std::filesystem::path& path, const VertexIds& ids,
                                const QueryFileOptions& options) {
  return detail::io::read_list(
      path, {.roles = {{"VERTEX"}}, .vertex_roles = 1, .row = "a vertex", .ids = &ids}, "ss", 's',
      options);
}

QueryFile<VertexPair> read_pairs(const std::filesystem::path& path, const VertexIds& ids,
                                 const QueryFileOptions& options) {
  const detail::io::Shape shape{.roles = {{"SOURCE"}, {"TARGET"}},
                                .vertex_roles = 2,
                                .row = "a source and a target",
                                .ids = &ids};
  const QueryFile<Vertex> ends = detail::io::read_list(path, shape, "p2p", 'q', options);
  QueryFile<VertexPair> file{{}, ends.is_dimacs, ends.notices};
  for (std::size_t index = 0; index < ends.entries.size(); index += 2) {
    file.entries.push_back({ends.entries[index], ends.entries[index + 1]});
  }
  return file;
}

}  // namespace gpusssp
