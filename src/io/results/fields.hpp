#pragma once

// The named values of a row of results, which are a CSV's columns and a GeoJSON feature's
// properties.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <gpusssp/error.hpp>

#include "io/results/result_formats.hpp"
#include "io/results/text_rows.hpp"
#include "io/text/formula_guard.hpp"

namespace gpusssp::detail::io {

struct CsvSyntax {
  static constexpr std::string_view nothing{};
  static constexpr std::string_view infinity = "inf";

  static void append_name(std::string& text, const std::string& name) {
    append_text_cell(text, name);
  }
  static void append_list(std::string& text, std::string_view json) {
    append_text_cell(text, json);
  }
};

struct JsonSyntax {
  static constexpr std::string_view nothing = "null";
  static constexpr std::string_view infinity = "null";

  static void append_name(std::string& text, const std::string& name) {
    if (!is_utf8(name)) {
      throw InputError(concat("JSON cannot hold ", quote(name), ", which is not UTF-8"));
    }
    text += '"';
    for (const char c : name) {
      if (c == '"' || c == '\\') {
        append(text, '\\', c);
      } else if (const auto code = static_cast<unsigned char>(c); code < ' ') {
        append(text, "\\u00", code / 16, "0123456789abcdef"[code % 16]);
      } else {
        text += c;
      }
    }
    text += '"';
  }
  static void append_list(std::string& text, std::string_view json) { text += json; }
};

template <class Syntax>
void append_id(std::string& text, const VertexIds& ids, Vertex vertex) {
  if (vertex == no_vertex) {
    text += Syntax::nothing;
  } else if (ids.labels() == nullptr) {
    append(text, vertex + ids.base());
  } else if (ids.all_integers()) {
    text += ids.id_of(vertex);
  } else {
    Syntax::append_name(text, ids.id_of(vertex));
  }
}

template <class Syntax, Weight Number>
void append_number(std::string& text, Number number) {
  if (number == unreached<Number> || std::isinf(number)) {
    text += Syntax::infinity;
  } else {
    append(text, number);
  }
}

/// As a JSON array in either syntax, since no separator is safe between names.
template <class Syntax, class T>
void append_list(std::string& text, std::span<const T> items, const auto& append_item) {
  std::string json = "[";
  for (const T item : items) {
    json += json.size() == 1 ? "" : ",";
    append_item(json, item);
  }
  Syntax::append_list(text, json + ']');
}

template <Weight W>
struct Field {
  std::string name;
  std::function<void(std::string& text, const RowBlock<W>& rows, std::size_t row)> append;
};

/// `ids` must outlive them.
template <Weight W, class Syntax>
class ResultFields {
 public:
  ResultFields(const ResultSubject<W>& graph, const VertexIds& ids, const ResultLayout& layout)
      : graph_(graph), ids_(ids) {
    const bool holds_pairs = layout.content == ResultLayout::Content::pairs;
    add_id(holds_pairs || layout.source_column, "source",
           [](Rows rows, std::size_t row) { return rows.sources[row]; });
    if (layout.content == ResultLayout::Content::totals) {
      add(true, "total", [](std::string& text, Rows rows, std::size_t row) {
        append_number<Syntax>(text, rows.totals[row]);
      });
      return;
    }
    add_id(true, holds_pairs ? "target" : "vertex",
           [](Rows rows, std::size_t row) { return rows.vertices[row]; });
    add(layout.k_nearest != 0, "rank",
        [](std::string& text, Rows rows, std::size_t row) { append(text, rows.ranks[row]); });
    add(true, "distance", [](std::string& text, Rows rows, std::size_t row) {
      append_number<Syntax>(text, rows.distances[row]);
    });
    if (holds_pairs) {
      add_paths(layout);
    } else {
      add_tree(layout);
    }
    add_sums(layout.sum_names);
  }
  ResultFields(const ResultFields&) = delete;
  ResultFields& operator=(const ResultFields&) = delete;

  [[nodiscard]] auto begin() const { return fields_.begin(); }
  [[nodiscard]] auto end() const { return fields_.end(); }

 private:
  using Rows = const RowBlock<W>&;

  void add(bool is_wanted, std::string name, const auto& append_value) {
    if (is_wanted) {
      fields_.push_back({std::move(name), append_value});
    }
  }

  void add_id(bool is_wanted, const char* name, const auto& vertex_at) {
    add(is_wanted, name, [this, vertex_at](std::string& text, Rows rows, std::size_t row) {
      append_id<Syntax>(text, ids_, vertex_at(rows, row));
    });
  }

  void append_arc(std::string& text, ArcIndex arc) const {
    if (arc == no_arc) {
      text += Syntax::nothing;
    } else {
      append(text, arc);
    }
  }

  void add_tree(const ResultLayout& layout) {
    add_id(layout.nearest_sources, "nearest_source",
           [](Rows rows, std::size_t row) { return rows.nearest_sources[row]; });
    add_id(layout.predecessors, "predecessor",
           [](Rows rows, std::size_t row) { return rows.predecessors[row]; });
    add(layout.arcs, "arc", [this](std::string& text, Rows rows, std::size_t row) {
      append_arc(text, rows.arcs[row]);
    });
  }

  void add_paths(const ResultLayout& layout) {
    add(layout.paths, "path", [this](std::string& text, Rows rows, std::size_t row) {
      append_list<Syntax>(
          text, rows.paths.vertices_of(row),
          [this](std::string& list, Vertex vertex) { append_id<JsonSyntax>(list, ids_, vertex); });
    });
    add(layout.arcs, "arcs", [this](std::string& text, Rows rows, std::size_t row) {
      append_list<Syntax>(text, rows.paths.arcs_of(row),
                          [this](std::string& list, ArcIndex arc) { append_arc(list, arc); });
    });
  }

  void add_sums(const std::vector<std::string>& names) {
    for (std::size_t column = 0; column < names.size(); ++column) {
      std::string name = names[column];
      while (std::ranges::count(fields_, name, &Field<W>::name) > 0) {
        name.insert(0, "sum_");
      }
      add(true, name,
          [column, width = names.size()](std::string& text, Rows rows, std::size_t row) {
            append_number<Syntax>(text, rows.sums[(row * width) + column]);
          });
    }
  }

  ResultSubject<W> graph_;
  const VertexIds& ids_;
  std::vector<Field<W>> fields_;
};

}  // namespace gpusssp::detail::io
