#pragma once

#include <filesystem>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "io/bytes/manifest.hpp"
#include "io/bytes/output_file.hpp"

namespace gpusssp::detail::io {

/// An output, with its side files and its manifest if it needs any. They appear on `commit`, in
/// place of the earlier set of that name.
///
/// The caller named only the main file. So a side file is replaced or removed only if the earlier
/// manifest has its fingerprint, and no input ever is. What stands in the way is an InputError.
class FileSet {
 public:
  /// A side file's name is `stem` and a suffix.
  FileSet(const std::filesystem::path& path, std::filesystem::path stem,
          std::vector<std::filesystem::path> inputs, std::stop_token stop);

  [[nodiscard]] OutputFile& main() { return main_; }
  /// Opens it on the first call.
  [[nodiscard]] OutputFile& side_file(const std::string& suffix);
  /// For the manifest to say of the main file, which must be no stream.
  void record(const std::string& fact, std::string value) { facts_[fact] = std::move(value); }

  void commit();

 private:
  [[nodiscard]] std::filesystem::path beside(const std::string& suffix) const;
  [[nodiscard]] bool is_earlier_output(const std::string& suffix) const;

  std::filesystem::path stem_;
  std::filesystem::path manifest_path_;
  std::vector<std::filesystem::path> inputs_;
  std::stop_token stop_;
  bool has_earlier_manifest_;
  Manifest earlier_;
  std::map<std::string, std::string> facts_;
  OutputFile main_;
  std::map<std::string, OutputFile> side_files_;
};

}  // namespace gpusssp::detail::io
