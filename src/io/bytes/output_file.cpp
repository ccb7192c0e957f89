#include "io/bytes/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <random>
#include <utility>

#include <gpusssp/error.hpp>

#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_bytes = std::size_t{1} << 20;
constexpr std::size_t rows_per_piece = std::size_t{1} << 15;
constexpr mode_t default_mode = 0666;

/// The number in `/proc/self/fd/1`, under any name of that folder.
std::optional<int> descriptor_at(const fs::path& path) {
  std::error_code absent;
  return fs::equivalent(path.parent_path(), "/proc/self/fd", absent)
             ? parse<int>(path.filename().string())
             : std::nullopt;
}

/// Where a chain of symbolic links ends, whether or not a file is there. A descriptor ends it too.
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

}  // namespace

std::optional<int> descriptor_named(const fs::path& path) {
  return path == "-" ? STDOUT_FILENO : descriptor_at(follow_links(path));
}

OutputFile::OutputFile(fs::path path, std::stop_token stop)
    : path_(std::move(path)),
      stop_(std::move(stop)),
      file_(open()),
      queue_([this](std::string_view bytes) { write_through(bytes); }) {}

Descriptor OutputFile::open() {
  Descriptor file;
  const std::optional descriptor = descriptor_named(path_);
  struct stat existing{};
  const bool exists = ::stat(path_.c_str(), &existing) == 0;
  if (descriptor) {
    // Opening it anew would lose its place, and `>>` its appending.
    file = Descriptor(::dup(*descriptor));
  } else if (exists && !S_ISREG(existing.st_mode)) {
    file = Descriptor(::open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (exists ? ::access(path_.c_str(), W_OK) == 0 : errno == ENOENT) {
    destination_ = follow_links(path_);
    const fs::path folder = destination_.parent_path();
    temporary_ = folder / concat(".gpusssp-", ::getpid(), '-', std::random_device()());
    file = Descriptor(::open(folder.c_str(), O_WRONLY | O_CLOEXEC | O_TMPFILE, default_mode));
    is_nameless_ = file.is_open();
    if (!is_nameless_) {
      file = Descriptor(
          ::open(temporary_.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, default_mode));
      on_stop_.emplace(stop_, [name = temporary_] { ::unlink(name.c_str()); });
    }
    if (exists && file.is_open()) {
      ::fchmod(file.get(), existing.st_mode & ACCESSPERMS);
    }
  }
  if (!file.is_open()) {
    fail();
  }
  return file;
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) {
    ::unlink(temporary_.c_str());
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

void OutputFile::commit() {
  flush();
  if (is_nameless_ && ::linkat(AT_FDCWD, concat("/proc/self/fd/", file_.get()).c_str(), AT_FDCWD,
                               temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    fail();
  }
  if (::close(file_.release()) != 0 ||
      (!temporary_.empty() && std::rename(temporary_.c_str(), destination_.c_str()) != 0)) {
    fail();
  }
  temporary_.clear();
}

void OutputFile::send_buffer() {
  check_stop();
  if (!buffer_.empty()) {
    queue_.push(buffer_);
  }
}

void OutputFile::write_through(std::string_view bytes) const {
  while (!bytes.empty()) {
    check_stop();
    const ssize_t written = TEMP_FAILURE_RETRY(::write(file_.get(), bytes.data(), bytes.size()));
    if (written < 0) {
      fail();
    }
    bytes.remove_prefix(written);
  }
}

void OutputFile::check_stop() const {
  if (stop_.stop_requested()) {
    throw Interrupted();
  }
}

void OutputFile::fail() const {
  const std::string cause = last_error();
  throw OutputError(
      concat("cannot write ", path_ == "-" ? "to standard output" : path_.string(), ": ", cause));
}

}  // namespace gpusssp::detail::io
