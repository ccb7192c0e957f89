// DIMACS, with ids from 1. The 9th challenge has `p sp n m`, then `a tail head weight`. The 2nd has
// `p edge n m`, then `e u v`, which is undirected, and to which some add a weight. PACE has
// `p tw n m`, then `u v`, which is undirected and unweighted.

#include "io/formats/formats.hpp"
#include "io/text/dimacs_lines.hpp"

namespace gpusssp::detail::io {
namespace {

/// `Letter` starts each record, unless it is zero.
template <char Letter>
ListedArcs read_records(TextInput& text, std::string_view problem, bool has_weights,
                        const ReadOptions& options) {
  constexpr bool is_directed = Letter == 'a';
  const char* const noun = is_directed ? "arcs" : "edges";
  ListedArcs listed;
  listed.direction = is_directed ? Direction::directed : Direction::undirected;
  ArcIndex declared = 0;
  read_problem_line(text, concat("p ", problem), [&](Fields& fields) {
    listed.vertex_count = fields.vertex_count();
    declared = fields.count(concat("number of ", noun));
  });
  const auto parse_line = [has_weights, count = listed.vertex_count](ArcBatch& batch,
                                                                     std::string_view line) {
    Fields fields(line);
    // An `n` line gives a vertex a value, on which no path depends.
    if (is_dimacs_comment(fields) || (Letter == 'e' && fields.starts_with('n'))) {
      return;
    }
    if constexpr (Letter != '\0') {
      expect_record(fields, Letter);
    }
    const Vertex tail = fields.vertex(is_directed ? "tail" : "first vertex", count);
    const Vertex head = fields.vertex(is_directed ? "head" : "second vertex", count);
    has_weights ? batch.add(tail, head, fields) : batch.add_unit(tail, head);
    fields.expect_end();
  };
  listed.batches = text.parse_rest(ArcBatch(options), parse_line, Declared{declared, noun});
  check_count(listed.arc_count(), declared, noun);
  return listed;
}

}  // namespace

ListedArcs read_dimacs(TextInput& text, const ReadOptions& options) {
  const std::string kind = problem_kind(text.preview());
  if (!is_among(kind, "edge edges col")) {
    return read_records<'a'>(text, "sp", true, options);
  }
  CellSplitter splitter({});
  const bool has_weights = splitter.try_split(first_line(text.preview(), "cCpPnN")).size() > 3;
  return read_records<'e'>(text, kind, has_weights, options);
}

ListedArcs read_pace(TextInput& text, const ReadOptions& options) {
  return read_records<'\0'>(text, "tw", false, options);
}

}  // namespace gpusssp::detail::io
