#include "io/text/text_input.hpp"

#include <exception>
#include <string>

#include "io/bytes/decoder.hpp"
#include "io/text/foreign.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

constexpr std::size_t preview_bytes = std::size_t{1} << 20;
constexpr std::size_t longest_line = std::size_t{1} << 30;
/// Beyond this, a quote is taken to be left open.
constexpr std::size_t longest_joined_cell = std::size_t{1} << 24;

/// What became of one chunk. Its first line's number is known only once all before it are done.
struct ChunkReport {
  std::uint64_t lines = 0;
  std::exception_ptr error;
};

}  // namespace

void checkpoint(const Input& input, const ReadOptions& options) {
  if (options.stop.stop_requested()) {
    throw Interrupted();
  }
  if (options.progress) {
    const auto [done, total] = input.progress();
    options.progress(done, total);
  }
}

TextInput::TextInput(Input& input, const ReadOptions& options, std::size_t chunk_bytes)
    : input_(input), options_(options), chunk_bytes_(chunk_bytes) {
  decode(input, options.encoding);
  const std::string_view start = input.peek(4096);
  if (start.empty()) {
    throw InputError("the file is empty");
  }
  refuse_binary(start);
}

Lines TextInput::preview() {
  return Lines(input_.peek(line_end(preview_bytes)));
}

bool TextInput::read_until(const std::function<bool(std::string_view)>& is_last) {
  while (const std::size_t length = row_end(0)) {
    Rows rows = rows_of(input_.peek(length));
    const std::string_view row = rows.take();
    const std::uint64_t first_line = line_number_ + 1;
    line_number_ += rows.line_count();
    const bool was_last = at_line(first_line, [&] { return is_last(row); });
    input_.skip(length);
    if (was_last) {
      return true;
    }
  }
  return false;
}

void TextInput::read_header(char comment, std::string_view what,
                            const std::function<void(Fields&)>& parse) {
  const bool found = read_until([&](std::string_view line) {
    Fields fields(line);
    if (fields.at_end() || fields.starts_with(comment)) {
      return false;
    }
    parse(fields);
    fields.expect_end();
    return true;
  });
  if (!found) {
    throw InputError(concat("the file ends before ", what));
  }
}

bool TextInput::overruns(std::uint64_t records, const std::optional<Declared>& declared) {
  constexpr std::uint64_t worth_counting = 1 << 16;
  return declared && records > declared->count && records - declared->count > worth_counting;
}

Rows TextInput::rows_of(std::string_view text) const {
  const bool may_join = dialect_ && text.find('"') != std::string_view::npos;
  return {Lines(text), may_join ? &*dialect_ : nullptr};
}

// Workers take chunks under a lock, and fetch and parse them outside it, so that one decompresses
// while the others parse.
void TextInput::for_each_chunk(const ParseChunk& parse) {
  std::mutex mutex;
  std::vector<ChunkReport> reports;
  bool stopped = false;
  const auto work = [&](std::size_t /*worker*/) {
    std::string spare;
    std::unique_lock lock(mutex);
    while (!std::exchange(stopped, true)) {  // stays set if taking the chunk throws
      checkpoint(input_, options_);
      const Block chunk = input_.take(row_end(chunk_bytes_ - 1));
      if (chunk.size() == 0) {
        return;
      }
      stopped = false;
      const std::size_t index = reports.size();
      reports.emplace_back();
      lock.unlock();

      Rows rows = rows_of(chunk.fetch(spare));
      ChunkReport report;
      bool goes_on = false;
      try {
        goes_on = parse(index, rows);
        report.lines = rows.line_count();
      } catch (...) {
        report = {rows.first_line(), std::current_exception()};
      }

      lock.lock();
      reports[index] = report;
      stopped = stopped || !goes_on;
    }
  };

  const bool is_one_chunk = input_.available(chunk_bytes_) < chunk_bytes_;
  const unsigned workers = is_one_chunk ? 1 : thread_count(options_.threads);
  parallel_for(workers, workers, work);
  for (const ChunkReport& report : reports) {
    line_number_ += report.lines;
    if (report.error) {
      at_line(line_number_, [&] { std::rethrow_exception(report.error); });
    }
  }
}

std::size_t TextInput::line_end(std::size_t offset) {
  for (std::size_t reach = 256; reach <= longest_line; reach *= 2) {
    const std::string_view text = input_.peek_at(offset, reach);
    const std::size_t end = std::min(text.find('\n'), text.find('\r'));
    // A CR at the edge may be half of a CRLF.
    if (end < text.size() - 1 && !text.empty()) {
      return offset + end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
    }
    if (text.size() < reach) {
      return input_.available(offset + reach);
    }
  }
  throw InputError("a line is longer than the limit of 1 GiB");
}

std::size_t TextInput::row_end(std::size_t offset) {
  std::size_t length = line_end(offset);
  if (!dialect_ || input_.peek(length).find('"') == std::string_view::npos) {
    return length;
  }
  bool is_open = false;
  for (Lines lines(input_.peek(length)); const std::optional line = lines.next();) {
    is_open = dialect_->ends_in_quotes(*line, is_open);
  }
  for (const std::size_t limit = length + longest_joined_cell; is_open && length < limit;) {
    const std::size_t start = std::exchange(length, line_end(length));
    is_open = length > start && dialect_->ends_in_quotes(input_.peek(length).substr(start), true);
  }
  return length;
}

}  // namespace gpusssp::detail::io
