// PACE: `p tw n m`, then `u v`, with ids from 1; undirected and unweighted.

#include "io/formats/dimacs_arcs.hpp"
#include "io/formats/formats.hpp"

namespace gpusssp::detail::io {

ListedArcs read_pace(TextInput& text, const ReadOptions& options) {
  return read_declared_arcs(text, "p tw", Direction::undirected, options,
                            [](ArcBatch& batch, Fields& fields, Vertex count) {
                              const Vertex first = fields.vertex("first vertex", count);
                              batch.add_unit(first, fields.vertex("second vertex", count));
                              fields.expect_end();
                            });
}

}  // namespace gpusssp::detail::io
