// A DataFrame's columns and directions are decided by the code that decides a file's.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <gpusssp/error.hpp>

#include "arrays.hpp"
#include "bindings.hpp"
#include "io/queries/place_table.hpp"
#include "io/tables/arc_layout.hpp"
#include "wording.hpp"

namespace gpusssp::python {
namespace {

namespace io = detail::io;

struct TableLayout : io::ArcLayout {
  io::Columns columns;
};

std::string as_table_keyword(const Remedy& remedy) {
  return remedy.option == Option::columns ? "from_table(table, tail, head, weight)"
                                          : as_keyword(remedy);
}

void choose(TableLayout* layout, io::Cells names, std::vector<io::Cells> rows,
            const ReadOptions& options) {
  io::Columns columns{std::move(names), std::move(rows)};
  try {
    io::ArcLayout chosen = io::choose_arc_layout(columns, io::arc_shape(options), options);
    new (layout) TableLayout{std::move(chosen), std::move(columns)};
  } catch (const InputError& error) {
    throw InputError(error.message().text(as_table_keyword));
  }
}

bool lists_way_back(const io::DirectionColumn& direction, const InputArray& tail_array,
                    const InputArray& head_array) {
  const std::span tails = elements<const Vertex>(tail_array);
  const std::span heads = elements<const Vertex>(head_array);
  std::vector<VertexPair> streets;
  for (std::size_t row = 0; row < std::min(tails.size(), heads.size()); ++row) {
    streets.push_back({tails[row], heads[row]});
  }
  return direction.lists_way_back(std::move(streets));
}

}  // namespace

void bind_tables(nb::module_& module) {
  module.def("find_place_ids", [](const io::Cells& names) { return io::find_place_ids(names); });
  module.def("find_coordinates",
             [](io::Cells names) { return io::find_coordinates({std::move(names)}); });
  module.def("find_turn_columns", [](io::Cells names) {
    return io::choose_columns({std::move(names)}, io::turn_shape(nullptr), {});
  });
  nb::class_<io::DirectionColumn>(module, "DirectionColumn")
      .def_ro("column", &io::DirectionColumn::column)
      .def_prop_ro("may_list_way_back", &io::DirectionColumn::may_list_way_back)
      .def("lists_way_back", &lists_way_back)
      .def("ways_of", [](const io::DirectionColumn& direction, const std::string& cell) {
        return static_cast<int>(direction.ways_of(cell));
      });
  nb::class_<TableLayout>(module, "TableLayout")
      .def("__init__", &choose)
      .def_ro("tail", &TableLayout::tail)
      .def_ro("head", &TableLayout::head)
      .def_ro("weight", &TableLayout::weight)
      .def_ro("reverse_weight", &TableLayout::reverse_weight)
      .def_ro("direction", &TableLayout::direction)
      .def("reverse_of", [](const TableLayout& layout, std::size_t column) {
        return layout.reverse_of(column, layout.columns);
      });
}

}  // namespace gpusssp::python
