#pragma once

// Results on their way into a text file. Their rows are copied into blocks, whatever the size of
// the answers, and other threads format and write those while the next answers are found.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/bytes/output_file.hpp"
#include "io/results/result_formats.hpp"

namespace gpusssp::detail::io {

/// Consecutive rows of a file. Only the columns that its layout has are sure to be whole.
template <Weight W>
struct RowBlock {
  /// How many rows of the file come before these.
  std::size_t first_row = 0;
  std::vector<Vertex> sources;
  std::vector<Vertex> vertices;
  /// From 1, among the k nearest.
  std::vector<std::uint32_t> ranks;
  std::vector<Distance<W>> distances;
  std::vector<Vertex> predecessors;
  std::vector<Vertex> nearest_sources;
  std::vector<ArcIndex> arcs;
  std::vector<double> sums;
  std::vector<double> totals;
  Paths paths{{0}, {}, {}};

  [[nodiscard]] std::size_t count() const { return sources.size(); }

  void clear() {
    const auto clear_all = [](auto&... columns) { (columns.clear(), ...); };
    clear_all(sources, vertices, ranks, distances, predecessors, nearest_sources, arcs, sums,
              totals, paths.vertices, paths.arcs);
    paths.offsets.resize(1);
  }

  void append(const ResultRows<W>& rows, std::size_t begin, std::size_t end,
              const ResultLayout& layout) {
    const auto copy = [&](auto& to, const auto& from, std::size_t width = 1) {
      if (from.size() == rows.count * width) {
        to.insert(to.end(), from.begin() + (begin * width), from.begin() + (end * width));
      }
    };
    const auto compute = [&](auto& to, const auto& value_at) {
      to.resize(to.size() + (end - begin));
      std::ranges::generate(std::span(to).last(end - begin),
                            [&, row = begin]() mutable { return value_at(row++); });
    };
    compute(sources, [&](std::size_t row) { return rows.source(row); });
    compute(vertices, [&](std::size_t row) { return rows.vertex(row); });
    if (layout.k_nearest != 0) {
      compute(ranks, [&](std::size_t row) {
        return static_cast<std::uint32_t>(row % layout.k_nearest) + 1;
      });
    }
    if (layout.content == ResultLayout::Content::totals) {
      totals.push_back(rows.total);
    }
    copy(distances, rows.distances);
    copy(predecessors, rows.predecessors);
    copy(nearest_sources, rows.nearest_sources);
    copy(arcs, rows.arcs);
    copy(sums, rows.sums, layout.sum_names.size());
    if (rows.has_paths()) {
      append_paths(*rows.paths, begin, end);
    }
  }

 private:
  void append_paths(const Paths& from, std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) {
      paths.offsets.push_back(paths.offsets.back() + from.vertices_of(row).size());
    }
    const auto copy = [&](auto& to, const auto& steps) {
      if (steps.size() == from.vertices.size()) {
        to.insert(to.end(), steps.begin() + from.offsets[begin], steps.begin() + from.offsets[end]);
      }
    };
    copy(paths.vertices, from.vertices);
    copy(paths.arcs, from.arcs);
  }
};

/// A file of rows. Declare it after all that its format uses, so that its threads end first.
template <Weight W>
class TextRows {
 public:
  /// Runs on several threads at once. What it throws comes from a later call.
  using FormatRow =
      std::function<void(std::string& text, const RowBlock<W>& block, std::size_t row)>;

  /// `layout` must outlive it.
  TextRows(const std::filesystem::path& path, const ResultLayout& layout, bool skips_unreached,
           FormatRow format)
      : layout_(layout),
        skips_unreached_(skips_unreached),
        format_(std::move(format)),
        file_(path, layout.stop) {}

  /// Text that is no row, such as a header.
  void write(std::string_view text) {
    send_block();
    file_.write(text);
  }

  void add(const ResultRows<W>& rows) {
    for (std::size_t begin = 0; begin < rows.count;) {
      if (skips_unreached_ && rows.is_unreached(begin)) {
        ++begin;
        continue;
      }
      const std::size_t end = end_of_run(rows, begin);
      block_->append(rows, begin, end, layout_);
      if (block_->count() + block_->paths.vertices.size() >= block_size) {
        send_block();
      }
      begin = end;
    }
  }

  void commit() {
    send_block();
    file_.commit();
  }

 private:
  /// In rows and in the vertices of their paths: some hundred kilobytes of CSV.
  static constexpr std::size_t block_size = std::size_t{1} << 15;

  using Block = std::shared_ptr<RowBlock<W>>;

  /// Where the rows end that go into the block together with `begin`.
  [[nodiscard]] std::size_t end_of_run(const ResultRows<W>& rows, std::size_t begin) const {
    const std::size_t room = rows.has_paths() ? 1 : block_size - block_->count();
    const std::size_t limit = std::min(rows.count, begin + room);
    std::size_t end = skips_unreached_ ? begin + 1 : limit;
    while (end < limit && !rows.is_unreached(end)) {
      ++end;
    }
    return end;
  }

  void send_block() {
    if (block_->count() == 0) {
      return;
    }
    const Block full = std::exchange(block_, spare_block());
    block_->first_row = full->first_row + full->count();
    file_.write_later([this, full](std::string& text) {
      for (std::size_t row = 0; row < full->count(); ++row) {
        format_(text, *full, row);
      }
      full->clear();
      const std::scoped_lock lock(mutex_);
      spare_blocks_.push_back(full);
    });
  }

  /// Fresh pages would cost more than the copy into them.
  [[nodiscard]] Block spare_block() {
    const std::scoped_lock lock(mutex_);
    if (spare_blocks_.empty()) {
      return std::make_shared<RowBlock<W>>();
    }
    Block block = std::move(spare_blocks_.back());
    spare_blocks_.pop_back();
    return block;
  }

  const ResultLayout& layout_;
  bool skips_unreached_;
  FormatRow format_;
  Block block_ = std::make_shared<RowBlock<W>>();
  std::mutex mutex_;
  std::vector<Block> spare_blocks_;
  OutputFile file_;
};

}  // namespace gpusssp::detail::io
