#include "io/results/text_rows.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <span>
#include <utility>
#include <variant>

#include <gpusssp/write.hpp>

#include "io/results/table_file.hpp"

namespace gpusssp::detail::io {
namespace {

/// In rows and in the items of their lists: some hundred kilobytes of CSV.
constexpr std::size_t block_size = std::size_t{1} << 15;

/// Some rows of a column, with a value or a list for each.
class ColumnCopy {
 public:
  explicit ColumnCopy(const Column& column) : heading_(column.heading), meaning_(column.meaning) {
    std::visit([&]<class T>(std::span<const T> /*values*/) { values_ = std::vector<T>(); },
               column.values);
    offsets_.resize(column.is_list() ? 1 : 0);
  }

  void append(const Column& from, std::size_t begin, std::size_t end) {
    std::visit(
        [&]<class T>(std::vector<T>& to) {
          const auto values = std::get<std::span<const T>>(from.values);
          if (from.is_list()) {
            for (std::size_t row = begin; row < end; ++row) {
              const std::span list = from.list_at(values, row);
              to.insert(to.end(), list.begin(), list.end());
              offsets_.push_back(to.size());
            }
          } else if (from.period == 1) {
            to.insert(to.end(), end - begin, from.at(values, 0));
          } else if (!values.empty() && from.width == 0 && from.repeat == 1 && end <= from.period) {
            const std::span run = values.subspan(from.first + begin, end - begin);
            to.insert(to.end(), run.begin(), run.end());
          } else {
            to.resize(to.size() + (end - begin));
            std::ranges::generate(std::span(to).last(end - begin),
                                  [&, row = begin]() mutable { return from.at(values, row++); });
          }
        },
        values_);
  }

  [[nodiscard]] std::size_t list_items() const { return offsets_.empty() ? 0 : offsets_.back(); }

  [[nodiscard]] Column view() const {
    return {heading_,
            meaning_,
            std::visit([](const auto& all) { return Column::Values(std::span(all)); }, values_),
            {},
            offsets_};
  }

  void clear() {
    std::visit([](auto& values) { values.clear(); }, values_);
    offsets_.erase(offsets_.begin() + (offsets_.empty() ? 0 : 1), offsets_.end());
  }

 private:
  std::string heading_;
  Meaning meaning_;
  std::variant<std::vector<std::uint32_t>, std::vector<std::uint64_t>, std::vector<float>,
               std::vector<double>, std::vector<std::uint8_t>>
      values_;
  std::vector<std::uint64_t> offsets_;
};

/// The first row from `begin` up to `end` that is reached, or is not; else `end`.
std::size_t find_row(const Column& distances, std::size_t begin, std::size_t end, bool reached) {
  std::visit(
      [&](auto values) {
        while (begin < end && is_none(distances.at(values, begin)) == reached) {
          ++begin;
        }
      },
      distances.values);
  return begin;
}

}  // namespace

class TextRows::Block {
 public:
  explicit Block(const Table& table)
      : columns_(table.columns.begin(), table.columns.end()),
        geometry_(table.geometry.begin(), table.geometry.end()),
        has_lists_(std::ranges::any_of(table.columns, &Column::is_list) ||
                   std::ranges::any_of(table.geometry, &Column::is_list)) {}

  [[nodiscard]] std::size_t row_count() const { return row_count_; }

  /// How many more rows to add before asking again. A list may be of any length.
  [[nodiscard]] std::size_t room() const {
    std::size_t size = row_count_;
    for (const auto* copies : {&columns_, &geometry_}) {
      for (const ColumnCopy& copy : *copies) {
        size += copy.list_items();
      }
    }
    return std::min(block_size - std::min(size, block_size), has_lists_ ? 1 : block_size);
  }

  void append(const Table& table, std::size_t begin, std::size_t end) {
    for (std::size_t index = 0; index < columns_.size(); ++index) {
      columns_[index].append(table.columns[index], begin, end);
    }
    for (std::size_t index = 0; index < geometry_.size(); ++index) {
      geometry_[index].append(table.geometry[index], begin, end);
    }
    row_count_ += end - begin;
  }

  [[nodiscard]] Table view() const {
    Table table{row_count_};
    std::ranges::transform(columns_, std::back_inserter(table.columns), &ColumnCopy::view);
    std::ranges::transform(geometry_, std::back_inserter(table.geometry), &ColumnCopy::view);
    return table;
  }

  void clear() {
    std::ranges::for_each(columns_, &ColumnCopy::clear);
    std::ranges::for_each(geometry_, &ColumnCopy::clear);
    row_count_ = 0;
  }

 private:
  std::vector<ColumnCopy> columns_;
  std::vector<ColumnCopy> geometry_;
  bool has_lists_;
  std::size_t row_count_ = 0;
};

TextRows::TextRows(const std::filesystem::path& path, const ResultLayout& layout, Format format)
    : format_(std::move(format)), file_(path, layout.stop) {
  refuse_overwriting(path, layout.inputs);
}

void TextRows::write(std::string_view text) {
  send_block();
  file_.write(text);
}

void TextRows::add(const Table& table, bool reached_only) {
  const Column* const distances = reached_only ? distances_of(table) : nullptr;
  const std::size_t rows = table.row_count;
  const auto next_wanted = [&](std::size_t row) {
    return distances != nullptr ? find_row(*distances, row, rows, true) : row;
  };
  for (std::size_t begin = next_wanted(0); begin < rows;) {
    if (!block_) {
      const std::scoped_lock lock(mutex_);
      if (spare_blocks_.empty()) {
        spare_blocks_.push_back(std::make_shared<Block>(table));
      }
      block_ = std::move(spare_blocks_.back());
      spare_blocks_.pop_back();
    }
    const std::size_t limit = std::min(rows, begin + block_->room());
    const std::size_t end =
        distances != nullptr ? find_row(*distances, begin, limit, false) : limit;
    block_->append(table, begin, end);
    if (block_->room() == 0) {
      send_block();
    }
    begin = next_wanted(end);
  }
}

void TextRows::commit() {
  send_block();
  file_.commit();
}

void TextRows::send_block() {
  if (!block_) {
    return;
  }
  const std::size_t first_row = std::exchange(rows_sent_, rows_sent_ + block_->row_count());
  file_.write_later([this, first_row, block = std::exchange(block_, nullptr)](std::string& text) {
    format_(text, block->view(), first_row);
    block->clear();
    const std::scoped_lock lock(mutex_);
    spare_blocks_.push_back(block);
  });
}

}  // namespace gpusssp::detail::io
