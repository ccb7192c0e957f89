#pragma once

#include <stdexcept>
#include <stop_token>

#include "cli/arguments/arguments.hpp"
#include "cli/ranks/ranks.hpp"

namespace gpusssp::cli {

struct Invocation {
  char** argv;
  std::stop_token stop;
};

/// --verify found a difference.
class WrongAnswer : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

void run(const SolveArguments& arguments, const Invocation& invocation);
void run(const InfoArguments& arguments, const Invocation& invocation);
void run(const ConvertArguments& arguments, const Invocation& invocation);
void run(const GenerateArguments& arguments, const Invocation& invocation);

void solve_raster(const SolveArguments& arguments, const Ranks& ranks, const std::stop_token& stop);

/// Only `gpusssp-mpi` can.
void solve_partitioned(const SolveArguments& arguments, const Ranks& ranks,
                       const std::stop_token& stop);

}  // namespace gpusssp::cli
