#include "io/bytes/input.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <system_error>

#include <gpusssp/error.hpp>

#include "io/bytes/temporary_file.hpp"

namespace gpusssp::detail::io {
namespace {

constexpr std::size_t refill_bytes = std::size_t{1} << 17;

class Pipe final : public Stream {
 public:
  explicit Pipe(Descriptor file) : file_(std::move(file)) {}

  std::size_t read(std::span<char> buffer) override {
    const ssize_t count = TEMP_FAILURE_RETRY(::read(file_.get(), buffer.data(), buffer.size()));
    if (count < 0) {
      throw InputError(last_error());
    }
    done_ += count;
    return count;
  }

  [[nodiscard]] ReadProgress progress() const override { return {done_, 0}; }

 private:
  Descriptor file_;
  std::uint64_t done_ = 0;
};

void read_at(int file, std::uint64_t position, std::span<char> destination) {
  while (!destination.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        ::pread(file, destination.data(), destination.size(), static_cast<off_t>(position)));
    if (count <= 0) {
      throw InputError(count < 0 ? last_error() : "the file was cut short while it was being read");
    }
    position += count;
    destination = destination.subspan(count);
  }
}

}  // namespace

void Block::copy(std::size_t offset, std::span<char> destination) const {
  if (file_ < 0) {
    bytes_.copy(destination.data(), destination.size(), offset);
  } else {
    read_at(file_, position_ + offset, destination);
  }
}

std::string_view Block::fetch(std::string& spare) const {
  if (file_ < 0) {
    return bytes_;
  }
  spare.resize(size_);
  copy(0, spare);
  return spare;
}

Input::Input(Descriptor file) {
  struct stat status{};
  if (::fstat(file.get(), &status) != 0) {
    throw InputError(last_error());
  }
  if (S_ISDIR(status.st_mode)) {
    throw InputError("this is a folder, not a file");
  }
  if (S_ISREG(status.st_mode) && status.st_size > 0 && ::lseek(file.get(), 0, SEEK_CUR) == 0) {
    file_ = std::move(file);
    file_size_ = status.st_size;
  } else {
    stream_ = std::make_unique<Pipe>(std::move(file));
  }
}

std::string_view Input::peek(std::size_t count) {
  if (buffered() < count) {
    refill(count);
  }
  return std::string_view(buffer_).substr(buffer_start_, count);
}

std::string_view Input::peek_at(std::size_t offset, std::size_t count) {
  const std::size_t end = available(offset + count);
  offset = std::min(offset, end);
  if (offset <= buffered()) {
    return peek(end).substr(offset);
  }
  far_bytes_.resize(end - offset);
  read_at(file_.get(), position_ + offset, far_bytes_);
  return far_bytes_;
}

std::size_t Input::available(std::size_t count) {
  return stream_ ? peek(count).size() : std::min<std::uint64_t>(count, file_size_ - position_);
}

Block Input::take(std::size_t count) {
  count = available(count);
  Block block = count <= buffered() ? Block(peek(count)) : Block(file_.get(), position_, count);
  skip(count);
  return block;
}

void Input::skip(std::size_t count) {
  count = available(count);
  buffer_start_ += std::min(count, buffered());
  position_ += count;
}

std::optional<std::uint64_t> Input::bytes_left() const {
  return stream_ ? std::nullopt : std::optional(file_size_ - position_);
}

ReadProgress Input::progress() const {
  return stream_ ? stream_->progress() : ReadProgress{position_, file_size_};
}

Descriptor Input::into_file(const std::stop_token& stop) && {
  if (!stream_) {
    return std::move(file_);
  }
  std::error_code absent;
  const TemporaryFile file(std::filesystem::temp_directory_path(absent),
                           "a temporary copy of the input in TMPDIR");
  for (std::string_view bytes = peek(refill_bytes); !bytes.empty(); bytes = peek(refill_bytes)) {
    if (stop.stop_requested()) {
      throw Interrupted();
    }
    file.write(bytes);
    skip(bytes.size());
  }
  return file.rewound();
}

void Input::refill(std::size_t count) {
  buffer_.erase(0, std::exchange(buffer_start_, 0));
  if (!stream_) {
    const std::size_t filled = buffer_.size();
    buffer_.resize(
        std::min<std::uint64_t>(std::max(count, filled + refill_bytes), file_size_ - position_));
    read_at(file_.get(), position_ + filled, std::span(buffer_).subspan(filled));
    return;
  }
  while (buffer_.size() < count && !stream_ended_) {
    const std::size_t filled = buffer_.size();
    buffer_.resize(filled + refill_bytes);
    const std::size_t added = stream_->read(std::span(buffer_).subspan(filled));
    buffer_.resize(filled + added);
    stream_ended_ = added == 0;
  }
}

}  // namespace gpusssp::detail::io
