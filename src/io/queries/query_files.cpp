// Lists of sources, targets and pairs: DIMACS `.ss` and `.p2p`, plain, or of places.

#include <gpusssp/planning_files.hpp>
#include <gpusssp/vertex_ids.hpp>

#include "io/formats/formats.hpp"
#include "io/queries/place_table.hpp"
#include "io/queries/query_table.hpp"
#include "io/text/dimacs_lines.hpp"

namespace gpusssp {
namespace detail::io {
namespace {

/// The vertices of all entries, in a row. `kind` is DIMACS's word for the list, and `letter` starts
/// its records.
QueryFile<Vertex> read_list(TextInput& text, const std::filesystem::path& path, const Shape& shape,
                            std::string_view kind, char letter, const QueryFileOptions& options) {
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
}

Shape vertex_shape(const VertexIds& ids) {
  return {.roles = {{"VERTEX"}}, .vertex_roles = 1, .row = "a vertex", .ids = &ids};
}

QueryFile<Vertex> read_vertex_list(TextInput& text, const std::filesystem::path& path,
                                   const Shape& shape, const QueryFileOptions& options) {
  try {
    return read_list(text, path, shape, "ss", 's', options);
  } catch (const InputError& error) {
    if (!shape.has_unchecked_places) {
      throw;
    }
    throw InputError(message(error.message(), "; for its rows to be places, the graph needs ",
                             Option::coordinates));
  }
}

}  // namespace
}  // namespace detail::io

namespace io = detail::io;

QueryFile<Vertex> read_vertices(const std::filesystem::path& path, const VertexIds& ids,
                                const QueryFileOptions& options) {
  return io::read_query_file(path, options, [&](io::TextInput& text) {
    return io::read_vertex_list(text, path, io::vertex_shape(ids), options);
  });
}

QueryFile<NamedPlace> read_places(const std::filesystem::path& path,
                                  const QueryFileOptions& options) {
  QueryFile<VertexOrPlace> rows = io::read_query_file(
      path, options, [&](io::TextInput& text) { return io::read_place_table(text, options); });
  QueryFile<NamedPlace> file{{}, false, std::move(rows.notices)};
  for (VertexOrPlace& row : rows.entries) {
    file.entries.push_back(std::get<NamedPlace>(std::move(row)));
  }
  return file;
}

QueryFile<VertexOrPlace> read_vertices_or_places(const std::filesystem::path& path,
                                                 const VertexIds& ids,
                                                 std::span<const Place> coordinates,
                                                 const QueryFileOptions& options) {
  if (!coordinates.empty() && coordinates.size() != ids.vertex_count()) {
    throw InputError("the coordinates belong to another graph");
  }
  return io::read_query_file(path, options, [&](io::TextInput& text) {
    const bool has_places = options.columns.empty() && io::heads_coordinates(text.preview());
    if (has_places && !coordinates.empty()) {
      return io::read_place_table(text, options, ids, coordinates);
    }
    io::Shape shape = io::vertex_shape(ids);
    shape.coordinates = options.columns.empty() ? coordinates : std::span<const Place>();
    shape.has_unchecked_places = has_places;
    const QueryFile<Vertex> file = io::read_vertex_list(text, path, shape, options);
    return QueryFile<VertexOrPlace>{
        {file.entries.begin(), file.entries.end()}, file.is_dimacs, file.notices};
  });
}

QueryFile<VertexPair> read_pairs(const std::filesystem::path& path, const VertexIds& ids,
                                 const QueryFileOptions& options) {
  const io::Shape shape{.roles = {{"SOURCE"}, {"TARGET"}},
                        .vertex_roles = 2,
                        .row = "a source and a target",
                        .ids = &ids};
  const QueryFile<Vertex> ends = io::read_query_file(path, options, [&](io::TextInput& text) {
    return io::read_list(text, path, shape, "p2p", 'q', options);
  });
  QueryFile<VertexPair> file{{}, ends.is_dimacs, ends.notices};
  for (std::size_t index = 0; index < ends.entries.size(); index += 2) {
    file.entries.push_back({ends.entries[index], ends.entries[index + 1]});
  }
  return file;
}

}  // namespace gpusssp
