#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/bytes/descriptor.hpp"

struct archive;

namespace gpusssp::detail::io {

/// Compares a gzip stream with the CRC in its trailer, which libarchive reads but ignores. A stream
/// of several members is let through, since libarchive does not tell where each one ends.
class GzipCheck {
 public:
  void add_compressed(std::string_view bytes);
  void add_decompressed(std::string_view bytes);
  [[nodiscard]] bool passes() const;

 private:
  std::string tail_;
  std::uint64_t members_ = 0;
  std::uint32_t crc_ = 0;
};

/// The bytes of a file or pipe, through libarchive, which passes plain data on unchanged.
class Decompressor {
 public:
  explicit Decompressor(Descriptor file);
  // libarchive keeps this object's address.
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  ~Decompressor() = default;

  [[nodiscard]] bool is_compressed() const;
  [[nodiscard]] int descriptor() const { return file_.get(); }
  [[nodiscard]] std::uint64_t file_bytes_read() const { return file_bytes_read_; }

  /// Returns the number of bytes stored, which is zero only at the end.
  std::size_t read(std::span<char> buffer);

 private:
  std::ptrdiff_t read_file(const void** block);
  [[noreturn]] void fail() const;

  Descriptor file_;
  std::string block_;
  std::uint64_t file_bytes_read_ = 0;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  bool is_empty_ = false;
  bool may_be_gzip_ = true;
  GzipCheck gzip_check_;
};

}  // namespace gpusssp::detail::io
