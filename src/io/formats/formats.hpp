#pragma once

// Each format's reader and writer; each pair has a source file of its own.

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include <gpusssp/graph.hpp>
#include <gpusssp/graph_share.hpp>
#include <gpusssp/read.hpp>

#include "io/bytes/input_file.hpp"
#include "io/bytes/output_file.hpp"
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
[[nodiscard]] bool is_galois(Input& input);
[[nodiscard]] Format detect_text_format(Lines preview, std::string_view extension);
/// The word after a DIMACS problem line's `p`, in lower case; empty if there is no such line.
[[nodiscard]] std::string problem_kind(Lines preview);

[[nodiscard]] GraphFile read_galois(Input& input, const ReadOptions& options);
[[nodiscard]] GraphShareFile read_galois_share(Input& input, int index, int count,
                                               const ReadOptions& options);
[[nodiscard]] ListedArcs read_dimacs(TextInput& text, const ReadOptions& options);
[[nodiscard]] ListedArcs read_pace(TextInput& text, const ReadOptions& options);
[[nodiscard]] ListedArcs read_matrix_market(TextInput& text, const ReadOptions& options);
[[nodiscard]] ListedArcs read_metis(TextInput& text, const ReadOptions& options);
[[nodiscard]] ListedArcs read_tntp(TextInput& text, const ReadOptions& options);
[[nodiscard]] ListedArcs read_edge_list(TextInput& text, const std::filesystem::path& path,
                                        const ReadOptions& options);

/// One label a line, exactly as it is.
[[nodiscard]] Labels read_labels(const std::filesystem::path& path);
void write_labels(OutputFile& file, const Labels& labels);

/// A graph's size, and what writes each of its arrays when its turn comes.
struct GaloisParts {
  Vertex vertex_count;
  ArcIndex arc_count;
  std::size_t weight_bytes;
  std::function<void()> write_row_ends;
  std::function<void()> write_heads;
  std::function<void()> write_weights;
};

void write_galois(OutputFile& file, const GaloisParts& parts);
void write_galois(OutputFile& file, const AnyGraph& graph);
void write_dimacs(OutputFile& file, const AnyGraph& graph);
void write_matrix_market(OutputFile& file, const AnyGraph& graph);
/// With commas and a header if `as_csv`, and otherwise with tabs and none.
void write_edge_list(OutputFile& file, const AnyGraph& graph, bool as_csv);

}  // namespace gpusssp::detail::io
