// The labels of a graph whose own file only numbers its vertices: line i names vertex i - 1.

#include "io/formats/formats.hpp"

namespace gpusssp::detail::io {

Labels read_labels(const std::filesystem::path& path) {
  return read_file(path, [](Input& input) {
    const ReadOptions options;
    std::vector<std::string> lines;
    TextInput(input, options).read_until([&](std::string_view line) {
      lines.emplace_back(line);
      return false;
    });
    Labels labels = Labels::from_texts(lines);
    for (Vertex vertex = 0; vertex < lines.size(); ++vertex) {
      if (vertex >= labels.size() || labels[vertex] != lines[vertex]) {
        throw LineError(vertex + 1,
                        message("labels must be distinct and in order, as convert writes them"));
      }
    }
    return labels;
  });
}

void write_labels(OutputFile& file, const Labels& labels) {
  file.write_rows(labels.size(), [&](std::string& text, std::size_t begin, std::size_t end) {
    for (std::size_t vertex = begin; vertex < end; ++vertex) {
      append(text, labels[static_cast<Vertex>(vertex)], '\n');
    }
  });
}

}  // namespace gpusssp::detail::io
