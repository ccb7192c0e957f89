#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "io/bytes/descriptor.hpp"
#include "io/bytes/write_queue.hpp"

namespace gpusssp::detail::io {

/// The process's own descriptor that `path` stands for: 1 for "-" and `/dev/stdout`.
[[nodiscard]] std::optional<int> descriptor_named(const std::filesystem::path& path);

/// A file that appears whole, on `commit`, or not at all. Until then it has no name, so that even
/// a killed process leaves nothing behind; where the file system cannot do that, a temporary one.
/// Descriptors, devices and pipes are written directly, and a symbolic link is written through.
///
/// Other threads do the writing, so a failure comes from a later call, and from `commit` at the
/// latest: OutputError, or Interrupted on a stop request.
class OutputFile {
 public:
  using FormatRows = std::function<void(std::string& text, std::size_t begin, std::size_t end)>;

  explicit OutputFile(std::filesystem::path path, std::stop_token stop = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Where large temporary files belong: beside this one, or for a pipe in TMPDIR.
  [[nodiscard]] std::filesystem::path scratch_folder() const {
    return destination_.empty() ? std::filesystem::temp_directory_path()
                                : destination_.parent_path();
  }

  void write(std::string_view bytes);

  template <class T>
  void write_array(std::span<const T> values) {
    write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  }

  /// Writes what `format` makes, on another thread and at any time until the next `flush`.
  void write_later(WriteQueue::Format format);

  /// Formats rows `[0, count)` in parallel, a range at a time, and writes them in order.
  void write_rows(std::size_t count, const FormatRows& format);

  /// Waits until all is written. Flush all files of a set before committing the first.
  void flush();
  void commit();

 private:
  [[nodiscard]] Descriptor open();
  void send_buffer();
  void write_through(std::string_view bytes) const;
  void check_stop() const;
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::stop_token stop_;
  /// Both are empty when writing directly.
  std::filesystem::path destination_;
  std::filesystem::path temporary_;
  bool is_nameless_ = false;
  /// Removes a temporary file that has a name, even if this thread is stuck waiting for another.
  std::optional<std::stop_callback<std::function<void()>>> on_stop_;
  Descriptor file_;
  std::string buffer_;
  WriteQueue queue_;
};

}  // namespace gpusssp::detail::io
