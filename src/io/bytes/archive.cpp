// An archive is gone through twice: to choose a member from all the names, and to read it.

#include "io/bytes/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <clocale>
#include <filesystem>
#include <initializer_list>
#include <new>
#include <set>
#include <vector>

#include <gpusssp/error.hpp>

#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

bool is_archive(Input& input) {
  constexpr std::size_t tar_signature_offset = 257;
  const std::string_view tar = input.peek_at(tar_signature_offset, 8);
  if (tar.starts_with("ustar\0"sv) || tar == "ustar  \0"sv) {
    return true;
  }
  return input.peek(4) == "PK\3\4" || input.peek(4) == "PK\5\6";
}

/// libarchive spells names in the thread's locale, which is ASCII unless the program set another.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    before_ = ::uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { ::uselocale(before_); }

 private:
  locale_t before_;
};

/// Steps through an archive's plain files, and is the stream of the one that it stands at.
class Members final : public Stream {
 public:
  explicit Members(Descriptor file) : file_(std::move(file)) { rewind(); }

  void rewind() {
    constexpr std::size_t block_bytes = std::size_t{1} << 18;
    const Utf8Locale names;
    reader_.reset(archive_read_new());
    if (!reader_) {
      throw std::bad_alloc();
    }
    archive_read_support_format_tar(reader_.get());
    archive_read_support_format_zip(reader_.get());
    ::lseek(file_.get(), 0, SEEK_SET);
    if (archive_read_open_fd(reader_.get(), file_.get(), block_bytes) != ARCHIVE_OK) {
      fail();
    }
  }

  /// Moves to the next file and returns its name.
  std::optional<std::string> next() {
    const Utf8Locale names;
    archive_entry* entry = nullptr;
    do {
      const int status = archive_read_next_header(reader_.get(), &entry);
      if (status == ARCHIVE_EOF) {
        return std::nullopt;
      }
      // A warning says that the name is not what the archive calls it.
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
        fail();
      }
    } while (archive_entry_filetype(entry) != AE_IFREG);
    progress_ = {0, static_cast<std::uint64_t>(archive_entry_size(entry))};
    const char* const name = archive_entry_pathname(entry);
    return name != nullptr ? name : concat("file ", archive_file_count(reader_.get()));
  }

  std::size_t read(std::span<char> buffer) override {
    const la_ssize_t count = archive_read_data(reader_.get(), buffer.data(), buffer.size());
    if (count < 0) {
      fail();
    }
    progress_.done += count;
    return count;
  }

  [[nodiscard]] ReadProgress progress() const override { return progress_; }

 private:
  [[noreturn]] void fail() const {
    const char* const cause = archive_error_string(reader_.get());
    throw InputError(concat("the archive is cut off, damaged or unreadable",
                            cause != nullptr ? concat(" (", printable(cause), ')') : ""));
  }

  Descriptor file_;
  std::unique_ptr<archive, int (*)(archive*)> reader_{nullptr, archive_read_free};
  ReadProgress progress_;
};

void refuse_documents(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (name.starts_with("xl/workbook.") || name == "content.xml") {
      throw InputError(concat("this is a spreadsheet (", name == "content.xml" ? "ods" : "xlsx",
                              "); save the sheet as CSV"));
    }
  }
  if (!names.empty() &&
      std::ranges::all_of(names, [](const std::string& name) { return name.ends_with(".npy"); })) {
    throw InputError(
        "this is a NumPy archive (npz); write a raster with numpy.save, a sparse matrix with "
        "scipy.io.mmwrite, or rows of "
        "arcs with numpy.savetxt");
  }
}

/// What an operating system adds to an archive.
bool is_litter(const fs::path& name) {
  return name.filename().string().starts_with('.') || name.string().starts_with("__MACOSX/");
}

/// What collections put beside a graph: notes, KONECT's `meta.*` and `ent.*`, LDBC's vertices,
/// DIMACS's queries, TNTP's other tables, and SuiteSparse's `NAME_*` beside `NAME.mtx`.
bool accompanies_graph(const fs::path& name, const std::set<std::string>& all_names) {
  const std::string file = lower_case(name.filename().string());
  const auto starts = [&](std::string_view start) { return file.starts_with(start); };
  const auto ends = [&](std::string_view end) { return file.ends_with(end); };
  if (std::ranges::any_of(std::initializer_list{"readme", "license", "licence", "copying",
                                                "citation", "meta.", "ent.", "rel."},
                          starts) ||
      std::ranges::any_of(
          std::initializer_list{".md", ".pdf", ".html", ".png", ".bib", ".properties", ".v", ".co",
                                ".ss", ".p2p", "_trips.tntp", "_node.tntp", "_flow.tntp"},
          ends)) {
    return true;
  }
  const std::string path = name.string();
  for (std::size_t cut = path.find('_'); cut != std::string::npos; cut = path.find('_', cut + 1)) {
    if (all_names.contains(path.substr(0, cut) + ".mtx")) {
      return true;
    }
  }
  return false;
}

std::string choose_member(std::vector<std::string> names) {
  refuse_documents(names);
  std::erase_if(names, is_litter);
  if (names.size() > 1) {
    const std::set all_names(names.begin(), names.end());
    std::erase_if(names,
                  [&](const std::string& name) { return accompanies_graph(name, all_names); });
  }
  if (names.empty()) {
    throw InputError("the archive holds no file of data");
  }
  if (names.size() > 1) {
    throw InputError(concat("the archive holds ", names.size(), " files, such as ", quote(names[0]),
                            " and ", quote(names[1]), "; unpack the one that you want"));
  }
  return names.front();
}

}  // namespace

std::optional<std::string> unpack(Input& input, const std::stop_token& stop) {
  if (!is_archive(input)) {
    return std::nullopt;
  }
  auto members = std::make_unique<Members>(std::move(input).into_file(stop));
  std::vector<std::string> names;
  while (std::optional name = members->next()) {
    names.push_back(std::move(*name));
  }
  std::string chosen = choose_member(std::move(names));
  members->rewind();
  for (std::optional name = members->next(); name != chosen; name = members->next()) {
    if (!name) {
      throw InputError("the archive changed while it was being read");
    }
  }
  input = Input(std::move(members));
  return chosen;
}

}  // namespace gpusssp::detail::io
