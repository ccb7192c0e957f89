#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>

#include "io/bytes/descriptor.hpp"

namespace gpusssp::detail::io {

/// How far the file itself has been read, compressed or not. A pipe's total is zero.
struct ReadProgress {
  std::uint64_t done = 0;
  std::uint64_t total = 0;
};

/// Bytes that come only in order.
class Stream {
 public:
  Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  /// Returns the number of bytes stored, which is zero only at the end.
  virtual std::size_t read(std::span<char> buffer) = 0;
  [[nodiscard]] virtual ReadProgress progress() const = 0;
};

/// Bytes taken from an input, which must outlive them. Those of a plain file are fetched only on
/// request, so that threads can fetch theirs side by side.
class Block {
 public:
  explicit Block(std::string_view bytes) : bytes_(bytes), size_(bytes.size()) {}
  Block(int file, std::uint64_t position, std::size_t size)
      : file_(file), position_(position), size_(size) {}

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Block part(std::size_t offset, std::size_t size) const {
    return file_ < 0 ? Block(std::string_view(bytes_).substr(offset, size))
                     : Block(file_, position_ + offset, size);
  }
  /// Fills `destination` with the bytes from `offset` on.
  void copy(std::size_t offset, std::span<char> destination) const;
  /// All of them; they lie in `spare` unless the block holds them itself.
  [[nodiscard]] std::string_view fetch(std::string& spare) const;

 private:
  std::string bytes_;
  int file_ = -1;
  std::uint64_t position_ = 0;
  std::size_t size_;
};

/// The bytes of a plain file or a stream, front to back. A file is read and not mapped, since
/// another program could shorten a mapped one, which ends a process with SIGBUS.
class Input {
 public:
  explicit Input(Descriptor file);
  explicit Input(std::unique_ptr<Stream> stream) : stream_(std::move(stream)) {}

  /// The next `count` bytes, or all that are left, until the next call.
  [[nodiscard]] std::string_view peek(std::size_t count);
  /// The same from `offset` on, without reading a plain file up to there.
  [[nodiscard]] std::string_view peek_at(std::size_t offset, std::size_t count);
  /// `count`, or the number of bytes left if that is less.
  [[nodiscard]] std::size_t available(std::size_t count);

  /// These consume as many bytes as are available.
  [[nodiscard]] Block take(std::size_t count);
  void skip(std::size_t count);

  /// Unknown for a stream.
  [[nodiscard]] std::optional<std::uint64_t> bytes_left() const;
  [[nodiscard]] ReadProgress progress() const;

  /// An unread input as a file to seek in. A stream is copied into a nameless temporary file.
  [[nodiscard]] Descriptor into_file(const std::stop_token& stop) &&;

 private:
  [[nodiscard]] std::size_t buffered() const { return buffer_.size() - buffer_start_; }
  void refill(std::size_t count);

  // Either a stream or a plain file.
  std::unique_ptr<Stream> stream_;
  bool stream_ended_ = false;
  Descriptor file_;
  std::uint64_t file_size_ = 0;

  /// The bytes consumed so far; the next ones may lie in the buffer.
  std::uint64_t position_ = 0;
  std::string buffer_;
  std::size_t buffer_start_ = 0;
  std::string far_bytes_;
};

}  // namespace gpusssp::detail::io
