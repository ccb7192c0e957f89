#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <gpusssp/error.hpp>

#include "io/bytes/decompressor.hpp"
#include "support/message.hpp"

namespace gpusssp::detail::io {

/// Bytes that stay valid while the block, and the input that gave it, live.
struct Block {
  std::string_view bytes;
  std::unique_ptr<const std::string> copy;
};

/// The decompressed bytes of a file, front to back. A plain file is mapped, so its blocks cost
/// nothing; anything else streams through a buffer little larger than the largest block.
class Input {
 public:
  /// "-" is standard input.
  [[nodiscard]] static Input open(const std::filesystem::path& path);
  /// Refers to the caller's bytes.
  [[nodiscard]] static Input over(std::string_view bytes);

  /// The next `count` bytes, or all that are left, until the next call.
  [[nodiscard]] std::string_view peek(std::size_t count);
  /// The same bytes, consumed.
  Block take(std::size_t count);

  /// Unknown for a stream.
  [[nodiscard]] std::optional<std::uint64_t> bytes_left() const;
  /// These count the file's own bytes, compressed or not. A pipe's size is zero.
  [[nodiscard]] std::uint64_t file_position() const;
  [[nodiscard]] std::uint64_t file_size() const { return file_size_; }

 private:
  Input() = default;
  void refill(std::size_t count);

  std::string_view mapped_;
  std::shared_ptr<void> mapping_;
  std::unique_ptr<Decompressor> stream_;
  std::string buffer_;
  std::size_t buffer_start_ = 0;
  bool stream_ended_ = false;
  std::uint64_t file_size_ = 0;
};

/// An InputError that knows its line.
class LineError : public InputError {
 public:
  LineError(std::uint64_t line, const Message& cause)
      : InputError(detail::message("line ", line, ": ", cause)) {}
};

/// Calls `read(input)` on the opened file, and puts the file's name before any InputError.
template <class Read>
auto read_file(const std::filesystem::path& path, const Read& read) {
  const std::string name = path == "-" ? "standard input" : path.string();
  try {
    Input input = Input::open(path);
    return read(input);
  } catch (const LineError& error) {
    throw InputError(message(name, ", ", error.message()));
  } catch (const InputError& error) {
    throw InputError(message(name, ": ", error.message()));
  }
}

}  // namespace gpusssp::detail::io
