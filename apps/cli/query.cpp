#include "query.hpp"

#include <charconv>
#include <initializer_list>
#include <ranges>
#include <string_view>
#include <type_traits>
#include <utility>

#include <gpusssp/error.hpp>

#include "wording.hpp"

namespace gpusssp::cli {
namespace {

Vertex vertex_argument(const std::string& option, std::string_view id, const VertexIds& ids) {
  try {
    return ids.index_of(id);
  } catch (const InputError& error) {
    throw InputError(option + ": " + error.what());
  }
}

std::vector<Vertex> listed_sources(const std::vector<std::string>& lists, const VertexIds& ids) {
  std::vector<Vertex> sources;
  for (const std::string& list : lists) {
    // A label may itself hold a comma.
    if (list.empty() || ids.find(list)) {
      sources.push_back(vertex_argument("--source", list, ids));
      continue;
    }
    for (const auto id : std::views::split(list, ',')) {
      sources.push_back(vertex_argument("--source", {id.begin(), id.end()}, ids));
    }
  }
  return sources;
}

}  // namespace

Query resolve_query(const SolveArguments& arguments, const VertexIds& ids) {
  Query query;
  query.nearest = arguments.nearest;
  const auto entries_of = [&](const auto& read, const std::string& path,
                              std::initializer_list<std::optional<std::string>> columns) {
    QueryFileOptions options{.comments = arguments.graph.options.comments, .wording = as_flag};
    for (const std::optional<std::string>& column : columns) {
      if (column) {
        options.columns.push_back(*column);
      }
    }
    auto file = read(path, ids, options);
    for (const std::string& text : file.notices) {
      query.notices.push_back((path + ": ").append(text));
    }
    query.has_plain_list = query.has_plain_list || !file.is_dimacs;
    return std::move(file.entries);
  };

  if (arguments.pairs_file) {
    query.kind = Query::Kind::pairs;
    query.pairs = entries_of(read_pairs, *arguments.pairs_file,
                             {arguments.source_column, arguments.target_column});
  } else if (arguments.sources_file) {
    query.sources = entries_of(read_vertices, *arguments.sources_file, {arguments.source_column});
  } else if (arguments.sources.empty()) {
    query.sources.push_back(0);
  } else {
    query.sources = listed_sources(arguments.sources, ids);
  }

  if (arguments.target) {
    query.kind = Query::Kind::routes;
    query.targets.push_back(vertex_argument("--target", *arguments.target, ids));
  } else if (arguments.targets_file) {
    query.kind = Query::Kind::matrix;
    query.targets = entries_of(read_vertices, *arguments.targets_file, {arguments.target_column});
  }
  return query;
}

template <Weight W>
std::optional<Distance<W>> parse_cutoff(const std::optional<std::string>& text) {
  if (!text) {
    return std::nullopt;
  }
  // A long double holds every 64-bit integer.
  std::conditional_t<std::is_integral_v<W>, long double, W> value = 0;
  const char* const end = text->data() + text->size();
  const auto [stop, error] = std::from_chars(text->data(), end, value);
  if (error != std::errc() || stop != end || !(value >= 0)) {
    throw InputError("--cutoff needs a distance of zero or more, not '" + *text + "'");
  }
  return value < unreached<W> ? static_cast<Distance<W>>(value) : unreached<W>;
}

template std::optional<std::uint64_t> parse_cutoff<std::uint32_t>(
    const std::optional<std::string>&);
template std::optional<std::uint64_t> parse_cutoff<std::uint64_t>(
    const std::optional<std::string>&);
template std::optional<float> parse_cutoff<float>(const std::optional<std::string>&);
template std::optional<double> parse_cutoff<double>(const std::optional<std::string>&);

}  // namespace gpusssp::cli
