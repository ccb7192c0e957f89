#include "io/bytes/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>
#include <random>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>

#include "support/parallel.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_bytes = std::size_t{1} << 18;
constexpr std::size_t largest_write = std::size_t{1} << 24;
constexpr std::size_t rows_per_task = std::size_t{1} << 16;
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
    : path_(std::move(path)), stop_(std::move(stop)) {
  const std::optional descriptor = descriptor_named(path_);
  struct stat existing{};
  const bool exists = ::stat(path_.c_str(), &existing) == 0;
  if (descriptor) {
    // Opening it anew would lose its place, and `>>` its appending.
    file_ = Descriptor(::dup(*descriptor));
  } else if (exists && !S_ISREG(existing.st_mode)) {
    file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (exists ? ::access(path_.c_str(), W_OK) == 0 : errno == ENOENT) {
    destination_ = follow_links(path_);
    const fs::path folder = destination_.parent_path();
    temporary_ = folder / concat(".gpusssp-", ::getpid(), '-', std::random_device()());
    file_ = Descriptor(::open(folder.c_str(), O_WRONLY | O_CLOEXEC | O_TMPFILE, default_mode));
    is_nameless_ = file_.is_open();
    if (!is_nameless_) {
      file_ = Descriptor(
          ::open(temporary_.c_str(), O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, default_mode));
      on_stop_.emplace(stop_, [name = temporary_] { ::unlink(name.c_str()); });
    }
    if (exists && file_.is_open()) {
      ::fchmod(file_.get(), existing.st_mode & ACCESSPERMS);
    }
  }
  if (!file_.is_open()) {
    fail();
  }
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) {
    ::unlink(temporary_.c_str());
  }
}

void OutputFile::write(std::string_view bytes) {
  if (buffer_.size() + bytes.size() > buffer_bytes) {
    flush();
    write_through(bytes);
  } else {
    buffer_ += bytes;
  }
}

void OutputFile::write_rows(std::size_t count, const FormatRows& format) {
  std::vector<std::string> texts(std::size_t{2} * thread_count());
  for (std::size_t first = 0; first < count; first += texts.size() * rows_per_task) {
    const std::size_t tasks =
        std::min(texts.size(), (count - first + rows_per_task - 1) / rows_per_task);
    parallel_for(tasks, 0, [&](std::size_t task) {
      // A string of the thread's own, since neighbours in `texts` share a cache line.
      std::string text = std::move(texts[task]);
      text.clear();
      const std::size_t begin = first + (task * rows_per_task);
      format(text, begin, std::min(count, begin + rows_per_task));
      texts[task] = std::move(text);
    });
    for (const std::string& text : std::span(texts).first(tasks)) {
      write(text);
    }
  }
}

void OutputFile::flush() {
  write_through(buffer_);
  buffer_.clear();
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

void OutputFile::write_through(std::string_view bytes) {
  while (!bytes.empty()) {
    if (stop_.stop_requested()) {
      throw Interrupted();
    }
    const std::string_view part = bytes.substr(0, largest_write);
    const ssize_t written = TEMP_FAILURE_RETRY(::write(file_.get(), part.data(), part.size()));
    if (written < 0) {
      fail();
    }
    bytes.remove_prefix(written);
  }
}

void OutputFile::fail() const {
  const std::string cause = last_error();
  throw OutputError(
      concat("cannot write ", path_ == "-" ? "to standard output" : path_.string(), ": ", cause));
}

}  // namespace gpusssp::detail::io
