// DIMACS, with ids from 1. The 9th challenge has `p sp n m`, then `a tail head weight`. The 2nd has
// `p edge n m`, then `e u v`, which is undirected, and to which some add a weight.

#include "io/formats/dimacs_arcs.hpp"
#include "io/formats/formats.hpp"

namespace gpusssp::detail::io {
namespace {

bool first_edge_has_weight(Lines lines) {
  while (const std::optional line = lines.next()) {
    if (Fields fields(*line); fields.starts_with('e')) {
      fields.next();
      fields.next();
      fields.next();
      return !fields.at_end();
    }
  }
  return false;
}

ListedArcs read_edges(TextInput& text, std::string_view problem, const ReadOptions& options) {
  const auto parse_line = [has_weights = first_edge_has_weight(text.preview())](
                              ArcBatch& batch, Fields& fields, Vertex count) {
    // An `n` line gives a vertex a value, on which no path depends.
    if (fields.starts_with('n')) {
      return;
    }
    expect_record(fields, 'e');
    const Vertex first = fields.vertex("first vertex", count);
    const Vertex second = fields.vertex("second vertex", count);
    if (has_weights) {
      batch.add(first, second, fields);
    } else {
      batch.add_unit(first, second);
    }
    fields.expect_end();
  };
  return read_declared_arcs(text, concat("p ", problem), Direction::undirected, options,
                            parse_line);
}

}  // namespace

ListedArcs read_dimacs(TextInput& text, const ReadOptions& options) {
  if (const std::string kind = problem_kind(text.preview());
      kind == "edge" || kind == "edges" || kind == "col") {
    return read_edges(text, kind, options);
  }
  return read_declared_arcs(text, "p sp", Direction::directed, options,
                            [](ArcBatch& batch, Fields& fields, Vertex count) {
                              expect_record(fields, 'a');
                              const Vertex tail = fields.vertex("tail", count);
                              const Vertex head = fields.vertex("head", count);
                              batch.add(tail, head, fields);
                              fields.expect_end();
                            });
}

}  // namespace gpusssp::detail::io
