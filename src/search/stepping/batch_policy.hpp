#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace gpusssp::detail::gpu {

/// Decides between giving each search the whole grid in turn, and giving many searches a block
/// each. It goes by the searches of the same run that the grid has already done.
class BatchPolicy {
 public:
  /// `bounded`: the searches may end early, so the graph's size says nothing about theirs.
  BatchPolicy(std::uint64_t vertex_count, std::uint64_t arc_count, bool bounded)
      : arcs_(static_cast<double>(arc_count)),
        vertices_(static_cast<double>(vertex_count)),
        bounded_(bounded) {}

  void observe(double grid_ms, std::uint64_t reached) {
    ++searches_;
    grid_ms_ += grid_ms;
    reached_ += static_cast<double>(reached);
  }

  /// Whether there have been enough searches to judge by.
  [[nodiscard]] bool is_informed() const { return searches_ >= (bounded_ ? bounded_trials : 1); }

  /// Whether `teams` blocks would do this many searches sooner than the grid. `fresh`: their
  /// workspaces have still to be allocated, and reset in full.
  [[nodiscard]] bool prefers_blocks(std::size_t searches, std::size_t teams, bool fresh) const {
    return teams > 0 && is_informed() && arcs_ <= max_arcs &&
           safety_factor * on_blocks_ms(searches, teams, fresh) < on_grid_ms(searches);
  }

  void observe_blocks(double ms, std::size_t searches, std::size_t teams) {
    wave_ms_ = ms / waves(searches, teams);
  }

  [[nodiscard]] bool has_timed_blocks() const { return wave_ms_ > 0; }

  /// The least that this many searches would take in the way that it prefers; zero before the
  /// first.
  [[nodiscard]] double least_ms(std::size_t searches, std::size_t teams, bool fresh) const {
    if (!prefers_blocks(searches, teams, fresh)) {
      return on_grid_ms(searches);
    }
    // Until blocks have been timed: their rate below is that of the worst graphs.
    constexpr double best_over_worst = 3.5;
    return has_timed_blocks() ? waves(searches, teams) * wave_ms_
                              : on_blocks_ms(searches, teams, fresh) / best_over_worst;
  }

  /// How many of `searches` the next launch of `teams` blocks takes, if a workspace can take
  /// several. Results keep streaming out, and those of a matrix keep to a bounded buffer.
  [[nodiscard]] static std::size_t batch_size(std::size_t searches, std::size_t teams,
                                              std::size_t targets_each) {
    const std::size_t affordable = max_results / (teams * std::max<std::size_t>(targets_each, 1));
    const std::size_t waves = std::min({searches / teams, max_searches_per_block, affordable});
    return std::min(searches, std::max<std::size_t>(waves, 1) * teams);
  }

  static constexpr std::size_t max_searches_per_block = 16;

 private:
  [[nodiscard]] static double waves(std::size_t searches, std::size_t teams) {
    return std::ceil(static_cast<double>(searches) / static_cast<double>(teams));
  }

  [[nodiscard]] double on_grid_ms(std::size_t searches) const {
    return static_cast<double>(searches) * grid_ms_ / std::max(searches_, 1);
  }

  [[nodiscard]] double on_blocks_ms(std::size_t searches, std::size_t teams, bool fresh) const {
    const double share = bounded_ ? reached_ / searches_ / vertices_ : 1;
    const double block_ms =
        std::max(on_grid_ms(1), share * (arcs_ + vertices_) / block_arcs_per_ms) +
        (vertices_ / block_skips_per_ms);
    const double setup_ms = fresh ? allocation_ms + (vertices_ / block_resets_per_ms) : 0;
    return setup_ms + (waves(searches, teams) * block_ms);
  }

  static constexpr std::size_t max_results = std::size_t{1} << 23;
  /// What one SM does while all the others are at work too: arcs searched, vertices reset, and
  /// untouched vertices passed over.
  static constexpr double block_arcs_per_ms = 150e3;
  static constexpr double block_resets_per_ms = 3e6;
  static constexpr double block_skips_per_ms = 30e6;
  static constexpr double allocation_ms = 2;
  static constexpr double safety_factor = 1.5;
  /// Bounded searches differ widely in size, so one is too few to judge by.
  static constexpr int bounded_trials = 4;
  /// Beyond this, one pass by one block would take longer than a stop request may wait.
  static constexpr double max_arcs = 1 << 26;

  double arcs_;
  double vertices_;
  bool bounded_;
  int searches_ = 0;
  double grid_ms_ = 0;
  double reached_ = 0;
  /// How long blocks took for a search each.
  double wave_ms_ = 0;
};

}  // namespace gpusssp::detail::gpu
