// 9th DIMACS challenge: `p sp n m`, then `a tail head weight`, with ids from 1.

#include <variant>

#include "io/formats/arc_rows.hpp"
#include "io/formats/formats.hpp"
#include "io/text/dimacs_lines.hpp"

namespace gpusssp::detail::io {

ListedArcs read_dimacs(TextInput& text, const ReadOptions& options) {
  ListedArcs listed;
  ArcIndex declared_arcs = 0;
  read_problem_line(text, "p sp", [&](Fields& fields) {
    listed.vertex_count = fields.vertex_count();
    declared_arcs = fields.count("number of arcs");
  });

  listed.batches = text.parse_rest(
      ArcBatch(options), [count = listed.vertex_count](ArcBatch& batch, std::string_view line) {
        Fields fields(line);
        if (is_dimacs_comment(fields)) {
          return;
        }
        expect_record(fields, 'a');
        const Vertex tail = fields.vertex("tail", count);
        const Vertex head = fields.vertex("head", count);
        batch.add(tail, head, fields);
        fields.expect_end();
      });
  check_count(listed.arc_count(), declared_arcs, "arcs");
  return listed;
}

void write_dimacs(OutputFile& file, const AnyGraph& graph) {
  std::visit(
      [&]<Weight W>(const Graph<W>& typed) {
        file.write(concat("p sp ", typed.vertex_count(), ' ', typed.arc_count(), '\n'));
        write_arcs(file, typed, [](std::string& text, const Arc<W>& arc) {
          append(text, 'a', ' ', arc.tail + 1, ' ', arc.head + 1, ' ', arc.weight, '\n');
        });
      },
      graph);
}

}  // namespace gpusssp::detail::io
