#pragma once

// The options that read and write graphs. This is a header so that CLI11, which is slow to compile,
// stays in one translation unit.

#include <string>

#include "cli/arguments/arguments.hpp"
#include "cli/arguments/option_kinds.hpp"

namespace gpusssp::cli {

inline void add_graph(CLI::App& app, GraphArguments& graph, const std::string& name) {
  app.add_option(name, graph.path, "A graph file, or - for standard input")->type_name("");
  app.option_defaults()->group("Reading");
  ReadOptions& options = graph.options;
  add_choice(app, "--format", options.format,
             by_name({Format::dimacs, Format::galois, Format::pace, Format::mtx, Format::metis,
                      Format::edges, Format::tntp, Format::osm}),
             "The graph's format, where its content does not tell");
  add_choice(app, "--profile", options.profile,
             by_name({Profile::car, Profile::bicycle, Profile::foot}),
             "Who travels on an OpenStreetMap file; by default a car");
  add_speeds(app, "--speeds", options.speeds,
             "In place of the profile's, such as residential=20,track=10");
  add_switch(app, options.direction, {"--directed", Direction::directed},
             {"--undirected", Direction::undirected}, "Take each row as one arc, as listed",
             "Add the reverse of each arc");
  app.add_flag("--unweighted", options.unweighted, "Give every arc weight 1");
  add_choice(app, "--weight-type", options.weight_type, weight_types(),
             "By default integers stay integers, and reals are f64");
  app.add_option("--columns", options.columns, "A table's columns, by name or by position from 1")
      ->type_name("FROM,TO[,WEIGHT]")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_option("--reverse-weight", options.reverse_weight,
                 "Each row also gives the arc back; a negative weight then closes an arc")
      ->type_name("COLUMN");
  app.add_option("--encoding", options.encoding,
                 "Of text that is not UTF-8 and has no byte-order mark, such as windows-1252")
      ->type_name("NAME");
  add_choice(app, "--decimal", options.decimal_mark,
             Choices<DecimalMark>{{"point", DecimalMark::point}, {"comma", DecimalMark::comma}},
             "The decimal mark, where numbers such as 1.200 do not show it");
  app.add_flag("--keep-na", options.keep_na, "A bare NA or null is a label, not a missing cell");
  add_switch(app, options.comments, {"--comments", true}, {"--no-comments", false},
             "A line that starts with # or % is a comment",
             "A line that starts with # or % is a row");
  add_switch(app, options.header, {"--header", true}, {"--no-header", false},
             "An edge list's first row is a header", "An edge list's first row is an arc");
  app.add_option_function<std::string>(
         "--labels", [&options](const std::string& path) { options.labels = path; },
         "The labels that convert left beside a graph")
      ->type_name("FILE");
  app.add_option("--threads", options.threads, "Threads that parse; by default one for each core")
      ->type_name("N")
      ->check(CLI::Range(1, 1024).description(""));
}

inline void add_output_format(CLI::App& app, OutputArguments& output) {
  add_choice(app, "--to", output.options.format,
             by_name({Format::galois, Format::dimacs, Format::mtx, Format::edges}),
             "By default the extension's: .gr (Galois), .dimacs, .mtx, .csv or .tsv");
}

inline CLI::App* add_info(CLI::App& app, InfoArguments& info) {
  CLI::App* command = app.add_subcommand("info", "Describe a graph");
  command->add_flag("--json", info.json, "As one JSON object");
  add_graph(*command, info.graph, "GRAPH");
  command->get_option("GRAPH")->required();
  return command;
}

inline CLI::App* add_convert(CLI::App& app, ConvertArguments& convert) {
  CLI::App* command = app.add_subcommand("convert", "Write a graph in another format");
  add_output_format(*command, convert.output);
  add_graph(*command, convert.graph, "IN");
  command->get_option("IN")->required();
  command->add_option("OUT", convert.output.path, "The file to write")->type_name("")->required();
  return command;
}

}  // namespace gpusssp::cli
