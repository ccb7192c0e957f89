#include "search/hierarchy/query/shortcuts.hpp"

#include <utility>

#include "search/hierarchy/query/ascent.hpp"
#include "search/hierarchy/query/descent_runner.hpp"
#include "search/hierarchy/query/meeting_runner.hpp"

namespace gpusssp::detail::gpu {
namespace {

template <class Key>
class KeyedShortcuts final : public Shortcuts<Sum<Key>> {
 public:
  KeyedShortcuts(Contracted<Key> contracted, bool as_floats, DeviceResources& device,
                 const Tuning& tuning)
      : ascent_(std::move(contracted), device, tuning),
        descents_(ascent_, as_floats, device, tuning),
        meetings_(ascent_, device) {}

  Descended<Sum<Key>> descend(std::span<const Search> searches,
                              const DescentRequest<Sum<Key>>& request) override {
    return descents_.descend(searches, request);
  }

  Met<Sum<Key>> meet(std::span<const Search> searches, bool with_paths, Sum<Key> limit,
                     const std::stop_token& stop) override {
    return meetings_.meet(searches, with_paths, limit, stop);
  }

  void rest() override {
    ascent_.rest();
    descents_.rest();
    meetings_.rest();
  }

 private:
  Ascent<Key> ascent_;
  DescentRunner<Key> descents_;
  MeetingRunner<Key> meetings_;
};

}  // namespace

template <class Key>
std::unique_ptr<Shortcuts<Sum<Key>>> make_shortcuts(Contracted<Key> contracted, bool as_floats,
                                                    DeviceResources& device, const Tuning& tuning) {
  return std::make_unique<KeyedShortcuts<Key>>(std::move(contracted), as_floats, device, tuning);
}

template std::unique_ptr<Shortcuts<std::uint64_t>> make_shortcuts(Contracted<std::uint32_t>, bool,
                                                                  DeviceResources&, const Tuning&);
template std::unique_ptr<Shortcuts<std::uint64_t>> make_shortcuts(Contracted<std::uint64_t>, bool,
                                                                  DeviceResources&, const Tuning&);
template std::unique_ptr<Shortcuts<double>> make_shortcuts(Contracted<double>, bool,
                                                           DeviceResources&, const Tuning&);

}  // namespace gpusssp::detail::gpu
