#pragma once

#include <fcntl.h>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "io/bytes/input.hpp"
#include "io/bytes/temporary_file.hpp"

namespace gpusssp::detail::io {

/// A nameless file in which arrays wait until they are needed, once. Throws OutputError.
class Spool {
 public:
  /// Where an array waits.
  struct Ticket {
    std::uint64_t position;
    std::size_t bytes;
  };

  explicit Spool(const std::filesystem::path& folder)
      : file_(folder, "a temporary file in " + folder.string()) {}

  template <class T>
  [[nodiscard]] Ticket put(std::span<const T> values) {
    file_.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    return {std::exchange(size_, size_ + values.size_bytes()), values.size_bytes()};
  }

  /// Also gives the array's room on the disk back, where the file system can.
  template <class T>
  [[nodiscard]] std::vector<T> take(Ticket ticket) {
    std::vector<T> values(ticket.bytes / sizeof(T));
    Block(file_.descriptor().get(), ticket.position, ticket.bytes)
        .copy(0, {reinterpret_cast<char*>(values.data()), ticket.bytes});
    ::fallocate(file_.descriptor().get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                static_cast<off_t>(ticket.position), static_cast<off_t>(ticket.bytes));
    return values;
  }

 private:
  TemporaryFile file_;
  std::uint64_t size_ = 0;
};

}  // namespace gpusssp::detail::io
