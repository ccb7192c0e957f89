#pragma once

#include <filesystem>
#include <iterator>
#include <string>
#include <string_view>

namespace gpusssp::test {

[[nodiscard]] std::string environment_or(const char* variable, const std::string& fallback);

/// A file under GPUSSSP_SHARED_DIR, by default ../shared. Skips the running test without it.
[[nodiscard]] std::filesystem::path shared_file(const std::filesystem::path& name);

/// A file under GPUSSSP_DATA_DIR, by default the project's data/.
[[nodiscard]] std::filesystem::path data_file(const std::filesystem::path& name);

/// A file of the project's source. Skips the running test on a machine that lacks it.
[[nodiscard]] std::filesystem::path source_file(const std::filesystem::path& name);

[[nodiscard]] std::string contents_of(const std::filesystem::path& path);

/// A fresh folder that goes when the object does.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(std::string_view name) const {
    return path_ / name;
  }
  [[nodiscard]] auto file_count() const {
    return std::distance(std::filesystem::directory_iterator(path_), {});
  }
  std::filesystem::path write(std::string_view name, std::string_view contents);

 private:
  std::filesystem::path path_;
};

}  // namespace gpusssp::test
