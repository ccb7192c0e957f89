#pragma once

// The flags of --betweenness, of --equilibrium, and of totals with a decay.

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include <gpusssp/error.hpp>

#include "cli/arguments/arguments.hpp"
#include "cli/arguments/option_kinds.hpp"
#include "cli/report/console.hpp"
#include "cli/studies/formula.hpp"

namespace gpusssp::cli {

/// `FILE[,KEY=VALUE...]`
inline ClassArguments parse_class(const std::string& text) {
  const std::vector parts = split(text, ',');
  ClassArguments given{parts.empty() ? "" : parts.front()};
  for (const std::string& part : parts | std::views::drop(1)) {
    const std::string key = part.substr(0, part.find('='));
    const std::string value = part.substr(std::min(key.size() + 1, part.size()));
    if (key == "name" && !value.empty()) {
      given.name = value;
    } else if (key == "cars" && as_number(value)) {
      given.car_equivalent = as_number(value).value_or(0);
    } else if ((key == "closed" || key == "fixed-cost") && !value.empty()) {
      (key == "closed" ? given.closed : given.fixed_cost) = value;
    } else {
      throw CLI::ValidationError("--class", "'" + part +
                                                "' is none of name=NAME, cars=NUMBER, "
                                                "closed=FORMULA and fixed-cost=FORMULA");
    }
  }
  return given;
}

inline void add_decays(CLI::App& app, SolveArguments& solve) {
  const auto as_list = [](CLI::Option* option, const char* type) {
    return option->type_name(type)->delimiter(',')->allow_extra_args(false)->needs("--total");
  };
  as_list(app.add_option("--radii", solve.radii, "A total within each of these distances"),
          "D[,D...]")
      ->excludes("--cutoff");
  Choices<Decay> decays;
  for (const Decay decay :
       {Decay::none, Decay::linear, Decay::exponential, Decay::inverse, Decay::distance}) {
    decays.emplace(name_of(decay), decay);
  }
  const auto choose = [&solve, decays](const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      solve.query.decays.push_back(decays.at(name));
    }
  };
  as_list(app.add_option_function<std::vector<std::string>>(
              "--decay", choose, "How a value's share falls with distance"),
          "")
      ->check(CLI::IsMember(decays));
  app.add_option("--decay-rate", solve.query.decay_rate, "Makes the exponential exp(-R x distance)")
      ->type_name("R")
      ->needs("--decay");
}

inline void add_betweenness(CLI::App& app, SolveArguments& solve) {
  auto* own =
      app.add_flag("--betweenness", solve.query.betweenness,
                   "How many shortest paths pass each vertex, or with --arcs each arc")
          ->excludes("--pairs", "--nearest", "--predecessors", "--paths", "--sum", "--total",
                     "--reached-only", "--k-nearest", "--demand", "--repeat", "--stats");
  auto* sample = app.add_option("--sample", solve.query.counting.sample,
                                "Estimate it from N sources, drawn at random")
                     ->type_name("N")
                     ->check(at_least(1))
                     ->needs(own);
  app.add_option("--seed", solve.query.counting.seed, "Another seed draws other sources")
      ->type_name("N")
      ->needs(sample);
  app.add_option("--source-weights", solve.study.source_weights_file,
                 "Rows of vertex and weight; a pair counts with the product of its two")
      ->type_name("FILE")
      ->needs(own);
  app.add_option("--target-weights", solve.study.target_weights_file, "The same for targets")
      ->type_name("FILE")
      ->needs(own);
}

