// Which format a file has. Its content decides where it can. Where it cannot, an extension that
// promises a header keeps a broken file from passing as an edge list.

#include "io/formats/formats.hpp"

namespace gpusssp::detail::io {

/// What starts a comment in the DIMACS family or in METIS.
constexpr std::string_view header_comment_marks = "cC%";

std::string problem_kind(Lines preview) {
  Fields record(first_line(preview, header_comment_marks));
  return lower_case(record.next()) == "p" ? lower_case(record.next()) : "";
}

std::string format_extension(const std::filesystem::path& path) {
  const std::string last = lower_case(path.extension().string());
  return is_among(last, ".gz .bz2 .xz .zst .zstd") ? lower_case(path.stem().extension().string())
                                                   : last;
}

bool is_edge_list_extension(std::string_view extension) {
  return is_among(extension, ".csv .tsv .el .wel .e .edges .edgelist");
}

Format detect_text_format(Lines preview, std::string_view extension) {
  const auto first_word = [&](std::string_view marks) {
    return lower_case(Fields(first_line(preview, marks)).next());
  };
  if (is_among(first_word(""), "%%matrixmarket %matrixmarket %%matrix")) {
    return Format::mtx;
  }
  if (extension == ".tntp" || is_among(first_word("~"), "<number <first <total <original <end")) {
    return Format::tntp;
  }
  const std::string problem = problem_kind(preview);
  if (problem == "tw") {
    return Format::pace;
  }
  // The DIMACS reader says what is wrong with another kind of problem, or with none.
  if (is_among(problem, "sp aux max min edge edges col")) {
    return Format::dimacs;
  }
  if (extension == ".mtx" || extension == ".mm") {
    return Format::mtx;
  }
  if (is_among(extension, ".graph .metis") ||
      (extension == ".gr" && parse<std::uint64_t>(first_word(header_comment_marks)))) {
    return Format::metis;
  }
  return extension == ".gr" || extension == ".dimacs" ? Format::dimacs : Format::edges;
}

}  // namespace gpusssp::detail::io
