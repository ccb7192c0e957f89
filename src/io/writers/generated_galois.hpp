#pragma once

// Writing a generated graph that is never in memory. Its edges come in no useful order, so this is
// a distribution sort through a temporary file: each *wave* of edges is dealt into *bands* of rows,
// each band is then sorted by itself, and at last the bands' arrays go out in the file's order.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <stop_token>
#include <utility>
#include <vector>

#include "graph/build.hpp"
#include "graph/generate.hpp"
#include "io/bytes/output_file.hpp"
#include "io/bytes/spool.hpp"
#include "io/formats/galois.hpp"

namespace gpusssp::detail::io {

/// How many of a graph's arcs to hold at a time. A wave's part for one band is then about 16,384
/// arcs or more, which a disk reads at nearly its full speed.
[[nodiscard]] inline double arcs_to_hold(double arc_count) {
  return std::max(0x1p20, std::sqrt(arc_count * 0x1p14));
}

template <Weight W>
class GeneratedGalois {
 public:
  /// Waves and bands span `stride` vertices.
  GeneratedGalois(GraphKind kind, const GenerateOptions& options, Vertex stride, Spool& spool,
                  std::stop_token stop)
      : options_(options),
        stride_(stride),
        spool_(spool),
        stop_(std::move(stop)),
        bands_(((options.vertex_count - 1) / stride) + 1) {
    deal(EdgeSource<W>(kind, options_));
    for (std::size_t band = 0; band < bands_.size(); ++band) {
      sort(band);
    }
  }

  [[nodiscard]] ArcIndex arc_count() const { return arc_count_; }
  [[nodiscard]] const WeightSample& sample() const { return sample_; }

  /// Once only.
  void write(OutputFile& file) {
    const auto copy = [&](Spool::Ticket Band::* array) {
      for (const Band& band : bands_) {
        file.write_array<char>(spool_.take<char>(band.*array));
      }
    };
    const GaloisHeader header{1, sizeof(W), options_.vertex_count, arc_count_};
    file.write_array(std::span(&header, 1));
    copy(&Band::row_ends);
    copy(&Band::heads);
    file.write(std::string(header.padding_bytes(), '\0'));
    copy(&Band::weights);
  }

 private:
  struct Band {
    /// Their tails count from the band's first row.
    std::vector<Spool::Ticket> arcs;
    Spool::Ticket row_ends{};
    Spool::Ticket heads{};
    Spool::Ticket weights{};
  };

  [[nodiscard]] Vertex first_of(std::size_t band) const {
    return static_cast<Vertex>(std::min<std::size_t>(band * stride_, options_.vertex_count));
  }

  void check_stop() const {
    if (stop_.stop_requested()) {
      throw Interrupted();
    }
  }

  void deal(const EdgeSource<W>& source) {
    for (std::size_t wave = 0; wave < bands_.size(); ++wave) {
      check_stop();
      std::vector<std::vector<Arc<W>>> hands(bands_.size());
      const auto add = [&](Vertex tail, Vertex head, W weight) {
        hands[tail / stride_].push_back({tail % stride_, head, weight});
      };
      for (const std::vector<Arc<W>>& batch : source.edges(first_of(wave), first_of(wave + 1))) {
        for (const auto& [tail, head, weight] : batch) {
          add(tail, head, weight);
          if (!options_.directed && tail != head) {
            add(head, tail, weight);
          }
        }
      }
      for (std::size_t band = 0; band < bands_.size(); ++band) {
        if (!hands[band].empty()) {
          bands_[band].arcs.push_back(spool_.put<Arc<W>>(hands[band]));
        }
      }
    }
  }

  void sort(std::size_t index) {
    check_stop();
    Band& band = bands_[index];
    std::vector<std::vector<Arc<W>>> batches;
    for (const Spool::Ticket ticket : std::exchange(band.arcs, {})) {
      batches.push_back(spool_.take<Arc<W>>(ticket));
    }
    const std::vector<std::span<const Arc<W>>> spans(batches.begin(), batches.end());
    Graph<W> rows = build_graph<W>(first_of(index + 1) - first_of(index), spans);
    if (options_.simple) {
      rows = simplified(rows, first_of(index));
    }
    std::vector<ArcIndex> row_ends(rows.vertex_count());
    std::ranges::transform(rows.offsets().subspan(1), row_ends.begin(),
                           [&](ArcIndex end) { return arc_count_ + end; });
    arc_count_ += rows.arc_count();
    band.row_ends = spool_.put<ArcIndex>(row_ends);
    band.heads = spool_.put(rows.heads());
    band.weights = spool_.put(rows.weights());
    sample_.add(rows.weights());
  }

  GenerateOptions options_;
  Vertex stride_;
  Spool& spool_;
  std::stop_token stop_;
  std::vector<Band> bands_;
  ArcIndex arc_count_ = 0;
  WeightSample sample_;
};

}  // namespace gpusssp::detail::io
