#include "cli/graphs/load.hpp"

#include <utility>
#include <variant>

#include "cli/arguments/wording.hpp"
#include "cli/report/console.hpp"

namespace gpusssp::cli {
namespace {

std::string describe_direction(const GraphDescription& file) {
  if (file.profile) {
    return "seconds by the profile " + std::string(name_of(*file.profile));
  }
  if (file.direction == Direction::undirected) {
    return "undirected: two arcs for each edge";
  }
  const bool is_by_row =
      file.columns && !(file.columns->direction + file.columns->reverse_weight).empty();
  return is_by_row ? "each row gives its own directions" : "directed: arcs as listed";
}

std::string describe_columns(const TableColumns& columns) {
  const auto also = [](const std::string& role, const std::string& column) {
    return column.empty() ? "" : ", " + role + " = " + column;
  };
  return "from = " + columns.tail + also("to", columns.head) +
         (columns.weight.empty() ? ", no weight" : also("weight", columns.weight)) +
         also("reverse weight", columns.reverse_weight) + also("direction", columns.direction);
}

}  // namespace

LoadedGraph load_graph(const GraphArguments& arguments, const std::stop_token& stop, bool quiet) {
  const std::string name = arguments.path == "-" ? "standard input" : arguments.path;
  Progress progress("Read", Progress::Unit::bytes);
  ReadOptions options = arguments.options;
  options.stop = stop;
  options.wording = as_flag;
  if (!quiet) {
    options.progress = [&](std::uint64_t done, std::uint64_t total) {
      progress.update(done, total);
    };
  }

  const Clock::time_point start = Clock::now();
  GraphFile file = read_graph_file(arguments.path, options);
  const double read_ms = milliseconds_since(start);
  progress.clear();
  if (!quiet) {
    const std::string prefix = name + ": ";
    for (const std::string& text : file.notices) {
      notice(prefix + text);
    }
  }
  return {name, std::move(file), read_ms};
}

GraphDescription describe(const LoadedGraph& loaded) {
  const GraphFile& file = loaded.file;
  return {loaded.name,
          file.format,
          file.direction,
          file.columns,
          describe_size(file.graph),
          loaded.read_ms,
          file.map ? std::optional(file.map->profile) : std::nullopt};
}

std::string describe_size(Vertex vertex_count, ArcIndex arc_count, WeightType type) {
  return grouped(vertex_count) + " vertices, " + grouped(arc_count) + " arcs, " +
         std::string(name_of(type)) + " weights";
}

std::string describe_size(const AnyGraph& graph) {
  return std::visit(
      [&](const auto& typed) {
        return describe_size(typed.vertex_count(), typed.arc_count(), weight_type(graph));
      },
      graph);
}

void print_graph(std::ostream& out, const GraphDescription& graph) {
  if (const std::optional format = graph.format) {
    print_field(
        out, "Graph",
        graph.name + " (" + std::string(name_of(*format)) + ", " + describe_direction(graph) + ")");
  } else {
    print_field(out, "Raster", graph.name);
  }
  print_field(out, "", graph.size);
  if (graph.columns) {
    print_field(out, "Columns", describe_columns(*graph.columns));
  }
}

WeightType weight_type(const AnyGraph& graph) {
  return static_cast<WeightType>(graph.index());
}

}  // namespace gpusssp::cli
