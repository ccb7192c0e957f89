#include "support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>

#include <catch2/catch_test_macros.hpp>

namespace gpusssp::test {

namespace fs = std::filesystem;

// A Catch2 built by GCC 13 expects libstdc++ to set up std::cout, which GCC 12's does not.
const std::ios_base::Init standard_streams;

std::string environment_or(const char* variable, const std::string& fallback) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : fallback;
}

fs::path shared_file(const fs::path& name) {
  const fs::path folder = environment_or("GPUSSSP_SHARED_DIR", GPUSSSP_SOURCE_DIR "/../shared");
  if (!fs::exists(folder / name)) {
    SKIP((folder / name).string() + " is absent");
  }
  return folder / name;
}

fs::path data_file(const fs::path& name) {
  return environment_or("GPUSSSP_DATA_DIR", GPUSSSP_SOURCE_DIR "/data") / name;
}

std::filesystem::path source_file(const std::filesystem::path& name) {
  std::filesystem::path path = GPUSSSP_SOURCE_DIR / name;
  if (!std::filesystem::exists(path)) {
    SKIP(path << " is absent");
  }
  return path;
}

std::string contents_of(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    FAIL("cannot read " + path.string());
  }
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "gpusssp-test-XXXXXX";
  REQUIRE(::mkdtemp(name.data()) != nullptr);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path ScratchFolder::write(std::string_view name, std::string_view contents) {
  std::ofstream(path_ / name, std::ios::binary) << contents;
  return path_ / name;
}

}  // namespace gpusssp::test
