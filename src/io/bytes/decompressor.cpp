#include "io/bytes/decompressor.hpp"

#include <archive.h>
#include <zlib.h>

#include <cstring>
#include <new>
#include <utility>

#include <gpusssp/error.hpp>

#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 18;
constexpr std::size_t gzip_header_bytes = 10;
constexpr std::size_t gzip_trailer_bytes = 8;

/// The fields after the magic number make a chance match in compressed data unlikely.
bool is_gzip_header(std::string_view bytes) {
  const auto field = [&](std::size_t index) { return static_cast<unsigned char>(bytes[index]); };
  return field(3) < 32 && field(8) <= 4 && (field(9) <= 19 || field(9) == 255);
}

}  // namespace

void GzipCheck::add_compressed(std::string_view bytes) {
  tail_ += bytes;
  const std::string_view window = tail_;
  constexpr std::string_view magic = "\x1f\x8b\x08";
  for (std::size_t at = window.find(magic);
       at != std::string_view::npos && at + gzip_header_bytes <= window.size();
       at = window.find(magic, at + 1)) {
    members_ += is_gzip_header(window.substr(at)) ? 1 : 0;
  }
  tail_.erase(0, tail_.size() - std::min(tail_.size(), gzip_header_bytes - 1));
}

void GzipCheck::add_decompressed(std::string_view bytes) {
  crc_ = static_cast<std::uint32_t>(
      crc32_z(crc_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

bool GzipCheck::passes() const {
  return members_ > 1 ||
         (tail_.size() >= gzip_trailer_bytes &&
          std::memcmp(&tail_[tail_.size() - gzip_trailer_bytes], &crc_, sizeof(crc_)) == 0);
}

Decompressor::Decompressor(Descriptor file)
    : file_(std::move(file)),
      block_(block_bytes, '\0'),
      archive_(archive_read_new(), archive_read_free) {
  if (!archive_) {
    throw std::bad_alloc();
  }
  archive_read_support_filter_gzip(archive_.get());
  archive_read_support_filter_bzip2(archive_.get());
  archive_read_support_filter_xz(archive_.get());
  archive_read_support_filter_zstd(archive_.get());
  archive_read_support_format_raw(archive_.get());
  archive_read_support_format_empty(archive_.get());

  const auto on_read = [](archive* /*reader*/, void* self, const void** block) -> la_ssize_t {
    return static_cast<Decompressor*>(self)->read_file(block);
  };
  if (archive_read_open(archive_.get(), this, nullptr, on_read, nullptr) != ARCHIVE_OK) {
    fail();
  }
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(archive_.get(), &entry);
  is_empty_ = status == ARCHIVE_EOF;
  if (status != ARCHIVE_OK && !is_empty_) {
    fail();
  }
  may_be_gzip_ = archive_filter_count(archive_.get()) == 2 &&
                 archive_filter_code(archive_.get(), 0) == ARCHIVE_FILTER_GZIP;
}

bool Decompressor::is_compressed() const {
  return archive_filter_count(archive_.get()) > 1;
}

std::size_t Decompressor::read(std::span<char> buffer) {
  const la_ssize_t count =
      is_empty_ ? 0 : archive_read_data(archive_.get(), buffer.data(), buffer.size());
  if (count < 0) {
    fail();
  }
  if (may_be_gzip_) {
    gzip_check_.add_decompressed({buffer.data(), static_cast<std::size_t>(count)});
    if (count == 0 && !gzip_check_.passes()) {
      throw InputError("the gzip stream is damaged: its checksum does not match its contents");
    }
  }
  return count;
}

std::ptrdiff_t Decompressor::read_file(const void** block) {
  const ssize_t count = TEMP_FAILURE_RETRY(::read(file_.get(), block_.data(), block_.size()));
  if (count < 0) {
    archive_set_error(archive_.get(), errno, "%s", last_error().c_str());
    return -1;
  }
  file_bytes_read_ += count;
  if (may_be_gzip_) {
    gzip_check_.add_compressed({block_.data(), static_cast<std::size_t>(count)});
  }
  *block = block_.data();
  return count;
}

void Decompressor::fail() const {
  const char* const cause = archive_error_string(archive_.get());
  throw InputError(concat("the data is cut off, damaged or unreadable",
                          cause != nullptr ? concat(" (", cause, ')') : ""));
}

}  // namespace gpusssp::detail::io
