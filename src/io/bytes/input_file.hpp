#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>

#include <gpusssp/error.hpp>

#include "io/bytes/input.hpp"
#include "support/message.hpp"

namespace gpusssp::detail::io {

/// A file's data, out of whatever compression and archive it came in.
struct InputFile {
  /// "-" is standard input.
  [[nodiscard]] static InputFile open(const std::filesystem::path& path,
                                      const std::stop_token& stop = {});

  Input input;
  /// The name that it had in an archive.
  std::optional<std::string> member = std::nullopt;
};

/// An InputError that knows its line.
class LineError : public InputError {
 public:
  LineError(std::uint64_t line, const Message& cause)
      : InputError(detail::message("line ", line, ": ", cause)) {}
};

/// Calls `read(file)` on the opened file, and puts the file's name before any InputError.
template <class Read>
auto with_input_file(const std::filesystem::path& path, const std::stop_token& stop,
                     const Read& read) {
  std::string name = path == "-" ? "standard input" : path.string();
  try {
    InputFile file = InputFile::open(path, stop);
    if (file.member) {
      append(name, " (", printable(*file.member), ')');
    }
    return read(file);
  } catch (const LineError& error) {
    throw InputError(message(name, ", ", error.message()));
  } catch (const InputError& error) {
    throw InputError(message(name, ": ", error.message()));
  }
}

/// The same for a reader that needs only the bytes: `read(input)`.
template <class Read>
auto read_file(const std::filesystem::path& path, const Read& read) {
  return with_input_file(path, {}, [&](InputFile& file) { return read(file.input); });
}

}  // namespace gpusssp::detail::io