inline void add_equilibrium(CLI::App& app, StudyArguments& study) {
  auto* own = app.add_flag("--equilibrium", study.equilibrium,
                           "With --demand: the loads at which no trip gains by another path")
                  ->excludes("--betweenness", "--source", "--sources", "--nearest", "--target",
                             "--targets", "--pairs", "--predecessors", "--arcs", "--paths", "--sum",
                             "--total", "--reached-only", "--k-nearest", "--cutoff", "--reverse",
                             "--repeat", "--stats", "--verify", "--delta");
  const auto add = [&](const char* name, auto& target, const char* type, const char* help) {
    return app.add_option(name, target, help)->type_name(type)->needs(own);
  };
  add("--gap", study.gap, "G", "The relative gap to reach; by default 1e-5");
  add("--max-iterations", study.max_iterations, "N", "Fail after so many; by default 10,000")
      ->check(at_least(1));
  add("--capacity", study.capacity, "FORMULA", "Such as 1800*lanes; by default that column");
  add("--alpha", study.alpha, "FORMULA", "Of the BPR curve; by default its column, or 0.15");
  add("--beta", study.beta, "FORMULA", "The curve's power; by default its column, or 4");
  add("--fixed-cost", study.fixed_cost, "FORMULA", "Beside the time: 0.02*toll+0.04*length");
  const auto add_classes = [&study](const std::vector<std::string>& texts) {
    std::ranges::transform(texts, std::back_inserter(study.classes), parse_class);
  };
  app.add_option_function<std::vector<std::string>>(
         "--class", add_classes, "More demand, with name=, cars=, closed= and fixed-cost=")
      ->type_name("FILE[,KEY=VALUE...]")
      ->allow_extra_args(false)
      ->needs(own);
  add("--save", study.save_file, "PATH", "A .csv from which another run can start");
  add("--start", study.start_file, "FILE", "Go on from what --save wrote");
  add("--select-link", study.selected_arcs, "ARC[,ARC...]", "Tell whose trips take these arcs")
      ->delimiter(',')
      ->allow_extra_args(false);
  add("--pairs-output", study.pairs_output, "PATH",
      "A .csv of each pair's cost and time, and its trips on the selected arcs");
}

inline void add_studies(CLI::App& app, SolveArguments& solve) {
  app.option_defaults()->group("Planning");
  add_decays(app, solve);
  add_betweenness(app, solve);
  add_equilibrium(app, solve.study);
}

inline void complete_equilibrium(SolveArguments& solve) {
  StudyArguments& study = solve.study;
  ReadOptions& reading = solve.graph.options;
  for (const ClassArguments& own : study.classes) {
    solve.layout.inputs.emplace_back(own.demand_file);
  }
  if (solve.demand_file) {
    study.classes.insert(study.classes.begin(), {*solve.demand_file, "demand"});
  }
  if (study.classes.empty()) {
    throw InputError("--equilibrium needs --demand");
  }
  if (reading.weight_type.value_or(WeightType::f64) != WeightType::f64) {
    throw InputError("--equilibrium needs f64 weights; leave --weight-type out");
  }
  reading.weight_type = WeightType::f64;
  reading.arc_positions = ArcPositions::keep;
  reading.congestion = true;
  for (const auto& formula : {study.capacity, study.alpha, study.beta, study.fixed_cost}) {
    keep_columns(formula, reading.kept_columns);
  }
  for (ClassArguments& own : study.classes) {
    keep_columns(own.closed, reading.kept_columns);
    keep_columns(own.fixed_cost, reading.kept_columns);
    own.name = own.name.empty() ? std::filesystem::path(own.demand_file).stem().string() : own.name;
    if (std::ranges::count(study.classes, own.name, &ClassArguments::name) > 1) {
      throw InputError("two classes are named '" + own.name + "'; give one another name=");
    }
  }
}

inline void check_side_outputs(const SolveArguments& solve) {
  const auto place_of = [](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  };
  std::set taken{place_of(solve.output.value_or("-"))};
  for (const auto& path : {solve.study.pairs_output, solve.study.save_file}) {
    if (!path) {
      continue;
    }
    if (result_format(*path) != ResultFormat::csv || is_standard_output(*path) ||
        !taken.insert(place_of(*path)).second) {
      throw InputError("--pairs-output and --save each need a .csv file of their own");
    }
    refuse_overwriting(*path, solve.layout.inputs);
  }
}

/// Fills in what follows from these flags, once the others' inputs are listed.
inline void complete_studies(SolveArguments& solve) {
  const StudyArguments& study = solve.study;
  std::vector<std::filesystem::path>& inputs = solve.layout.inputs;
  if (!solve.radii.empty()) {
    solve.cutoff = exact(std::ranges::max(solve.radii));
  }
  if (solve.total_columns.size() > 2) {
    solve.query.value_names.assign(solve.total_columns.begin() + 1, solve.total_columns.end());
  }
  if (study.equilibrium) {
    complete_equilibrium(solve);
  }
  for (const auto& file :
       {study.source_weights_file, study.target_weights_file, study.start_file}) {
    inputs.emplace_back(file.value_or(""));
  }
  const ResultFormat format = result_format(solve.output.value_or("-"));
  const bool is_of_arcs = study.equilibrium || (solve.query.betweenness && solve.query.arcs);
  if (format == ResultFormat::npy ? is_of_arcs : format == ResultFormat::chk && solve.is_study()) {
    throw InputError("these results are written as .csv or .geojson");
  }
  if (study.equilibrium) {
    check_side_outputs(solve);
  }
}

}  // namespace gpusssp::cli
