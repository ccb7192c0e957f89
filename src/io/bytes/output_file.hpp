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
#include "io/bytes/temporary_file.hpp"
#include "io/bytes/write_queue.hpp"

namespace gpusssp::detail::io {

/// The process's own descriptor that `path` stands for: 1 for "-" and `/dev/stdout`.
[[nodiscard]] std::optional<int> descriptor_named(const std::filesystem::path& path);

/// Where a chain of symbolic links ends, whether or not a file is there. A descriptor ends it too.
[[nodiscard]] std::filesystem::path follow_links(std::filesystem::path path);

/// A file that appears whole, on `commit`, or not at all. A symbolic link is written through, and a
/// *stream*, which is a descriptor, a device or a pipe, is written directly.
///
/// Other threads do the writing, so a failure comes from a later call, and from `commit` at the
/// latest: OutputError, or Interrupted on a stop request.
class OutputFile {
 public:
  using FormatRows = std::function<void(std::string& text, std::size_t begin, std::size_t end)>;

  explicit OutputFile(const std::filesystem::path& path, std::stop_token stop = {});

  [[nodiscard]] bool is_stream() const { return !temporary_; }

  /// Where large temporary files belong: beside this one, or for a stream in TMPDIR.
  [[nodiscard]] std::filesystem::path scratch_folder() const {
    return is_stream() ? std::filesystem::temp_directory_path() : destination_.parent_path();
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
  /// All that was written, to a file that is no stream. Only `commit` may follow.
  [[nodiscard]] Descriptor read_back();
  void commit();

 private:
  void send_buffer();
  void check_stop() const;

  /// For messages.
  std::string name_;
  std::filesystem::path destination_;
  std::stop_token stop_;
  /// One of the two.
  std::optional<TemporaryFile> temporary_;
  Descriptor stream_;
  std::string buffer_;
  WriteQueue queue_;
};

}  // namespace gpusssp::detail::io
