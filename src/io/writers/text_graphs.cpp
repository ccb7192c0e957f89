#include "io/writers/text_graphs.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <type_traits>
#include <variant>
#include <vector>

#include <gpusssp/vertex_ids.hpp>

#include "graph/build.hpp"
#include "io/formats/formats.hpp"
#include "io/text/formula_guard.hpp"

namespace gpusssp::detail::io {
namespace {

/// Writes what `append_arc(text, arc)` makes of each arc, in order.
template <Weight W, class AppendArc>
void write_arcs(OutputFile& file, const Graph<W>& graph, const AppendArc& append_arc) {
  const std::span offsets = graph.offsets();
  file.write_rows(graph.arc_count(), [&](std::string& text, std::size_t begin, std::size_t end) {
    auto tail = static_cast<Vertex>(std::ranges::upper_bound(offsets, begin) - offsets.begin() - 1);
    for (std::size_t arc = begin; arc < end; ++arc) {
      while (offsets[tail + 1] <= arc) {
        ++tail;
      }
      append_arc(text, Arc<W>{tail, graph.heads()[arc], graph.weights()[arc]});
    }
  });
}

/// A few rows may pass for a matrix, and a first row of 0, 1 and 2 for the header that pandas
/// writes.
template <Weight W>
bool may_seem_no_list(const Graph<W>& graph) {
  return graph.arc_count() <= 3 || graph.weights().front() == 2;
}

class EdgeRows {
 public:
  EdgeRows(VertexIds ids, char delimiter) : ids_(std::move(ids)), delimiter_(delimiter) {}

  void append_row(std::string& text, Vertex tail, Vertex head, auto weight) const {
    for (const Vertex vertex : {tail, head}) {
      if (ids_.all_integers()) {
        text += ids_.id_of(vertex);
      } else {
        append_text_cell(text, ids_.id_of(vertex));
      }
      text += delimiter_;
    }
    append(text, weight, '\n');
  }

  /// Only the reader knows which names it takes for numbers or for missing cells, so it is asked.
  void check_labels() const {
    if (ids_.all_integers()) {
      return;
    }
    std::string text;
    for (Vertex vertex = 0; vertex < ids_.vertex_count(); ++vertex) {
      append_row(text, vertex, vertex, 1);
    }
    try {
      const VertexIds read = ids_in(text);
      for (Vertex vertex = 0; vertex < ids_.vertex_count(); ++vertex) {
        const std::string label = ids_.id_of(vertex);
        if (const std::optional found = read.find(label); !found || read.id_of(*found) != label) {
          throw InputError(concat(quote(label), " would read back as another"));
        }
      }
    } catch (const InputError& cause) {
      throw InputError(message("an edge list cannot hold this graph's labels (", cause.message(),
                               "); write .gr, .dimacs or .mtx"));
    }
  }

 private:
  static VertexIds ids_in(std::string_view rows) {
    Descriptor file(::memfd_create("labels", MFD_CLOEXEC));
    write_all(file, rows, "labels to memory");
    ::lseek(file.get(), 0, SEEK_SET);
    Input input(std::move(file));
    return std::visit([](const auto& graph) { return VertexIds(graph); },
                      read_graph_from(input, "", {.format = Format::edges, .header = false}).graph);
  }

  VertexIds ids_;
  char delimiter_;
};

}  // namespace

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

void write_matrix_market(OutputFile& file, const AnyGraph& graph) {
  std::visit(
      [&]<Weight W>(const Graph<W>& typed) {
        file.write(concat("%%MatrixMarket matrix coordinate ",
                          std::is_integral_v<W> ? "integer" : "real", " general\n",
                          typed.vertex_count(), ' ', typed.vertex_count(), ' ', typed.arc_count(),
                          '\n'));
        write_arcs(file, typed, [](std::string& text, const Arc<W>& arc) {
          append(text, arc.tail + 1, ' ', arc.head + 1, ' ', arc.weight, '\n');
        });
      },
      graph);
}

void write_edge_list(OutputFile& file, const AnyGraph& graph, bool as_csv) {
  std::visit(
      [&]<Weight W>(const Graph<W>& typed) {
        const EdgeRows rows(VertexIds(typed), as_csv ? ',' : '\t');
        rows.check_labels();
        if (as_csv) {
          file.write("from,to,weight\n");
        } else if (file.is_stream() && may_seem_no_list(typed)) {
          file.write("# from\tto\tweight\n");  // No manifest can say it.
        }
        write_arcs(file, typed, [&](std::string& text, const Arc<W>& arc) {
          rows.append_row(text, arc.tail, arc.head, arc.weight);
        });

        std::vector<bool> has_arc(typed.vertex_count());
        for_each_arc(typed,
                     [&](const Arc<W>& arc) { has_arc[arc.tail] = has_arc[arc.head] = true; });
        file.write_rows(has_arc.size(), [&](std::string& text, std::size_t begin, std::size_t end) {
          for (auto vertex = static_cast<Vertex>(begin); vertex < end; ++vertex) {
            if (!has_arc[vertex]) {
              rows.append_row(text, vertex, vertex, "inf");
            }
          }
        });
      },
      graph);
}

}  // namespace gpusssp::detail::io
