// Lists of sources, targets and pairs: DIMACS `.ss` and `.p2p`, or plain.

#include <algorithm>
#include <utility>

#include <gpusssp/vertex_ids.hpp>

#include "io/formats/formats.hpp"
#include "io/text/dimacs_lines.hpp"
#include "io/text/table.hpp"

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

/// Only the usual words pass for a header, so that a mistyped first vertex is still an error.
bool is_header(std::span<const std::string_view> cells, const VertexIds& ids) {
  if (std::ranges::any_of(cells,
                          [&](std::string_view cell) { return ids.find(cell).has_value(); })) {
    return false;
  }
  if (cells.size() == 2) {
    return is_tail_word(cells[0]) && is_head_word(cells[1]);
  }
  const std::string word = lower_case(cells[0]);
  return is_tail_word(word) || is_head_word(word) || word == "vertex" || word == "id" ||
         word == "node";
}

std::vector<Vertex> read_plain_list(TextInput& text, const QueryKind& kind, const VertexIds& ids) {
  // In a single column a space is part of a name.
  CellSplitter splitter(
      kind.vertices_per_entry == 1 ? '\t' : detect_delimiter(sample_lines(text.preview())));
  std::vector<Vertex> vertices;
  bool is_first_row = true;
  text.read_until([&](std::string_view line) {
    if (!holds_cells(line) && !ids.find(trim(line))) {
      return false;
    }
    std::span cells = splitter.split(kind.vertices_per_entry == 1 ? trim(line) : line);
    cells = cells.first(filled_width(cells));
    if (cells.size() != kind.vertices_per_entry) {
      throw InputError(concat("expected ", kind.plain_line, ", but found ", quote(line)));
    }
    if (!std::exchange(is_first_row, false) || !is_header(cells, ids)) {
      for (const std::string_view cell : cells) {
        vertices.push_back(ids.index_of(cell));
      }
    }
    return false;
  });
  return vertices;
}

/// The vertices of all entries, in a row.
QueryFile<Vertex> read_list(const std::filesystem::path& path, const QueryKind& kind,
                            const VertexIds& ids) {
  return read_file(path, [&](Input& input) {
    const ReadOptions options;
    TextInput text(input, options);
    QueryFile<Vertex> file;
    file.is_dimacs = has_problem_line(text.preview()) || format_extension(path) == kind.extension;
    file.entries =
        file.is_dimacs ? read_dimacs_list(text, kind, ids) : read_plain_list(text, kind, ids);
    if (file.entries.empty()) {
      throw InputError("the file lists no vertices");
    }
    return file;
  });
}

}  // namespace
}  // namespace detail::io

QueryFile<Vertex> read_vertices(const std::filesystem::path& path, const VertexIds& ids) {
  return detail::io::read_list(path, detail::io::vertex_list, ids);
}

QueryFile<VertexPair> read_pairs(const std::filesystem::path& path, const VertexIds& ids) {
  const QueryFile<Vertex> ends = detail::io::read_list(path, detail::io::pair_list, ids);
  QueryFile<VertexPair> file{{}, ends.is_dimacs};
  for (std::size_t index = 0; index < ends.entries.size(); index += 2) {
    file.entries.push_back({ends.entries[index], ends.entries[index + 1]});
  }
  return file;
}

}  // namespace gpusssp
