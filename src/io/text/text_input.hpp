#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>
#include <gpusssp/read.hpp>

#include "io/bytes/input.hpp"
#include "io/text/lines.hpp"

namespace gpusssp::detail::io {

inline constexpr std::size_t default_chunk_bytes = std::size_t{1} << 21;

/// Reports progress, and throws Interrupted on a stop request.
void checkpoint(const Input& input, const ReadOptions& options);

/// A text file, read line by line or in parallel chunks of whole lines. Either way an InputError
/// from a callback comes back with its line number, and is the first in the file.
class TextInput {
 public:
  /// Skips a byte-order mark, and refuses data that is not text.
  TextInput(Input& input, const ReadOptions& options,
            std::size_t chunk_bytes = default_chunk_bytes);

  /// The whole lines of the next megabyte, left unread; valid until the next call.
  [[nodiscard]] Lines preview();

  /// Reads lines until `is_last(line)` is true. Returns false if the file ends first.
  bool read_until(const std::function<bool(std::string_view line)>& is_last);

  /// Reads up to the first line that is neither blank nor starts with `comment`, and parses that.
  /// `what` names the line if the file ends first.
  void read_header(char comment, std::string_view what, const std::function<void(Fields&)>& parse);

  /// Parses all other lines. Each chunk starts from a copy of `empty`, passes its lines to
  /// `parse_line(part, line)`, and calls `part.finish()`. Returns the parts in file order.
  template <class Part, class ParseLine>
  [[nodiscard]] std::vector<Part> parse_rest(const Part& empty, const ParseLine& parse_line) {
    std::mutex mutex;
    std::vector<Part> parts;
    for_each_chunk([&](std::size_t index, Lines& lines) {
      Part part = empty;
      while (const std::optional line = lines.next()) {
        parse_line(part, *line);
      }
      part.finish();
      const std::scoped_lock lock(mutex);
      parts.resize(std::max(parts.size(), index + 1), empty);
      parts[index] = std::move(part);
    });
    return parts;
  }

  /// The number of the last line read.
  [[nodiscard]] std::uint64_t line_number() const { return line_number_; }

 private:
  using ParseChunk = std::function<void(std::size_t index, Lines& lines)>;

  void for_each_chunk(const ParseChunk& parse);
  /// The length of the unread text up to the end of the line that holds byte `offset`.
  std::size_t line_end(std::size_t offset);

  Input& input_;
  const ReadOptions& options_;
  std::size_t chunk_bytes_;
  std::uint64_t line_number_ = 0;
};

}  // namespace gpusssp::detail::io
