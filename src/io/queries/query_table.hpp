#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include <gpusssp/vertex_ids.hpp>

#include "io/tables/columns.hpp"
#include "io/text/text_input.hpp"

namespace gpusssp::detail::io {

/// Calls `read(text)` on the opened query file.
template <class Read>
auto read_query_file(const std::filesystem::path& path, const QueryFileOptions& options,
                     const Read& read) {
  return read_file(path, [&](Input& input) {
    ReadOptions reading{.columns = options.columns, .comments = options.comments};
    reading.encoding = options.encoding;
    reading.decimal_mark = options.decimal_mark;
    TextInput text(input, reading);
    return read(text);
  });
}

using TakeRow = std::function<void(std::span<const Vertex> vertices, std::span<const double>)>;

/// Reads the rest of `text`, from the file at `path`, as a table of that shape, and returns the
/// notices. If `skips_strangers`, a row whose vertex the graph lacks is no error.
std::vector<std::string> read_query_table(TextInput& text, const std::filesystem::path& path,
                                          const Shape& shape, const QueryFileOptions& options,
                                          const TakeRow& take_row, bool skips_strangers = false);

}  // namespace gpusssp::detail::io
