// The two commands that write a graph: convert and generate.

#include <functional>
#include <iostream>

#include "commands.hpp"
#include "console.hpp"
#include "load.hpp"
#include "wording.hpp"

namespace gpusssp::cli {
namespace {

/// Takes the graph as a function, so that a bad name is refused before the long part.
void write(const OutputArguments& output, const std::stop_token& stop,
           const std::function<AnyGraph()>& make_graph) {
  const Format format = output_format(output.path, output.options);
  const AnyGraph graph = make_graph();
  const std::string prefix = output.path + ": ";
  for (const std::string& text : write_graph(output.path, graph, {format, stop, as_flag})) {
    notice(prefix + text);
  }
  if (!is_standard_output(output.path)) {
    print_field(std::cout, "Wrote", output.path + " (" + std::string(name_of(format)) + ")");
    print_field(std::cout, "", describe_size(graph));
  }
}

AnyGraph generate(const GenerateArguments& arguments) {
  switch (arguments.weight_type) {
    case WeightType::u64:
      return generate_graph<std::uint64_t>(arguments.kind, arguments.options);
    case WeightType::f32:
      return generate_graph<float>(arguments.kind, arguments.options);
    case WeightType::f64:
      return generate_graph<double>(arguments.kind, arguments.options);
    default:
      return generate_graph<std::uint32_t>(arguments.kind, arguments.options);
  }
}

}  // namespace

void run(const ConvertArguments& arguments, const Invocation& invocation) {
  write(arguments.output, invocation.stop, [&] {
    const GraphFile file = load_graph(arguments.graph, invocation.stop).file;
    if (file.first_through_vertex > 0) {
      notice(arguments.output.path + ": the file cannot say which nodes are zones");
    }
    return file.graph;
  });
}

void run(const GenerateArguments& arguments, const Invocation& invocation) {
  write(arguments.output, invocation.stop, [&] { return generate(arguments); });
}

}  // namespace gpusssp::cli
