#include "io/bytes/temporary_file.hpp"

#include <fcntl.h>

#include <cstdio>
#include <random>
#include <utility>

#include <gpusssp/error.hpp>

#include "support/text.hpp"

namespace gpusssp::detail::io {

void fail_to_write(std::string_view what) {
  const std::string cause = last_error();
  throw OutputError(concat("cannot write ", what, ": ", cause));
}

void write_all(const Descriptor& file, std::string_view bytes, std::string_view what) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(file.get(), bytes.data(), bytes.size()));
    if (written < 0) {
      fail_to_write(what);
    }
    bytes.remove_prefix(written);
  }
}

TemporaryFile::TemporaryFile(const std::filesystem::path& folder, std::string what, Use use,
                             const std::stop_token& stop)
    : what_(std::move(what)),
      hidden_name_(folder / concat(".gpusssp-", ::getpid(), '-', std::random_device()())) {
  const mode_t mode = use == Use::scratch ? 0600 : 0666;
  file_ = Descriptor(::open(folder.c_str(), O_RDWR | O_CLOEXEC | O_TMPFILE, mode));
  if (file_.is_open()) {
    return;
  }
  file_ = Descriptor(::open(hidden_name_.c_str(), O_RDWR | O_CLOEXEC | O_CREAT | O_EXCL, mode));
  if (!file_.is_open()) {
    fail_to_write(what_);
  }
  const auto remove_name = [name = hidden_name_] { ::unlink(name.c_str()); };
  if (use == Use::scratch) {
    remove_name();
  } else {
    has_name_ = true;
    on_stop_.emplace(stop, remove_name);
  }
}

TemporaryFile::~TemporaryFile() {
  if (has_name_) {
    ::unlink(hidden_name_.c_str());
  }
}

Descriptor TemporaryFile::rewound() const {
  Descriptor copy(::fcntl(file_.get(), F_DUPFD_CLOEXEC, 0));
  if (!copy.is_open() || ::lseek(copy.get(), 0, SEEK_SET) != 0) {
    fail_to_write(what_);
  }
  return copy;
}

void TemporaryFile::keep_as(const std::filesystem::path& path) {
  // Only a rename can replace a file in one step, and that needs a name.
  has_name_ = has_name_ || ::linkat(AT_FDCWD, concat("/proc/self/fd/", file_.get()).c_str(),
                                    AT_FDCWD, hidden_name_.c_str(), AT_SYMLINK_FOLLOW) == 0;
  if (!has_name_ || ::close(file_.release()) != 0 ||
      std::rename(hidden_name_.c_str(), path.c_str()) != 0) {
    fail_to_write(what_);
  }
  has_name_ = false;
}

}  // namespace gpusssp::detail::io
