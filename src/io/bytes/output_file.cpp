#include "io/bytes/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include <gpusssp/error.hpp>

#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_bytes = std::size_t{1} << 20;
constexpr std::size_t rows_per_piece = std::size_t{1} << 15;

/// The number in `/proc/self/fd/1`, under any name of that folder.
std::optional<int> descriptor_at(const fs::path& path) {
  std::error_code absent;
  return fs::equivalent(path.parent_path(), "/proc/self/fd", absent)
             ? parse<int>(path.filename().string())
             : std::nullopt;
}

}  // namespace

fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  path = fs::absolute(path, error);
  for (int link = 0; link < most_links && !descriptor_at(path); ++link) {
    const fs::path target = fs::read_symlink(path, error);
    if (error) {
      break;
    }
    path = path.parent_path() / target;
  }
  return path;
}

std::optional<int> descriptor_named(const fs::path& path) {
  return path == "-" ? STDOUT_FILENO : descriptor_at(follow_links(path));
}

OutputFile::OutputFile(const fs::path& path, std::stop_token stop)
    : name_(path == "-" ? "to standard output" : path.string()),
      destination_(follow_links(path)),
      stop_(std::move(stop)),
      queue_([this](std::string_view bytes) {
        check_stop();
        write_all(temporary_ ? temporary_->descriptor() : stream_, bytes, name_);
      }) {
  struct stat existing{};
  const std::optional descriptor = descriptor_named(path);
  const bool exists = ::stat(path.c_str(), &existing) == 0;
  if (descriptor) {
    // Opening it anew would lose its place, and `>>` its appending.
    stream_ = Descriptor(::dup(*descriptor));
  } else if (exists && !S_ISREG(existing.st_mode)) {
    stream_ = Descriptor(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (exists ? ::access(path.c_str(), W_OK) == 0 : errno == ENOENT) {
    temporary_.emplace(destination_.parent_path(), name_, TemporaryFile::Use::may_be_kept, stop_);
    if (exists) {
      ::fchmod(temporary_->descriptor().get(), existing.st_mode & ACCESSPERMS);
    }
  }
  if (!temporary_ && !stream_.is_open()) {
    fail_to_write(name_);
  }
}

void OutputFile::write(std::string_view bytes) {
  while (buffer_.size() + bytes.size() >= buffer_bytes) {
    const std::size_t room = buffer_bytes - buffer_.size();
    buffer_ += bytes.substr(0, room);
    bytes.remove_prefix(room);
    send_buffer();
    buffer_.reserve(buffer_bytes);
  }
  buffer_ += bytes;
}

void OutputFile::write_later(WriteQueue::Format format) {
  send_buffer();
  queue_.push(std::move(format));
}

void OutputFile::write_rows(std::size_t count, const FormatRows& format) {
  try {
    for (std::size_t begin = 0; begin < count; begin += rows_per_piece) {
      write_later([&format, begin, end = std::min(count, begin + rows_per_piece)](
                      std::string& text) { format(text, begin, end); });
    }
    queue_.finish();
  } catch (...) {
    queue_.abandon(std::current_exception());  // No thread may go on using `format`.
    throw;
  }
}

void OutputFile::flush() {
  send_buffer();
  queue_.finish();
}

Descriptor OutputFile::read_back() {
  flush();
  if (!temporary_) {
    throw OutputError(concat("cannot read back ", name_, ", which is no plain file"));
  }
  return temporary_->rewound();
}

void OutputFile::commit() {
  flush();
  if (temporary_) {
    temporary_->keep_as(destination_);
  } else if (::close(stream_.release()) != 0) {
    fail_to_write(name_);
  }
}

void OutputFile::send_buffer() {
  check_stop();
  if (!buffer_.empty()) {
    queue_.push(buffer_);
  }
}

void OutputFile::check_stop() const {
  if (stop_.stop_requested()) {
    throw Interrupted();
  }
}

}  // namespace gpusssp::detail::io
