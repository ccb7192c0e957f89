#include "search/hierarchy/query/shortcuts.hpp"

#include <type_traits>
#include <utility>

#include "search/hierarchy/query/ascent.hpp"
#include "search/hierarchy/query/descent_runner.hpp"
#include "search/hierarchy/query/meeting_runner.hpp"
#include "search/hierarchy/trace/tracer.hpp"

namespace gpusssp::detail::gpu {
namespace {

template <class Key, Weight W>
class KeyedShortcuts final : public Shortcuts<W> {
 public:
  using S = Sum<W>;

  KeyedShortcuts(Contracted<Key> contracted, const GraphView<W>& graph, DeviceResources& device,
                 const Tuning& tuning)
      : ascent_(std::move(contracted), device, tuning),
        descents_(ascent_, std::is_same_v<W, float>, device, tuning),
        meetings_(ascent_, device),
        tracer_(ascent_, graph, device, tuning) {}

  Descended<S> descend(std::span<const Search> searches, const Bounds<S>& bounds,
                       const DescentRequest& request) override {
    return descents_.descend(searches, bounds, request);
  }

  Met<S> meet(std::span<const Search> searches, const Bounds<S>& bounds) override {
    return meetings_.meet(searches, bounds);
  }

  Traced<W> trace(std::span<const Search> searches, const Bounds<S>& bounds,
                  const TraceRequest<W>& request) override {
    return tracer_.trace(searches, bounds, request);
  }

  void rest() override {
    ascent_.rest();
    descents_.rest();
    meetings_.rest();
    tracer_.rest();
  }

 private:
  Ascent<Key> ascent_;
  DescentRunner<Key> descents_;
  MeetingRunner<Key> meetings_;
  Tracer<Key, W> tracer_;
};

}  // namespace

template <class Key, Weight W>
std::unique_ptr<Shortcuts<W>> make_shortcuts(Contracted<Key> contracted, const GraphView<W>& graph,
                                             DeviceResources& device, const Tuning& tuning) {
  return std::make_unique<KeyedShortcuts<Key, W>>(std::move(contracted), graph, device, tuning);
}

#define GPUSSSP_INSTANTIATE(Key, W)                                                           \
  template std::unique_ptr<Shortcuts<W>> make_shortcuts(Contracted<Key>, const GraphView<W>&, \
                                                        DeviceResources&, const Tuning&);
GPUSSSP_FOR_EACH_KEY_AND_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
