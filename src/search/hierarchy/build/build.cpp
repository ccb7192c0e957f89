#include "search/hierarchy/build/build.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <gpusssp/error.hpp>

#include "device/runtime/device.hpp"
#include "search/hierarchy/build/contraction.hpp"
#include "search/hierarchy/build/contraction_policy.hpp"
#include "search/hierarchy/build/first_links.hpp"
#include "search/hierarchy/query/meeting.hpp"
#include "search/hierarchy/survey.hpp"
#include "support/instantiate.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

template <Weight W>
class Builder {
 public:
  Builder(const GraphView<W>& graph, BuildRequest request, DeviceResources& device,
          const Tuning& tuning)
      : graph_(graph), request_(std::move(request)), device_(&device), tuning_(tuning) {}

  Built<W> build() && {
    // Keys need room for many arcs in a row. Narrow ones halve the memory that a descent moves.
    const double room = 16 * survey_weights(graph_, device_->context()).largest;
    if constexpr (std::is_integral_v<W>) {
      if (room < longest_way<std::uint32_t> && build_in<std::uint32_t>()) {
        return std::move(built_);
      }
    }
    if (room / 4 < longest_way<Sum<W>>) {
      static_cast<void>(build_in<Sum<W>>());
    }
    return std::move(built_);
  }

 private:
  /// Says whether the keys were wide enough.
  template <class Key>
  [[nodiscard]] bool build_in() {
    bool overflowed = false;
    std::optional<Contracted<Key>> contracted = contract<Key>(overflowed);
    if (!contracted) {
      return !overflowed;
    }
    built_.latest_start =
        (0.999 * std::min(longest_way<Key>, longest_way<Distance<W>>)) - contracted->distance_bound;
    if (built_.latest_start <= 0) {
      return false;
    }
    built_.shape = {contracted->levels.level_count, contracted->core, contracted->levels.has_table};
    built_.shortcuts = make_shortcuts(std::move(*contracted), graph_, *device_, tuning_);
    return true;
  }

  template <class Key>
  [[nodiscard]] std::optional<Contracted<Key>> contract(bool& overflowed) {
    const DeviceContext device = device_->context();
    ContractionPolicy policy({graph_.vertex_count, graph_.arc_count}, tuning_.hierarchy,
                             sizeof(Key));
    LinkGraph<Key> links(device);
    if (!load_links(graph_, policy, links, device, request_.stop)) {
      return std::nullopt;
    }
    Contraction<Key> contraction(links, device);
    for (double round_ms = 0; policy.goes_on(links.size());) {
      if (request_.stop.stop_requested()) {
        throw Interrupted();
      }
      const double began_ms = stopwatch_.elapsed_ms();
      built_.cut_short = began_ms + round_ms > request_.budget_ms;
      if (built_.cut_short || !contraction.contract_round(policy)) {
        break;
      }
      round_ms = stopwatch_.elapsed_ms() - began_ms;
    }
    overflowed = contraction.overflowed();
    const bool with_table = policy.tabulates(links.size()) && has_time_for_table<Key>(links.size());
    if (overflowed || !policy.is_worth_keeping(links.size(), with_table)) {
      return std::nullopt;
    }
    return std::move(contraction).finish(with_table, request_.stop);
  }

  /// Preparing a core for the engine would take a part of the budget too.
  template <class Key>
  [[nodiscard]] bool has_time_for_table(GraphSize core) {
    const double left_ms =
        std::max(request_.budget_ms - stopwatch_.elapsed_ms(), request_.budget_ms / 4);
    const bool has_time =
        ContractionPolicy::table_ms(core, sizeof(Key), multiprocessor_count()) <= left_ms;
    built_.cut_short = built_.cut_short || !has_time;
    return has_time;
  }

  GraphView<W> graph_;
  BuildRequest request_;
  DeviceResources* device_;
  Tuning tuning_;
  Stopwatch stopwatch_;
  Built<W> built_;
};

}  // namespace

template <Weight W>
void load_hierarchy_code(cudaStream_t stream) {
  using Key = std::conditional_t<std::is_integral_v<W>, std::uint32_t, double>;
  load_first_links_code(stream);
  load_link_graph_code(stream);
  load_prefix_sums_code(stream);
  load_contraction_code(stream);
  ClimbKernels<Key>::load();
  DescentKernels<Key>::load(std::is_same_v<W, float>);
  MeetingKernels<Key>::load();
}

template <Weight W>
Built<W> build_hierarchy(const GraphView<W>& graph, const BuildRequest& request,
                         DeviceResources& device, const Tuning& tuning) {
  try {
    return Builder<W>(graph, request, device, tuning).build();
  } catch (const OutOfDeviceMemory&) {
    return {.cut_short = true};
  }
}

#define GPUSSSP_INSTANTIATE(W)                                                                  \
  template void load_hierarchy_code<W>(cudaStream_t);                                           \
  template Built<W> build_hierarchy(const GraphView<W>&, const BuildRequest&, DeviceResources&, \
                                    const Tuning&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
