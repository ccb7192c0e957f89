// PACE: `p tw n m`, then `u v`, with ids from 1; undirected and unweighted.

#include "io/formats/formats.hpp"
#include "io/text/dimacs_lines.hpp"

namespace gpusssp::detail::io {

ListedArcs read_pace(TextInput& text, const ReadOptions& options) {
  ListedArcs listed;
  listed.direction = Direction::undirected;
  ArcIndex declared_edges = 0;
  read_problem_line(text, "p tw", [&](Fields& fields) {
    listed.vertex_count = fields.vertex_count();
    declared_edges = fields.count("number of edges");
  });

  listed.batches = text.parse_rest(
      ArcBatch(options),
      [count = listed.vertex_count](ArcBatch& batch, std::string_view line) {
        Fields fields(line);
        if (is_dimacs_comment(fields)) {
          return;
        }
        const Vertex first = fields.vertex("first vertex", count);
        batch.add_unit(first, fields.vertex("second vertex", count));
        fields.expect_end();
      },
      Declared{declared_edges, "edges"});
  check_count(listed.arc_count(), declared_edges, "edges");
  return listed;
}

}  // namespace gpusssp::detail::io
