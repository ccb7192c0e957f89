#include "io/results/json.hpp"

#include <utility>

#include <nlohmann/json.hpp>

#include <gpusssp/error.hpp>

#include "io/results/table_file.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {

std::string json_string(std::string_view text) {
  try {
    return nlohmann::json(text).dump();
  } catch (const nlohmann::json::type_error&) {
    throw InputError(concat("JSON cannot hold ", quote(text), ", which is not UTF-8"));
  }
}

AppendJsonId json_ids(VertexIds ids) {
  return [ids = std::move(ids)](std::string& text, Vertex vertex) {
    if (ids.is_numbered() && !ids.is_place(vertex)) {
      append(text, vertex + ids.base());
    } else {
      text += ids.is_integer(vertex) ? ids.id_of(vertex) : json_string(ids.id_of(vertex));
    }
  };
}

void append_json(std::string& text, const Column& column, std::size_t row,
                 const AppendJsonId& append_id) {
  const auto append_value = [&](auto value) {
    if (is_none(value)) {
      text += "null";
    } else if (column.meaning == Meaning::vertex) {
      append_id(text, static_cast<Vertex>(value));
    } else {
      append(text, value);
    }
  };
  if (!column.is_list()) {
    visit_value(column, row, append_value);
    return;
  }
  text += '[';
  std::visit(
      [&](auto values) {
        const char* separator = "";
        for (const auto value : column.list_at(values, row)) {
          if (!is_none(value)) {  // No arc leads to a path's first vertex.
            text += std::exchange(separator, ",");
            append_value(value);
          }
        }
      },
      column.values);
  text += ']';
}

}  // namespace gpusssp::detail::io
