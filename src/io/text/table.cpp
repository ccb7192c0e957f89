#include "io/text/table.hpp"

#include <algorithm>
#include <array>
#include <initializer_list>
#include <optional>

#include <gpusssp/error.hpp>

#include "support/text.hpp"

namespace gpusssp::detail::io {
namespace {

constexpr std::size_t npos = std::string_view::npos;

/// Whether a cell looks like several, cut at the wrong delimiter: "1 2", or "1," before a space.
bool is_miscut(std::string_view cell) {
  const bool is_numbers = cell.find_first_not_of("0123456789.,; \t") == npos;
  return is_numbers && (cell.find_first_of("; \t") != npos || cell.ends_with(','));
}

/// The number of cells in a row, or nothing if the delimiter makes no sense of it.
std::optional<std::size_t> sensible_width(std::string_view line, char delimiter) {
  try {
    CellSplitter splitter(delimiter);
    const std::span cells = splitter.split(line);
    if (cells.size() == 1 ||
        std::ranges::any_of(cells.first(std::min<std::size_t>(cells.size(), 2)), is_miscut)) {
      return std::nullopt;
    }
    return delimiter == '\t' ? filled_width(cells) : cells.size();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

bool cuts_evenly(std::span<const SampleLine> sample, char delimiter) {
  std::size_t width = 0;
  return std::ranges::all_of(sample, [&](const SampleLine& line) {
    const std::optional cells = sensible_width(line.text, delimiter);
    if (cells && width == 0) {
      width = *cells;
    }
    // Tabs that only line columns up count as blanks.
    const bool has_idle_tabs = line.text.starts_with('\t') || trim(line.text).find("\t\t") != npos;
    return cells && (*cells == width || *cells == 0) && (delimiter != '\t' || !has_idle_tabs);
  });
}

/// Looks past case, punctuation and a closing "id" or "node", as in "From_Node_ID".
bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words) {
  std::string word = lower_case(cell);
  std::erase_if(word, [](char c) { return c == '_' || c == '-' || c == ' ' || c == ':'; });
  for (const std::string_view suffix : {"id", "node", "vertex"}) {
    if (word.ends_with(suffix)) {
      word.resize(word.size() - suffix.size());
    }
  }
  return std::ranges::find(words, word) != words.end();
}

}  // namespace

bool is_table_comment(std::string_view line) {
  line = trim_front(line);
  if (line.starts_with('#')) {
    constexpr std::array errors{"#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
    return std::ranges::none_of(errors, [&](const char* error) { return line.starts_with(error); });
  }
  return line.starts_with('%') || (line.size() == 5 && line.starts_with("sep="));
}

std::span<const std::string_view> CellSplitter::split(std::string_view line) {
  cells_.clear();
  unescaped_.clear();
  skip_padding(line);
  while (true) {
    cells_.push_back(line.starts_with('"') ? take_quoted(line) : take_plain(line));
    skip_padding(line);
    if (line.empty()) {
      return filled_width(cells_) == 0 ? std::span<const std::string_view>() : cells_;
    }
    if (delimiter_ != blanks) {
      if (line.front() != delimiter_) {
        throw InputError(concat("unexpected ", quote(line), " after a closing quote"));
      }
      line.remove_prefix(1);
      skip_padding(line);
    }
  }
}

std::string_view CellSplitter::take_quoted(std::string_view& rest) {
  std::size_t close = rest.find('"', 1);
  while (close != npos && rest.substr(close).starts_with("\"\"")) {
    close = rest.find('"', close + 2);
  }
  if (close == npos) {
    throw InputError("a quote is not closed; a cell cannot span lines");
  }
  const std::string_view cell = rest.substr(1, close - 1);
  rest.remove_prefix(close + 1);
  if (cell.find('"') == npos) {
    return cell;
  }
  std::string& unescaped = unescaped_.emplace_back();
  for (std::size_t index = 0; index < cell.size(); index += cell[index] == '"' ? 2 : 1) {
    unescaped += cell[index];
  }
  return unescaped;
}

std::string_view CellSplitter::take_plain(std::string_view& rest) const {
  const auto* const end = delimiter_ == blanks ? std::ranges::find_if(rest, is_blank)
                                               : std::ranges::find(rest, delimiter_);
  const std::string_view cell(rest.begin(), end);
  rest.remove_prefix(cell.size());
  return trim(cell);
}

void CellSplitter::skip_padding(std::string_view& rest) const {
  while (rest.starts_with(' ') || (delimiter_ != '\t' && rest.starts_with('\t'))) {
    rest.remove_prefix(1);
  }
}

std::size_t filled_width(std::span<const std::string_view> cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) {
    --width;
  }
  return width;
}

std::vector<SampleLine> sample_lines(Lines lines) {
  constexpr std::size_t sample_size = 100;
  std::vector<SampleLine> sample;
  for (auto line = lines.next(); line && sample.size() < sample_size; line = lines.next()) {
    if (holds_cells(*line)) {
      sample.push_back({lines.count(), std::string(*line)});
    }
  }
  return sample;
}

char detect_delimiter(std::span<const SampleLine> sample) {
  constexpr std::array candidates{';', '\t', ',', blanks};
  for (const char delimiter : candidates) {
    if (cuts_evenly(sample, delimiter)) {
      return delimiter;
    }
  }
  // The table is uneven. Going by its first row lets the parser name the row that differs.
  for (const char delimiter : candidates) {
    if (sensible_width(sample.front().text, delimiter)) {
      return delimiter;
    }
  }
  return blanks;
}

bool is_tail_word(std::string_view cell) {
  return is_one_of(cell, {"from", "source", "src", "start", "origin", "tail", "node1", "id1"});
}

bool is_head_word(std::string_view cell) {
  return is_one_of(cell,
                   {"to", "target", "dst", "dest", "destination", "end", "head", "node2", "id2"});
}

void append_quoted(std::string& text, std::string_view cell) {
  text += '"';
  for (const char c : cell) {
    text.append(c == '"' ? 2 : 1, c);
  }
  text += '"';
}

}  // namespace gpusssp::detail::io
