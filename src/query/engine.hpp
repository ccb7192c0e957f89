#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include <gpusssp/solver.hpp>

#include "query/plan.hpp"

namespace gpusssp::detail {

/// What a query comes to as a whole.
template <Weight W>
struct Conclusion {
  /// If the plan has but one.
  Answer<W> answer;
  Loads loads;
};

/// What carries plans out, on its own copy of one network: the CPU, a GPU, or the ranks of a job.
template <Weight W>
class Engine {
 public:
  explicit Engine(NetworkOutline outline) : network(std::move(outline)) {}
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  /// Runs the plan's searches, and then has its outputs conclude. Throws Interrupted on a stop
  /// request, and InputError if a vertex that counts has a distance that outgrows `Distance<W>`.
  virtual void answer(const Plan<W>& plan, const TakeAnswer<W>& take,
                      Conclusion<W>& conclusion) = 0;

  /// The arcs are kept, and the arrays' lengths checked. If this throws, nothing has changed.
  virtual void set_weights(const NewWeights<W>& update) = 0;

  /// As in `Solver`.
  [[nodiscard]] virtual std::size_t peak_device_bytes() const { return 0; }
  [[nodiscard]] virtual HierarchyInfo hierarchy() const { return {}; }
  [[nodiscard]] virtual std::string memory_notice() const { return {}; }

  NetworkOutline network;
  SolverInfo info;
};

}  // namespace gpusssp::detail
