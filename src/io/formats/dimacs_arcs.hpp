#pragma once

#include <string_view>

#include "io/formats/arc_batch.hpp"
#include "io/text/dimacs_lines.hpp"

namespace gpusssp::detail::io {

/// Reads a problem line such as `p sp n m`, and then the `m` edges, or if they are directed arcs,
/// that it declares. `parse(batch, fields, n)` gets each line that is not a comment.
template <class Parse>
[[nodiscard]] ListedArcs read_declared_arcs(TextInput& text, std::string_view problem,
                                            Direction direction, const ReadOptions& options,
                                            const Parse& parse) {
  const char* const noun = direction == Direction::directed ? "arcs" : "edges";
  ListedArcs listed;
  listed.direction = direction;
  ArcIndex declared = 0;
  read_problem_line(text, problem, [&](Fields& fields) {
    listed.vertex_count = fields.vertex_count();
    declared = fields.count(concat("number of ", noun));
  });
  listed.batches = text.parse_rest(
      ArcBatch(options),
      [&parse, count = listed.vertex_count](ArcBatch& batch, std::string_view line) {
        if (Fields fields(line); !is_dimacs_comment(fields)) {
          parse(batch, fields, count);
        }
      },
      Declared{declared, noun});
  check_count(listed.arc_count(), declared, noun);
  return listed;
}

}  // namespace gpusssp::detail::io
