#pragma once

#include <filesystem>
#include <optional>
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
  /// How notices spell the options that they name.
  Wording wording = library_wording;
};

/// Whether writing to `path` is writing to standard output, as for "-" and `/dev/stdout`.
[[nodiscard]] bool is_standard_output(const std::filesystem::path& path);

/// The format that `write_graph` would write. Throws InputError if there is none.
[[nodiscard]] Format output_format(const std::filesystem::path& path,
                                   const WriteOptions& options = {});

/// Writes the file whole or not at all; "-" is standard output. Where the format cannot hold the
/// graph's labels, they go in `<path>.labels`. Returns notices of that, and of anything else that a
/// reader of the file must be told. Throws OutputError if writing fails.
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
