#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "io/bytes/descriptor.hpp"

namespace gpusssp::detail::io {

/// Throws the OutputError "cannot write `what`", with the last system call's cause.
[[noreturn]] void fail_to_write(std::string_view what);

void write_all(const Descriptor& file, std::string_view bytes, std::string_view what);

/// A file without a name, so that even a killed process leaves nothing behind. Where the file
/// system cannot name such a file later, one that may be kept has a hidden name meanwhile.
class TemporaryFile {
 public:
  enum class Use : std::uint8_t { scratch, may_be_kept };

  /// `what` names it in an OutputError.
  TemporaryFile(const std::filesystem::path& folder, std::string what, Use use = Use::scratch,
                const std::stop_token& stop = {});
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();

  [[nodiscard]] const Descriptor& descriptor() const { return file_; }
  void write(std::string_view bytes) const { write_all(file_, bytes, what_); }
  /// For reading from the start. Nothing may be written afterwards.
  [[nodiscard]] Descriptor rewound() const;

  /// Closes it, and puts it in the place of `path`, which lies in the same folder.
  void keep_as(const std::filesystem::path& path);

 private:
  std::string what_;
  std::filesystem::path hidden_name_;
  bool has_name_ = false;
  /// Removes the name even if this thread is stuck waiting for another.
  std::optional<std::stop_callback<std::function<void()>>> on_stop_;
  Descriptor file_;
};

}  // namespace gpusssp::detail::io
