#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gpusssp::cli {

/// A sum of products of numbers and columns, such as `0.02*toll+0.04*length`.
using Formula = std::string;

struct ClassArguments {
  std::string demand_file;
  std::string name{};
  double car_equivalent = 1;
  /// The arcs for which it is not zero.
  std::optional<Formula> closed{};
  std::optional<Formula> fixed_cost{};
};

/// What --betweenness and --equilibrium take beside a query.
struct StudyArguments {
  std::optional<std::string> source_weights_file;
  std::optional<std::string> target_weights_file;

  bool equilibrium = false;
  double gap = 1e-5;
  std::size_t max_iterations = 10'000;
  std::optional<Formula> capacity;
  std::optional<Formula> alpha;
  std::optional<Formula> beta;
  std::optional<Formula> fixed_cost;
  /// That of --demand comes first.
  std::vector<ClassArguments> classes;
  std::optional<std::string> save_file;
  std::optional<std::string> start_file;
  std::vector<std::uint64_t> selected_arcs;
  std::optional<std::string> pairs_output;
};

}  // namespace gpusssp::cli
