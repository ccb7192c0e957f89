#include "io/text/text_input.hpp"

#include <exception>
#include <string>

#include "support/parallel.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

constexpr std::size_t preview_bytes = std::size_t{1} << 20;
constexpr std::size_t longest_line = std::size_t{1} << 30;

/// What became of one chunk. Its first line's number is known only once all before it are done.
struct ChunkReport {
  std::uint64_t lines = 0;
  std::exception_ptr error;
};

[[noreturn]] void rethrow_at_line(const std::exception_ptr& error, std::uint64_t line) {
  try {
    std::rethrow_exception(error);
  } catch (const InputError& cause) {
    throw LineError(line, cause.message());
  }
}

}  // namespace

void checkpoint(const Input& input, const ReadOptions& options) {
  if (options.stop.stop_requested()) {
    throw Interrupted();
  }
  if (options.progress) {
    options.progress(input.file_position(), input.file_size());
  }
}

TextInput::TextInput(Input& input, const ReadOptions& options, std::size_t chunk_bytes)
    : input_(input), options_(options), chunk_bytes_(chunk_bytes) {
  const std::string_view start = input.peek(4096);
  if (start.empty()) {
    throw InputError("the file is empty");
  }
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    throw InputError("the text is in UTF-16; save it as UTF-8");
  }
  if (start.find('\0') != std::string_view::npos) {
    throw InputError(
        "this is neither UTF-8 text nor a Galois graph; unpack an archive (tar, zip), and save a "
        "spreadsheet as CSV");
  }
  if (start.starts_with("\xEF\xBB\xBF")) {
    input.take(3);
  }
}

Lines TextInput::preview() {
  return Lines(input_.peek(line_end(preview_bytes)));
}

bool TextInput::read_until(const std::function<bool(std::string_view)>& is_last) {
  while (const std::size_t length = line_end(0)) {
    const Block block = input_.take(length);
    ++line_number_;
    try {
      if (is_last(block.bytes.substr(0, block.bytes.find_first_of("\r\n")))) {
        return true;
      }
    } catch (const InputError& cause) {
      throw LineError(line_number_, cause.message());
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

// Workers take chunks under a lock and parse them outside it, so that one decompresses while the
// others parse.
void TextInput::for_each_chunk(const ParseChunk& parse) {
  std::mutex mutex;
  std::vector<ChunkReport> reports;
  bool stopped = false;
  const auto work = [&](std::size_t /*worker*/) {
    std::unique_lock lock(mutex);
    while (!std::exchange(stopped, true)) {  // stays set if taking the chunk throws
      checkpoint(input_, options_);
      const Block chunk = input_.take(line_end(chunk_bytes_ - 1));
      if (chunk.bytes.empty()) {
        return;
      }
      stopped = false;
      const std::size_t index = reports.size();
      reports.emplace_back();
      lock.unlock();

      Lines lines(chunk.bytes);
      std::exception_ptr error;
      try {
        parse(index, lines);
      } catch (...) {
        error = std::current_exception();
      }

      lock.lock();
      reports[index] = {lines.count(), error};
      stopped = stopped || error;
    }
  };

  const bool is_one_chunk = input_.peek(chunk_bytes_).size() < chunk_bytes_;
  const unsigned workers = is_one_chunk ? 1 : thread_count(options_.threads);
  parallel_for(workers, workers, work);
  for (const ChunkReport& report : reports) {
    line_number_ += report.lines;
    if (report.error) {
      rethrow_at_line(report.error, line_number_);
    }
  }
}

std::size_t TextInput::line_end(std::size_t offset) {
  for (std::size_t reach = 256; reach <= longest_line; reach *= 2) {
    const std::string_view text = input_.peek(offset + reach);
    const std::size_t end = text.find_first_of("\r\n", offset);
    // A CR at the edge may be half of a CRLF.
    if (end < text.size() - 1 && !text.empty()) {
      return end + (text.substr(end, 2) == "\r\n" ? 2 : 1);
    }
    if (text.size() < offset + reach) {
      return text.size();
    }
  }
  throw InputError("a line is longer than the limit of 1 GiB");
}

}  // namespace gpusssp::detail::io
