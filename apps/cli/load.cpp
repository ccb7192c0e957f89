#include "load.hpp"

#include <utility>
#include <variant>

#include "console.hpp"
#include "wording.hpp"

namespace gpusssp::cli {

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

std::string describe_size(const AnyGraph& graph) {
  const auto count = [](const auto& typed) {
    return grouped(typed.vertex_count()) + " vertices, " + grouped(typed.arc_count()) + " arcs, ";
  };
  return std::visit(count, graph).append(name_of(weight_type(graph))).append(" weights");
}

std::string describe_file(const LoadedGraph& loaded) {
  const bool is_mirrored = loaded.file.direction == Direction::undirected;
  return loaded.name + " (" + std::string(name_of(loaded.file.format)) +
         (is_mirrored ? ", undirected: two arcs for each edge)" : ", directed: arcs as listed)");
}

WeightType weight_type(const AnyGraph& graph) {
  return static_cast<WeightType>(graph.index());
}

}  // namespace gpusssp::cli
