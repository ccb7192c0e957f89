#pragma once

// Each format's reader.

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include <gpusssp/graph.hpp>
#include <gpusssp/read.hpp>

#include "io/bytes/input_file.hpp"
#include "io/formats/arc_batch.hpp"
#include "io/text/text_input.hpp"

namespace gpusssp::detail::io {

/// All of `read_graph_file` but opening the file. `path` lends its extension and its neighbours.
[[nodiscard]] GraphFile read_graph_from(Input& input, const std::filesystem::path& path,
                                        const ReadOptions& options,
                                        std::size_t chunk_bytes = default_chunk_bytes);

/// In lower case, and looking past a compressor's extension: ".gr" for "NY.GR.gz".
[[nodiscard]] std::string format_extension(const std::filesystem::path& path);
[[nodiscard]] bool is_edge_list_extension(std::string_view extension);
[[nodiscard]] Format detect_text_format(Lines preview, std::string_view extension);
/// The word after a DIMACS problem line's `p`, in lower case; empty if there is no such line.
[[nodiscard]] std::string problem_kind(Lines preview);

[[nodiscard]] ListedArcs read_dimacs(TextInput& text, const ReadOptions& options);
[[nodiscard]] ListedArcs read_pace(TextInput& text, const ReadOptions& options);
[[nodiscard]] ListedArcs read_matrix_market(TextInput& text, const ReadOptions& options);
[[nodiscard]] ListedArcs read_metis(TextInput& text, const ReadOptions& options);
[[nodiscard]] ListedArcs read_tntp(TextInput& text, const ReadOptions& options);
[[nodiscard]] ListedArcs read_edge_list(TextInput& text, const std::filesystem::path& path,
                                        const ReadOptions& options);
[[nodiscard]] GraphFile read_map(Input& input, const ReadOptions& options);

}  // namespace gpusssp::detail::io
