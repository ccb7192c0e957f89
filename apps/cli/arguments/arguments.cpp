#include "cli/arguments/arguments.hpp"

#include <filesystem>
#include <set>

#include <CLI/CLI.hpp>

#include <gpusssp/error.hpp>
#include <gpusssp/results.hpp>

#include "cli/arguments/graph_options.hpp"
#include "cli/arguments/option_kinds.hpp"
#include "cli/arguments/raster_options.hpp"
#include "cli/studies/options.hpp"

namespace gpusssp::cli {
namespace {

void add_query(CLI::App& app, SolveArguments& solve) {
  app.option_defaults()->group("Queries");
  auto* source =
      app.add_option("--source", solve.sources, "One tree for each; by default the first vertex")
          ->type_name("V[,V...]")
          ->allow_extra_args(false);
  auto* sources =
      app.add_option("--sources", solve.sources_file,
                     "The same from a DIMACS .ss file, a plain list, or rows of id,lon,lat")
          ->type_name("FILE")
          ->excludes(source);
  auto* nearest = app.add_flag_callback(
      "--nearest", [&solve] { solve.query.pairing = Pairing::nearest; },
      "One search from all sources at once");
  app.add_flag("--reverse", solve.solver.reverse,
               "Follow arcs backwards: distances to the sources");
  auto* target =
      app.add_option("--target", solve.target, "The distance and path to V")->type_name("V");
  auto* targets = app.add_option("--targets", solve.targets_file, "The sources x targets matrix")
                      ->type_name("FILE")
                      ->excludes(target);
  app.add_option("--pairs", solve.pairs_file, "Distances for a DIMACS .p2p file or a plain list")
      ->type_name("FILE")
      ->excludes(source, sources, nearest, target, targets);
  app.add_option("--source-column", solve.source_column, "Its column in --sources or --pairs")
      ->type_name("COLUMN");
  app.add_option("--target-column", solve.target_column, "Its column in --targets or --pairs")
      ->type_name("COLUMN");
  app.add_option("--query-encoding", solve.query_encoding, "As --encoding, for all but the graph")
      ->type_name("NAME");
  app.add_option("--cutoff", solve.cutoff, "Vertices farther than D count as unreached")
      ->type_name("D");
  app.add_flag_callback(
      "--one-based", [&solve] { solve.layout.base = IdBase::one; },
      "Count vertices from 1, not from 0");
}

void add_results(CLI::App& app, SolveArguments& solve) {
  app.option_defaults()->group("Results");
  app.add_option("-o,--output", solve.output,
                 "A .csv, .npy, .chk or .geojson file, or - for CSV on standard output")
      ->type_name("PATH");
  app.add_flag("--predecessors", solve.predecessors, "Add the shortest-path tree")
      ->excludes("--targets", "--pairs");
  add_choice(app, "--npy-type", solve.layout.npy_uint64,
             Choices<bool>{{"float64", false}, {"uint64", true}},
             "uint64 keeps distances above 2^53 exact");
  app.add_flag("--json", solve.json, "One JSON object a line instead of the summary");
  app.add_flag("--stats", solve.stats, "What the search did, and the device memory that it took");
  app.add_flag("--verify", solve.verify, "Check against Boost.Graph and the optimality conditions");
}

void add_planning(CLI::App& app, SolveArguments& solve) {
  app.option_defaults()->group("Planning");
  app.add_option("--no-through", solve.no_through_file,
                 "Vertices at which a path may start or end, but not pass")
      ->type_name("FILE");
  app.add_flag("--arcs", solve.query.arcs,
               "Name the arcs of routes and trees, by their position in the input");
  auto* paths = app.add_flag("--paths", solve.query.paths, "The path of each pair or target");
  auto* sums = app.add_option("--sum", solve.graph.options.kept_columns,
                              "Add up other columns along each path")
                   ->type_name("COLUMN[,COLUMN...]")
                   ->delimiter(',')
                   ->allow_extra_args(false);
  auto* reached_only = app.add_flag("--reached-only", solve.query.reached_only,
                                    "Leave what is unreached out of --output");
  auto* total =
      app.add_option("--total", solve.total_file,
                     "Rows of vertex and value, added up over what each source reaches")
          ->type_name("FILE")
          ->excludes("--arcs", sums, "--predecessors", "--target", "--targets", "--pairs");
  auto* k_nearest =
      app.add_option("--k-nearest", solve.query.k_nearest, "Each vertex's K nearest sources")
          ->type_name("K")
          ->each([&solve](const std::string& /*k*/) { solve.query.pairing = Pairing::nearest; })
          ->check(at_least(1))
          ->excludes("--arcs", sums, total, "--predecessors", "--target", "--targets", "--pairs");
  app.add_option(
         "--demand", solve.demand_file,
         "Rows of origin, destination and amount, or a TNTP trip table; -o gets each arc's load")
      ->type_name("FILE")
      ->excludes("--arcs", paths, sums, reached_only, total, k_nearest)
      ->excludes("--source", "--sources", "--nearest", "--target", "--targets", "--pairs",
                 "--predecessors");
  app.add_option(
         "--coordinates", solve.coordinates_file,
         "A DIMACS .co file, or rows of vertex, longitude and latitude, for places and GeoJSON")
      ->type_name("FILE");
  const auto add_columns = [&](const char* name, std::vector<std::string>& columns,
                               const std::string& file, const char* roles) {
    return add_list(app, name, columns, "The columns of " + file)->type_name(roles)->needs(file);
  };
  add_columns("--total-columns", solve.total_columns, "--total", "VERTEX,VALUE[,VALUE...]");
  add_columns("--demand-columns", solve.demand_columns, "--demand", "ORIGIN,DESTINATION,AMOUNT")
      ->excludes("--source-column", "--target-column");
  add_columns("--coordinate-columns", solve.coordinate_columns, "--coordinates", "VERTEX,X,Y");
}

void add_turns_and_places(CLI::App& app, SolveArguments& solve) {
  app.option_defaults()->group("Planning");
  app.add_option("--turns", solve.turns_file,
                 "Rows of from, via and to vertex, and a cost; inf bans the turn")
      ->type_name("FILE");
  add_list(app, "--turn-columns", solve.turn_columns, "The columns of --turns")
      ->type_name("FROM,VIA,TO,COST")
      ->needs("--turns");
  app.add_option("--places", solve.places_file,
                 "Rows of id,lon,lat; sources, targets, pairs and demand then name these ids")
      ->type_name("FILE");
  add_list(app, "--place-columns", solve.place_columns,
           "The columns of --places, or else of --sources and --targets")
      ->type_name("ID,LON,LAT");
  app.add_option("--max-snap", solve.max_snap, "How far from a street a place may be")
      ->type_name("METRES")
      ->capture_default_str();
  app.add_option("--snapped", solve.snapped_file,
                 "Write where each place landed, and how far away, as .csv or .geojson")
      ->type_name("PATH");
}

void add_execution(CLI::App& app, SolveArguments& solve) {
  app.option_defaults()->group("Running");
  add_choice(
      app, "--backend", solve.solver.backend,
      Choices<Backend>{{"auto", Backend::automatic}, {"gpu", Backend::gpu}, {"cpu", Backend::cpu}},
      "auto takes the GPU if there is one");
  add_choice(app, "--hierarchy", solve.solver.hierarchy,
             Choices<Hierarchy>{
                 {"auto", Hierarchy::automatic}, {"on", Hierarchy::on}, {"off", Hierarchy::off}},
             "Shortcuts that make many queries faster; auto builds them when they pay");
  app.add_option("--device", solve.device, "Which GPU")->type_name("N")->check(at_least(0));
  add_size(app, "--device-memory", solve.solver.device_memory,
           "The most to allocate on the GPU, such as 400M or 8G; the rest stays on the host");
  app.add_option("--repeat", solve.repeat, "Report the median of N solves after a warm-up")
      ->type_name("N")
      ->check(at_least(1));
  app.add_option("--delta", solve.delta, "A fixed window width, for experiments")->type_name("D");
  app.add_flag("--no-mpi", solve.no_mpi, "Work alone, even under mpirun or srun");
  app.add_flag("--partition", solve.partition,
               "Under mpirun or srun, the ranks share one Galois graph, and not its sources");
}

CLI::App* add_generate(CLI::App& app, GenerateArguments& generate) {
  CLI::App* command = app.add_subcommand("generate", "Write a random graph");
  GenerateOptions& options = generate.options;
  add_choice(*command, "KIND", generate.kind,
             Choices<GraphKind>{{"grid", GraphKind::grid},
                                {"road", GraphKind::road},
                                {"kronecker", GraphKind::kronecker},
                                {"uniform", GraphKind::uniform},
                                {"raster", GraphKind::raster},
                                {"voxels", GraphKind::voxels},
                                {"neighbours", GraphKind::neighbours},
                                {"graph500", GraphKind::graph500}},
             "The kind of graph")
      ->required();
  command->add_option("-o,--output", generate.output.path, "The file to write")
      ->type_name("PATH")
      ->required();
  add_output_format(*command, generate.output);
  command->option_defaults()->always_capture_default();
  auto* vertices = command->add_option("-n,--vertices", options.vertex_count, "How many vertices");
  command
      ->add_option_function<int>(
          "--scale", [&options](int scale) { options.vertex_count = Vertex{1} << scale; },
          "The same as a power of two")
      ->check(CLI::Range(0, 31))
      ->excludes(vertices);
  command->add_option("--edge-factor", options.edge_factor,
                      "Edges per vertex, for kronecker, graph500, uniform and neighbours");
  command->add_option("--max-weight", options.max_weight,
                      "The largest weight, or for raster and voxels the largest cost of a cell");
  command->add_option("--seed", options.seed, "Another seed gives another graph");
  command->add_flag("--directed", options.directed, "One arc per edge, not two");
  command->add_flag("--simple", options.simple, "No self-loops, and no parallel edges");
  const CLI::Option* weight_type =
      add_choice(*command, "--weight-type", generate.weight_type, weight_types(),
                 "By default u32, and f32 for graph500");
  command->callback([&generate, weight_type] {
    generate.output.options.reader_knows_weight_type = !weight_type->empty();
    if (generate.kind == GraphKind::graph500 && weight_type->empty()) {
      generate.weight_type = WeightType::f32;
    }
  });
  return command;
}

/// Fills in what follows from the flags.
void complete(SolveArguments& solve) {
  if (solve.pairs_file || solve.demand_file) {
    solve.query.pairing = Pairing::pairs;
  }
  if (solve.query.arcs || solve.demand_file) {
    solve.graph.options.arc_positions = ArcPositions::keep;
  }
  const auto file_name = [](const std::filesystem::path& path) { return path.filename().string(); };
  ResultLayout& layout = solve.layout;
  layout.graph_name = file_name(solve.graph.path);
  layout.query_name = file_name(solve.pairs_file.value_or(solve.sources_file.value_or("-")));
  layout.reverse = solve.solver.reverse;
  layout.inputs = solve.graph.files();
  for (const auto& file :
       {solve.sources_file, solve.targets_file, solve.pairs_file, solve.no_through_file,
        solve.demand_file, solve.total_file, solve.coordinates_file, solve.turns_file,
        solve.places_file, solve.raster.labels_file, solve.raster.starts_file}) {
    layout.inputs.emplace_back(file.value_or(""));
  }
}

void check(const SolveArguments& solve) {
  if (solve.graph.path.empty()) {
    throw InputError("no graph was given; see gpusssp --help");
  }
  if (solve.json && is_standard_output(solve.output.value_or(""))) {
    throw InputError("--json and -o - both want standard output");
  }
  const ResultFormat format = result_format(solve.output.value_or("-"));
  if (solve.layout.npy_uint64 && format != ResultFormat::npy) {
    throw InputError("--npy-type needs a .npy --output");
  }
  if (solve.query.pairing == Pairing::nearest && format == ResultFormat::chk) {
    throw InputError("a .chk file cannot hold the results of --nearest");
  }
  if (solve.demand_file && (format == ResultFormat::npy || format == ResultFormat::chk)) {
    throw InputError("the loads of --demand are written as .csv or .geojson");
  }
  if (solve.query.paths && !solve.pairs_file && !solve.targets_file && !solve.target) {
    throw InputError("--paths needs --pairs, --targets or --target");
  }
  if (solve.pairs_file || solve.demand_file
          ? solve.source_column.has_value() != solve.target_column.has_value()
          : (solve.source_column && !solve.sources_file) ||
                (solve.target_column && !solve.targets_file)) {
    throw InputError(
        "--source-column needs --sources, --target-column needs --targets, and --pairs or --demand "
        "take both or neither");
  }
  const std::vector<std::filesystem::path>& inputs = solve.layout.inputs;
  refuse_overwriting(solve.output.value_or(""), inputs);
  if (const std::optional<std::string>& snapped = solve.snapped_file) {
    const ResultFormat own = result_format(*snapped);
    if (own == ResultFormat::npy || own == ResultFormat::chk || is_standard_output(*snapped) ||
        std::filesystem::weakly_canonical(std::filesystem::absolute(*snapped)) ==
            std::filesystem::weakly_canonical(
                std::filesystem::absolute(solve.output.value_or("-")))) {
      throw InputError("--snapped needs a .csv or .geojson file of its own");
    }
    refuse_overwriting(*snapped, inputs);
  }
  if (std::ranges::count(inputs, "-") > 1) {
    throw InputError("only one file can come from standard input");
  }
}

void check_partition(const CLI::App& app, const SolveArguments& solve) {
  const auto refuse = [](const std::string& what) {
    throw InputError(what +
                     " does not work with --partition, which finds trees and routes, with --cutoff "
                     "and --nearest");
  };
  const std::set<std::string> exceptions{"--paths", "--reached-only"};
  const std::set<std::string> others{"--targets", "--pairs", "--reverse", "--no-mpi"};
  for (const CLI::Option* option : app.parse_order()) {
    if (const std::string name = option->get_name();
        option->get_group() == "Planning" ? !exceptions.contains(name) : others.contains(name)) {
      refuse(name);
    }
  }
  if (solve.solver.hierarchy == Hierarchy::on) {
    refuse("--hierarchy on");
  }
  if (solve.graph.path == "-" || solve.sources_file == "-") {
    throw InputError(
        "with --partition every rank reads the files, so none can come from standard input");
  }
}

/// The main command's options would otherwise pass before a subcommand, and do nothing.
void refuse_stray_options(const CLI::App& app) {
  if (!app.get_subcommands().empty() && !app.parse_order().empty()) {
    throw InputError(app.parse_order().front()->get_name() + " cannot stand before a subcommand");
  }
}

}  // namespace

std::optional<Command> parse_arguments(int argc, char** argv) {
  SolveArguments solve;
  InfoArguments info;
  ConvertArguments convert;
  GenerateArguments generate;

  CLI::App app("Exact single-source shortest paths on NVIDIA GPUs.", "gpusssp");
  app.set_version_flag("--version", "gpusssp " GPUSSSP_VERSION);
  app.require_subcommand(0, 1);
  const CLI::App* info_command = add_info(app, info);
  const CLI::App* convert_command = add_convert(app, convert);
  const CLI::App* generate_command = add_generate(app, generate);
  add_query(app, solve);
  add_results(app, solve);
  add_planning(app, solve);
  add_turns_and_places(app, solve);
  add_execution(app, solve);
  add_studies(app, solve);
  add_raster(app, solve);
  add_graph(app, solve.graph, "GRAPH");
  app.footer("Example: gpusssp graph.gr --source 0 -o distances.csv");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see gpusssp --help");
  }

  refuse_stray_options(app);
  if (info_command->parsed()) {
    return info;
  }
  if (convert_command->parsed()) {
    return convert;
  }
  if (generate_command->parsed()) {
    return generate;
  }
  complete(solve);
  if (solve.raster.is_given) {
    check_raster(app, solve);
  }
  complete_studies(solve);
  if (solve.partition) {
    check_partition(app, solve);
  }
  check(solve);
  return solve;
}

}  // namespace gpusssp::cli
