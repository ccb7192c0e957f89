// The two commands that write a graph: convert and generate.

#include <array>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/graphs/load.hpp"
#include "cli/report/console.hpp"

namespace gpusssp::cli {
namespace {

void print_written(const std::string& path, Format format, const std::vector<std::string>& notices,
                   const std::string& size) {
  const std::string prefix = path + ": ";
  for (const std::string& text : notices) {
    notice(prefix + text);
  }
  if (!is_standard_output(path)) {
    print_field(std::cout, "Wrote", path + " (" + std::string(name_of(format)) + ")");
    print_field(std::cout, "", size);
  }
}

}  // namespace

void run(const ConvertArguments& arguments, const Invocation& invocation) {
  const std::string& path = arguments.output.path;
  // A bad name is refused before the long part.
  const Format format = output_format(path, arguments.output.options);
  WriteOptions options{format, invocation.stop, arguments.graph.files(),
                       arguments.graph.options.weight_type.has_value()};
  refuse_overwriting(path, options.inputs);
  const GraphFile file = load_graph(arguments.graph, invocation.stop).file;
  options.is_gmns = file.node_file.has_value();
  print_written(path, format, write_graph(path, file.graph, options), describe_size(file.graph));
}

void run(const GenerateArguments& arguments, const Invocation& invocation) {
  // In the order of `WeightType`.
  constexpr std::array writers{&write_generated_graph<std::uint32_t>,
                               &write_generated_graph<std::uint64_t>, &write_generated_graph<float>,
                               &write_generated_graph<double>};
  const std::string& path = arguments.output.path;
  const Format format = output_format(path, arguments.output.options);
  WriteOptions options = arguments.output.options;
  options.stop = invocation.stop;
  const GeneratedFile file = writers.at(static_cast<std::size_t>(arguments.weight_type))(
      path, arguments.kind, arguments.options, options);
  print_written(
      path, format, file.notices,
      describe_size(arguments.options.vertex_count, file.arc_count, arguments.weight_type));
}

}  // namespace gpusssp::cli
