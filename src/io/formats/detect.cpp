// Which format a file has. Its content decides where it can. Where it cannot, an extension that
// promises a header keeps a broken file from passing as an edge list.

#include <algorithm>
#include <array>

#include "io/formats/formats.hpp"
#include "io/text/dimacs_lines.hpp"

namespace gpusssp::detail::io {
namespace {

using namespace std::string_view_literals;

template <std::size_t Size>
bool contains(const std::array<std::string_view, Size>& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

bool has_banner(Lines lines) {
  while (const std::optional line = lines.next()) {
    if (!trim(*line).empty()) {
      const std::string word = lower_case(Fields(*line).next());
      return word == "%%matrixmarket" || word == "%matrixmarket" || word == "%%matrix";
    }
  }
  return false;
}

/// The fields of the first line that is no comment in the DIMACS family or in METIS.
Fields first_record(Lines lines) {
  while (const std::optional line = lines.next()) {
    const Fields fields(*line);
    if (!is_dimacs_comment(fields) && !fields.starts_with('%')) {
      return fields;
    }
  }
  return Fields("");
}

bool has_tntp_metadata(Lines lines) {
  while (const std::optional line = lines.next()) {
    const std::string text = lower_case(trim(*line));
    if (text.starts_with("<number of ") || text.starts_with("<end of metadata>")) {
      return true;
    }
    if (!text.empty() && !text.starts_with('~') && !text.starts_with('<')) {
      break;
    }
  }
  return false;
}

}  // namespace

std::string problem_kind(Lines preview) {
  Fields record = first_record(preview);
  return lower_case(record.next()) == "p" ? lower_case(record.next()) : "";
}

std::string format_extension(const std::filesystem::path& path) {
  constexpr std::array compressors{".gz"sv, ".bz2"sv, ".xz"sv, ".zst"sv, ".zstd"sv};
  const std::string last = lower_case(path.extension().string());
  return contains(compressors, last) ? lower_case(path.stem().extension().string()) : last;
}

bool is_edge_list_extension(std::string_view extension) {
  return contains(
      std::array{".csv"sv, ".tsv"sv, ".el"sv, ".wel"sv, ".e"sv, ".edges"sv, ".edgelist"sv},
      extension);
}

Format detect_text_format(Lines preview, std::string_view extension) {
  if (has_banner(preview)) {
    return Format::mtx;
  }
  if (extension == ".tntp" || has_tntp_metadata(preview)) {
    return Format::tntp;
  }
  const std::string problem = problem_kind(preview);
  if (problem == "tw") {
    return Format::pace;
  }
  // The DIMACS reader says what is wrong with another kind of problem, or with none.
  if (contains(std::array{"sp"sv, "aux"sv, "max"sv, "min"sv, "edge"sv, "edges"sv, "col"sv},
               problem)) {
    return Format::dimacs;
  }
  if (extension == ".mtx" || extension == ".mm") {
    return Format::mtx;
  }
  if (extension == ".graph" || extension == ".metis") {
    return Format::metis;
  }
  if (extension == ".gr" && parse<std::uint64_t>(first_record(preview).next())) {
    return Format::metis;
  }
  return extension == ".gr" || extension == ".dimacs" ? Format::dimacs : Format::edges;
}

}  // namespace gpusssp::detail::io
