#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include <gpusssp/generate.hpp>
#include <gpusssp/graph.hpp>
#include <gpusssp/read.hpp>

namespace gpusssp {

struct WriteOptions {
  /// `galois`, `dimacs`, `mtx` or `edges`. Otherwise the extension decides, and `.gr` is Galois.
  std::optional<Format> format = std::nullopt;
  /// A stop request ends the call with Interrupted.
  std::stop_token stop{};
  /// Files that must be neither replaced nor removed; "-" is standard input.
  std::vector<std::filesystem::path> inputs{};
  /// Lets a graph go to a pipe, which has no side files, though its format loses the weight type.
  bool reader_knows_weight_type = false;
  /// It came with a `GraphFile::node_file`, and so reads back with one beside it.
  bool is_gmns = false;
};

/// Whether writing to `path` is writing to standard output, as for "-" and `/dev/stdout`.
[[nodiscard]] bool is_standard_output(const std::filesystem::path& path);

/// Throws InputError if `output` is one of the `inputs`, under whatever name.
void refuse_overwriting(const std::filesystem::path& output,
                        std::span<const std::filesystem::path> inputs);

/// The format that `write_graph` would write. Throws InputError if there is none.
[[nodiscard]] Format output_format(const std::filesystem::path& path,
                                   const WriteOptions& options = {});

/// Writes the file whole or not at all; "-" is standard output. It reads back with its weight type,
/// labels and zones. What the format cannot hold goes in `<path>.gpusssp` and `<path>.labels`, and
/// the notice returned says so. Throws InputError rather than lose any of it, or replace a side
/// file that no earlier call wrote. Throws OutputError if writing fails.
std::vector<std::string> write_graph(const std::filesystem::path& path, const AnyGraph& graph,
                                     const WriteOptions& options = {});

struct GeneratedFile {
  ArcIndex arc_count = 0;
  std::vector<std::string> notices;
};

/// Writes what `write_graph` would of `generate_graph`'s result. For a Galois file the graph is
/// never in memory: its arcs wait in a nameless file beside it, of about one and a half times its
/// size.
template <Weight W>
GeneratedFile write_generated_graph(const std::filesystem::path& path, GraphKind kind,
                                    const GenerateOptions& graph_options = {},
                                    const WriteOptions& options = {});

}  // namespace gpusssp
