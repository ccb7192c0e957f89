#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include <gpusssp/results.hpp>

#include "io/bytes/output_file.hpp"

namespace gpusssp::detail::io {

/// A text file of rows. They are copied into blocks, whatever the size of their tables, and other
/// threads format and write those while the next answers are found.
///
/// Declare it after all that its format uses, so that its threads end first.
class TextRows {
 public:
  /// Appends all rows of a block, which has `first_row` before it in the file. It runs on several
  /// threads at once, and what it throws comes from a later call.
  using Format = std::function<void(std::string& text, const Table& block, std::size_t first_row)>;

  TextRows(const std::filesystem::path& path, const ResultLayout& layout, Format format);

  /// Text that is no row, such as a header.
  void write(std::string_view text);
  /// With `reached_only`, it leaves out the rows that have no distance.
  void add(const Table& table, bool reached_only);
  void commit();

 private:
  class Block;

  void send_block();

  Format format_;
  std::shared_ptr<Block> block_;
  std::size_t rows_sent_ = 0;
  std::mutex mutex_;
  /// Fresh pages would cost more than the copy into them.
  std::vector<std::shared_ptr<Block>> spare_blocks_;
  OutputFile file_;
};

}  // namespace gpusssp::detail::io
