#pragma once

#include <fcntl.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>

#include "io/bytes/descriptor.hpp"
#include "io/bytes/input.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {

/// A nameless file in which arrays wait until they are needed, once. Throws OutputError.
class Spool {
 public:
  /// Where an array waits.
  struct Ticket {
    std::uint64_t position;
    std::size_t bytes;
  };

  explicit Spool(std::filesystem::path folder) : folder_(std::move(folder)) {
    std::string name = folder_ / ".gpusssp-XXXXXX";
    file_ = Descriptor(::mkostemp(name.data(), O_CLOEXEC));
    if (!file_.is_open()) {
      fail();
    }
    ::unlink(name.c_str());
  }

  template <class T>
  [[nodiscard]] Ticket put(std::span<const T> values) {
    for (std::span bytes = std::as_bytes(values); !bytes.empty();) {
      const ssize_t written = TEMP_FAILURE_RETRY(::write(file_.get(), bytes.data(), bytes.size()));
      if (written < 0) {
        fail();
      }
      bytes = bytes.subspan(written);
    }
    return {std::exchange(size_, size_ + values.size_bytes()), values.size_bytes()};
  }

  /// Also gives the array's room on the disk back, where the file system can.
  template <class T>
  [[nodiscard]] std::vector<T> take(Ticket ticket) {
    std::vector<T> values(ticket.bytes / sizeof(T));
    Block(file_.get(), ticket.position, ticket.bytes)
        .copy(0, {reinterpret_cast<char*>(values.data()), ticket.bytes});
    ::fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                static_cast<off_t>(ticket.position), static_cast<off_t>(ticket.bytes));
    return values;
  }

 private:
  [[noreturn]] void fail() const {
    const std::string cause = last_error();
    throw OutputError(concat("cannot write a temporary file in ", folder_.string(), ": ", cause));
  }

  std::filesystem::path folder_;
  Descriptor file_;
  std::uint64_t size_ = 0;
};

}  // namespace gpusssp::detail::io
