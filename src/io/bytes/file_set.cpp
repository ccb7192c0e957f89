#include "io/bytes/file_set.hpp"

#include <fcntl.h>

#include <algorithm>
#include <span>
#include <system_error>
#include <utility>

#include <gpusssp/error.hpp>
#include <gpusssp/write.hpp>

#include "support/text.hpp"

namespace gpusssp {
namespace {

namespace fs = std::filesystem;
using detail::concat;

/// Whether the run reads this file, under whatever name.
bool is_input(const fs::path& path, std::span<const fs::path> inputs) {
  std::error_code absent;
  return fs::is_regular_file(path, absent) && std::ranges::any_of(inputs, [&](const auto& input) {
           return fs::equivalent(path, input == "-" ? "/dev/stdin" : input, absent);
         });
}

bool is_taken(const fs::path& path) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(path, absent));
}

void remove_earlier(const fs::path& path) {
  std::error_code error;
  if (fs::remove(path, error); error) {
    throw OutputError(
        concat("cannot remove an earlier run's ", path.string(), ": ", error.message()));
  }
}

}  // namespace

void refuse_overwriting(const fs::path& output, std::span<const fs::path> inputs) {
  const fs::path file = output == "-" ? "/dev/stdout" : output;
  if (is_input(file, inputs)) {
    throw InputError(concat("writing ", file.string(), " would overwrite an input"));
  }
}

namespace detail::io {

FileSet::FileSet(const fs::path& path, fs::path stem, std::vector<fs::path> inputs,
                 std::stop_token stop)
    : stem_(std::move(stem)),
      manifest_path_(path.string() + Manifest::suffix),
      inputs_(std::move(inputs)),
      stop_(std::move(stop)),
      has_earlier_manifest_(!descriptor_named(path) && is_taken(manifest_path_)),
      earlier_(has_earlier_manifest_ ? Manifest::read(manifest_path_) : Manifest()),
      main_(path, stop_) {
  refuse_overwriting(path, inputs_);
  refuse_overwriting(manifest_path_, inputs_);
}

OutputFile& FileSet::side_file(const std::string& suffix) {
  const fs::path path = beside(suffix);
  if (!side_files_.contains(suffix) && is_taken(path)) {
    refuse_overwriting(path, inputs_);
    if (!is_earlier_output(suffix)) {
      throw InputError(concat("the output needs ", path.string(),
                              " beside it, and would overwrite a file that is not known to be "
                              "gpusssp's; move that away, or choose another name"));
    }
  }
  return side_files_.try_emplace(suffix, path, stop_).first->second;
}

void FileSet::commit() {
  Manifest manifest{facts_, {}, {}, {}};
  main_.flush();
  if (!facts_.empty()) {
    manifest.file = Fingerprint::of(Input(main_.read_back()), stop_);
    manifest.file_ends = Fingerprint::of_ends(Input(main_.read_back()));
  }
  for (auto& [suffix, file] : side_files_) {
    manifest.side_files[suffix] = Fingerprint::of(Input(file.read_back()), stop_);
  }
  std::vector<fs::path> stale;
  for (const auto& [suffix, fingerprint] : earlier_.side_files) {
    if (!side_files_.contains(suffix) && !is_input(beside(suffix), inputs_) &&
        is_earlier_output(suffix)) {
      stale.push_back(beside(suffix));
    }
  }

  // In this order, a run that is cut short never leaves a file that looks whole and is not.
  if (!facts_.empty() || !side_files_.empty()) {
    OutputFile file(manifest_path_, stop_);
    file.write(manifest.text());
    file.commit();
  } else if (has_earlier_manifest_) {
    stale.push_back(manifest_path_);
  }
  for (auto& [suffix, file] : side_files_) {
    file.commit();
  }
  main_.commit();
  std::ranges::for_each(stale, remove_earlier);
}

fs::path FileSet::beside(const std::string& suffix) const {
  return stem_.string() + suffix;
}

bool FileSet::is_earlier_output(const std::string& suffix) const {
  const auto listed = earlier_.side_files.find(suffix);
  const fs::path path = beside(suffix);
  std::error_code absent;
  if (listed == earlier_.side_files.end() || suffix.find('/') != std::string::npos ||
      fs::file_size(path, absent) != listed->second.bytes) {
    return false;
  }
  Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file.is_open() && Fingerprint::of(Input(std::move(file)), stop_) == listed->second;
}

}  // namespace detail::io
}  // namespace gpusssp
