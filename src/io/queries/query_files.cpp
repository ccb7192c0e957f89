// Lists of sources, targets and pairs: DIMACS `.ss` and `.p2p`, or plain.

#include <utility>

#include <gpusssp/vertex_ids.hpp>

#include "io/formats/formats.hpp"
#include "io/queries/query_table.hpp"
#include "io/text/dimacs_lines.hpp"

namespace gpusssp {
namespace detail::io {
namespace {

struct QueryKind {
  std::size_t vertices_per_entry;
  std::string_view extension;
  std::string_view problem;
  char record;
  std::string_view plain_line;
};

constexpr QueryKind vertex_list{1, ".ss", "p aux sp ss", 's', "one vertex"};
constexpr QueryKind pair_list{2, ".p2p", "p aux sp p2p", 'q', "a source and a target"};

bool has_problem_line(Lines lines) {
  while (const std::optional line = lines.next()) {
    if (Fields fields(*line); !is_dimacs_comment(fields)) {
      return lower_case(fields.next()) == "p" && lower_case(fields.next()) == "aux";
    }
  }
  return false;
}

std::vector<Vertex> read_dimacs_list(TextInput& text, const QueryKind& kind, const VertexIds& ids) {
  if (ids.labels() != nullptr) {
    throw InputError(
        "a DIMACS list numbers vertices from 1, but this graph's go by their labels; "
        "use a plain list of labels");
  }
  std::uint64_t declared = 0;
  read_problem_line(text, kind.problem,
                    [&](Fields& fields) { declared = fields.count("number of queries"); });
  std::vector<Vertex> vertices;
  text.read_until([&](std::string_view line) {
    if (Fields fields(line); !is_dimacs_comment(fields)) {
      expect_record(fields, kind.record);
      if (vertices.size() / kind.vertices_per_entry == declared) {
        throw_too_many(declared, "queries");
      }
      for (std::size_t end = 0; end < kind.vertices_per_entry; ++end) {
        vertices.push_back(fields.vertex(end == 0 ? "source" : "target", ids.vertex_count()));
      }
      fields.expect_end();
    }
    return false;
  });
  check_count(vertices.size() / kind.vertices_per_entry, declared, "queries");
  return vertices;
}

/// The vertices of all entries, in a row.
QueryFile<Vertex> read_list(const std::filesystem::path& path, const QueryKind& kind,
                            const VertexIds& ids, const QueryFileOptions& options) {
  return read_file(path, [&](Input& input) {
    const ReadOptions defaults;
    TextInput text(input, defaults);
    QueryFile<Vertex> file;
    file.is_dimacs = has_problem_line(text.preview()) || format_extension(path) == kind.extension;
    if (file.is_dimacs && !options.columns.empty()) {
      throw InputError(message("a DIMACS list has no columns for ", Option::query_columns));
    }
    if (file.is_dimacs) {
      file.entries = read_dimacs_list(text, kind, ids);
    } else {
      QueryTable table =
          read_query_table(text, {kind.vertices_per_entry, {}, kind.plain_line}, ids, options);
      file.entries = std::move(table.vertices);
      file.notices = std::move(table.notices);
    }
    if (file.entries.empty()) {
      throw InputError(concat("the file lists no vertices",
                              file.notices.empty() ? "" : "; " + file.notices.back()));
    }
    return file;
  });
}

}  // namespace
}  // namespace detail::io

QueryFile<Vertex> read_vertices(const std::filesystem::path& path, const VertexIds& ids,
                                const QueryFileOptions& options) {
  return detail::io::read_list(path, detail::io::vertex_list, ids, options);
}

QueryFile<VertexPair> read_pairs(const std::filesystem::path& path, const VertexIds& ids,
                                 const QueryFileOptions& options) {
  const QueryFile<Vertex> ends = detail::io::read_list(path, detail::io::pair_list, ids, options);
  QueryFile<VertexPair> file{{}, ends.is_dimacs, ends.notices};
  for (std::size_t index = 0; index < ends.entries.size(); index += 2) {
    file.entries.push_back({ends.entries[index], ends.entries[index + 1]});
  }
  return file;
}

}  // namespace gpusssp
