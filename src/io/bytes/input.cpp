#include "io/bytes/input.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

namespace gpusssp::detail::io {

Input Input::open(const std::filesystem::path& path) {
  Descriptor file(path == "-" ? ::dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status{};
  if (!file.is_open() || ::fstat(file.get(), &status) != 0) {
    throw InputError(last_error());
  }
  if (S_ISDIR(status.st_mode)) {
    throw InputError("this is a folder, not a file");
  }

  Input input;
  if (S_ISREG(status.st_mode) && ::lseek(file.get(), 0, SEEK_CUR) == 0) {
    input.file_size_ = status.st_size;
  }
  input.stream_ = std::make_unique<Decompressor>(std::move(file));
  if (const std::size_t size = input.file_size_; size > 0 && !input.stream_->is_compressed()) {
    void* const start =
        ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, input.stream_->descriptor(), 0);
    if (start != MAP_FAILED) {
      input.mapping_ = {start, [size](void* address) { ::munmap(address, size); }};
      input.mapped_ = {static_cast<const char*>(start), size};
      input.stream_.reset();
    }
  }
  return input;
}

Input Input::over(std::string_view bytes) {
  Input input;
  input.mapped_ = bytes;
  input.file_size_ = bytes.size();
  return input;
}

std::string_view Input::peek(std::size_t count) {
  if (!stream_) {
    return mapped_.substr(0, count);
  }
  if (buffer_.size() - buffer_start_ < count) {
    refill(count);
  }
  return std::string_view(buffer_).substr(buffer_start_, count);
}

Block Input::take(std::size_t count) {
  const std::string_view bytes = peek(count);
  if (!stream_) {
    mapped_.remove_prefix(bytes.size());
    return {bytes, nullptr};
  }
  buffer_start_ += bytes.size();
  Block block{{}, std::make_unique<const std::string>(bytes)};
  block.bytes = *block.copy;
  return block;
}

std::optional<std::uint64_t> Input::bytes_left() const {
  return stream_ ? std::nullopt : std::optional(mapped_.size());
}

std::uint64_t Input::file_position() const {
  return stream_ ? stream_->file_bytes_read() : file_size_ - mapped_.size();
}

void Input::refill(std::size_t count) {
  constexpr std::size_t step = std::size_t{1} << 18;
  buffer_.erase(0, std::exchange(buffer_start_, 0));
  while (buffer_.size() < count && !stream_ended_) {
    const std::size_t filled = buffer_.size();
    buffer_.resize(filled + step);
    const std::size_t added = stream_->read(std::span(buffer_).subspan(filled));
    buffer_.resize(filled + added);
    stream_ended_ = added == 0;
  }
}

}  // namespace gpusssp::detail::io
