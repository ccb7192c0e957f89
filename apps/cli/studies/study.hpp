#pragma once

#include <iostream>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

#include "cli/report/json.hpp"
#include "cli/studies/studies.hpp"

namespace gpusssp::cli {

/// What both studies are given, and how they report.
struct Study {
  const Question& question;
  const LoadedGraph& loaded;
  SolverOptions solver;
  std::stop_token stop;
  ResultLayout layout;
  const SolveArguments& arguments = question.arguments;

  /// Either `object` or the fields, each a caption and its text.
  void report(Json object, const std::vector<std::pair<std::string, std::string>>& fields,
              const SolverInfo& info, double solve_ms) const {
    const bool on_gpu = info.backend == Backend::gpu;
    if (!info.fallback_reason.empty()) {
      notice("solving on the CPU with Boost.Graph: " + info.fallback_reason);
    }
    if (arguments.json) {
      object["backend"] = on_gpu ? "gpu" : "cpu";
      object["solve_ms"] = solve_ms;
      print_line(std::cout, object);
      return;
    }
    std::ostream& out = is_standard_output(arguments.output.value_or("")) ? std::cerr : std::cout;
    print_graph(out, describe(loaded));
    print_field(out, "Device", info.device_name + (on_gpu ? "" : ", on the CPU"));
    for (const auto& [caption, text] : fields) {
      print_field(out, caption, text);
    }
    print_field(out, "Time", "read " + duration(loaded.read_ms) + ", solve " + duration(solve_ms));
    flush_output();
  }

  /// An integer label too long for 64 bits stays a string, which keeps its digits.
  [[nodiscard]] Json id(Vertex vertex) const {
    const std::string text = question.ids.id_of(vertex);
    const bool is_integer = question.ids.labels() == nullptr || question.ids.all_integers();
    const Json number = is_integer ? Json::parse(text, nullptr, false) : Json();
    return number.is_number_integer() ? number : Json(text);
  }
};

}  // namespace gpusssp::cli
