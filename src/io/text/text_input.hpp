#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>
#include <gpusssp/read.hpp>

#include "io/bytes/input_file.hpp"
#include "io/text/lines.hpp"
#include "io/text/table.hpp"

namespace gpusssp::detail::io {

/// A chunk is parsed while it still lies in the core's own cache.
inline constexpr std::size_t default_chunk_bytes = std::size_t{1} << 18;

/// Reports progress, and throws Interrupted on a stop request.
void checkpoint(const Input& input, const ReadOptions& options);

/// Calls `read()`, and blames `line` for any InputError.
template <class Read>
auto at_line(std::uint64_t line, const Read& read) {
  try {
    return read();
  } catch (const InputError& cause) {
    throw LineError(line, cause.message());
  }
}

/// How many records a header declares, and what they are called.
struct Declared {
  std::uint64_t count;
  std::string_view records;
};

/// A text file, read line by line or in parallel chunks of whole lines. Either way an InputError
/// from a callback comes back with its line number, and is the first in the file.
class TextInput {
 public:
  /// Decodes the text, and refuses data that is not text.
  TextInput(Input& input, const ReadOptions& options,
            std::size_t chunk_bytes = default_chunk_bytes);

  /// The whole lines of the next megabyte, left unread; valid until the next call.
  [[nodiscard]] Lines preview();

  /// From now on, lines with a break inside quotes between them count as one. The threads must
  /// then take turns to find where chunks end.
  void join_quoted_lines(const Dialect& dialect) { dialect_ = dialect; }

  /// Reads lines until `is_last(line)` is true. Returns false if the file ends first.
  bool read_until(const std::function<bool(std::string_view line)>& is_last);

  /// Reads up to the first line that is neither blank nor starts with `comment`, and parses that.
  /// `what` names the line if the file ends first.
  void read_header(char comment, std::string_view what, const std::function<void(Fields&)>& parse);

  /// Parses all other lines. Each chunk starts from a copy of `empty`, passes its lines to
  /// `parse_line(part, line)`, and calls `part.finish()`. Returns the parts in file order.
  /// Throws as soon as the parts' sizes add up to far more than `declared`, so that an endless file
  /// is not read to its end; the exact count is the caller's to check.
  template <class Part, class ParseLine>
  [[nodiscard]] std::vector<Part> parse_rest(
      const Part& empty, const ParseLine& parse_line,
      const std::optional<Declared>& declared = std::nullopt) {
    static_assert(std::is_nothrow_move_constructible_v<Part>,
                  "or a growing vector would copy them");
    std::mutex mutex;
    std::vector<Part> parts;
    std::uint64_t records = 0;
    std::atomic<std::size_t> last_size = 0;
    for_each_chunk([&](std::size_t index, Rows& rows) {
      Part part = empty;
      // Chunks are much alike, and arrays that grow would leave holes in the heap.
      const std::size_t expected = last_size;
      part.reserve(expected + (expected / 16));
      while (!rows.at_end()) {
        parse_line(part, rows.take());
      }
      part.finish();
      last_size = part.size();
      const std::scoped_lock lock(mutex);
      parts.resize(std::max(parts.size(), index + 1), empty);
      records += part.size();
      parts[index] = std::move(part);
      return !overruns(records, declared);
    });
    if (declared && overruns(records, declared)) {
      throw_too_many(declared->count, declared->records);
    }
    return parts;
  }

  [[nodiscard]] const ReadOptions& options() const { return options_; }
  /// The number of the last line read.
  [[nodiscard]] std::uint64_t line_number() const { return line_number_; }

 private:
  /// Returns whether to go on.
  using ParseChunk = std::function<bool(std::size_t index, Rows& rows)>;

  [[nodiscard]] static bool overruns(std::uint64_t records,
                                     const std::optional<Declared>& declared);
  [[nodiscard]] Rows rows_of(std::string_view text) const;

  void for_each_chunk(const ParseChunk& parse);
  /// The length of the unread text up to the end of the line that holds byte `offset`.
  std::size_t line_end(std::size_t offset);
  /// The same with the lines that are joined to that one.
  std::size_t row_end(std::size_t offset);

  Input& input_;
  const ReadOptions& options_;
  std::size_t chunk_bytes_;
  std::optional<Dialect> dialect_;
  std::uint64_t line_number_ = 0;
};

}  // namespace gpusssp::detail::io
