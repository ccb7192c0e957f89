#pragma once

// `NAME.gpusssp`, the manifest of the file `NAME`: what that file cannot say itself, and which side
// files were written with it. Fingerprints tie them all together.

#include <cstdint>
#include <filesystem>
#include <map>
#include <stop_token>
#include <string>

#include "io/bytes/input.hpp"

namespace gpusssp::detail::io {

struct Fingerprint {
  std::uint64_t bytes = 0;
  std::uint32_t crc32 = 0;

  /// Of all that is left of the input.
  [[nodiscard]] static Fingerprint of(Input input, const std::stop_token& stop);
  /// Of a plain file's size and its first and last bytes, for a reader that takes only a part.
  [[nodiscard]] static Fingerprint of_ends(Input input);

  friend bool operator==(const Fingerprint&, const Fingerprint&) = default;
};

struct Manifest {
  static constexpr const char* suffix = ".gpusssp";

  std::map<std::string, std::string> facts;
  /// Of the main file, if there are facts about it.
  Fingerprint file;
  Fingerprint file_ends;
  /// By their suffixes, so that the files can be renamed together.
  std::map<std::string, Fingerprint> side_files;

  /// Throws InputError if the file is no manifest.
  [[nodiscard]] static Manifest read(const std::filesystem::path& path);
  [[nodiscard]] std::string text() const;
};

}  // namespace gpusssp::detail::io
