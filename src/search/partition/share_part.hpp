#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "search/partition/communicator.hpp"
#include "search/partition/share_search.hpp"
#include "verify/certificate.hpp"
#include "verify/forest.hpp"

namespace gpusssp::detail::partition {

/// A share with final distances, as a part in the sense of `verify/forest.hpp`.
template <Weight W>
class SharePart {
 public:
  SharePart(Communicator& ranks, const PlacedShare<W>& share,
            std::span<const Distance<W>> distances)
      : ranks_(ranks), placed_(share), share_(*share.rows) {
    attempt([&] { choose_ghosts(distances); });
  }

  [[nodiscard]] Vertex first_vertex() const { return share_.first_vertex; }
  [[nodiscard]] Vertex vertex_count() const { return share_.vertex_count(); }
  [[nodiscard]] std::size_t ghost_count() const { return share_.ghosts.size(); }
  [[nodiscard]] ArcIndex arc_count() const { return share_.arc_count(); }
  [[nodiscard]] Vertex vertex_in(Vertex slot) const { return share_.vertex_in(slot); }

  /// The crossing arcs are numbered after the inner ones.
  void for_each_arc(Vertex tail, const auto& visit) const {
    const auto visit_row = [&](const ShareRows<W>& rows, Vertex row, ArcIndex first_arc,
                               Vertex first_slot) {
      for (ArcIndex arc = rows.offsets[row]; arc < rows.offsets[row + 1]; ++arc) {
        visit(first_arc + arc, first_slot + rows.heads[arc], rows.weights[arc]);
      }
    };
    visit_row(share_.inner, tail, 0, 0);
    if (share_.border.contains(tail)) {
      visit_row(share_.crossing, share_.border.position_of(tail), share_.inner.heads.size(),
                vertex_count());
    }
  }

  /// The machine's other cores belong to other ranks.
  void for_tails(const auto& task) const { task(0, vertex_count()); }

  void attempt(const std::function<void()>& work) { ranks_.attempt(work); }
  [[nodiscard]] auto gather_all(const auto& value) { return ranks_.gather_all(value); }

  /// Only the ghosts to which an arc leads from a reached vertex get their values.
  template <class T>
  [[nodiscard]] SlotValues<T> with_ghosts(const std::vector<T>& own) {
    SlotValues<T> values{own};
    attempt([&] { values.ghosts.resize(is_wanted_.size()); });
    ranks_.ask(address(wanted_, placed_.first_vertices, std::identity()), values.ghosts.data(),
               [&](Vertex vertex) { return own[vertex - first_vertex()]; });
    // The answers lie side by side, and spread to their places from the last on.
    for (std::size_t ghost = is_wanted_.size(), left = wanted_.size(); left > 0;) {
      if (is_wanted_[--ghost]) {
        values.ghosts[ghost] = values.ghosts[--left];
      }
    }
    return values;
  }

  void exchange(const std::vector<Link>& links, const auto& attach) {
    attempt([&] { inbox_.resize(placed_.inbox_size()); });
    ranks_.exchange(
        address(links, placed_.first_vertices, std::mem_fn(&Link::vertex)), inbox_.data(),
        [&](std::size_t count) { std::ranges::for_each(std::span(inbox_).first(count), attach); });
  }

  [[nodiscard]] Finding first_of(const Finding& own) {
    constexpr std::uint64_t none = std::uint64_t{no_vertex} + 1;
    const std::vector vertices = gather_all(own ? own->vertex : none);
    const auto least = std::ranges::min_element(vertices);
    if (*least == none) {
      return std::nullopt;
    }
    Difference difference{static_cast<Vertex>(*least), own ? own->cause : ""};
    ranks_.broadcast(difference.cause, static_cast<int>(least - vertices.begin()));
    return difference;
  }

 private:
  void choose_ghosts(std::span<const Distance<W>> distances) {
    is_wanted_.resize(ghost_count());
    for (Vertex tail = 0; tail < std::min<std::size_t>(distances.size(), vertex_count()); ++tail) {
      if (distances[tail] != unreached<W>) {
        share_.for_each_crossing_arc(tail, [&](Vertex ghost, W) { is_wanted_[ghost] = true; });
      }
    }
    wanted_.reserve(std::count(is_wanted_.begin(), is_wanted_.end(), true));
    for (Vertex ghost = 0; ghost < is_wanted_.size(); ++ghost) {
      if (is_wanted_[ghost]) {
        wanted_.push_back(share_.ghosts[ghost]);
      }
    }
  }

  Communicator& ranks_;
  PlacedShare<W> placed_;
  const Share<W>& share_;
  std::vector<bool> is_wanted_;
  std::vector<Vertex> wanted_;
  std::vector<Link> inbox_;
};

}  // namespace gpusssp::detail::partition
