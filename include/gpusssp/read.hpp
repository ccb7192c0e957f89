#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <gpusssp/graph.hpp>
#include <gpusssp/maps.hpp>
#include <gpusssp/message.hpp>
#include <gpusssp/types.hpp>
#include <gpusssp/vertex_ids.hpp>

namespace gpusssp {

enum class Format : std::uint8_t { dimacs, galois, pace, mtx, metis, edges, tntp, osm };

/// The enumerator's own name.
[[nodiscard]] std::string_view name_of(Format format);

enum class Direction : std::uint8_t {
  /// Each entry is one arc, as listed.
  directed,
  /// Each entry also stands for its reverse.
  undirected,
};

/// Whatever is left unset, the file decides.
struct ReadOptions {
  std::optional<Format> format = std::nullopt;
  std::optional<Direction> direction = std::nullopt;
  /// Gives every arc weight 1, whatever the file says.
  bool unweighted = false;
  /// Otherwise the narrower integer type that holds every weight, or `f64`.
  std::optional<WeightType> weight_type = std::nullopt;
  /// A table's tail, head and, optionally, weight: each a name, or a position from 1.
  std::vector<std::string> columns{};
  /// Whether an edge list's first row is a header.
  std::optional<bool> header = std::nullopt;
  /// Labels for a format that numbers its vertices, in place of those that `write_graph` left.
  std::optional<std::filesystem::path> labels = std::nullopt;
  /// Zero means one for each core. The graph is the same for any number.
  unsigned threads = 0;
  /// A stop request ends the call with Interrupted.
  std::stop_token stop{};
  /// Hears of the bytes read, from one thread at a time. `total` is zero for a pipe.
  std::function<void(std::uint64_t done, std::uint64_t total)> progress = nullptr;
  /// How notices spell the options that they name.
  Wording wording = library_wording;
  /// With `drop`, the graph's arcs go by their place in `heads()`, and closed ones are forgotten.
  ArcPositions arc_positions = ArcPositions::keep;
  /// A table's column that gives each row its arc back, where its name does not show that. A
  /// negative weight, there or in the weights' own column, then closes that arc.
  std::optional<std::string> reverse_weight = std::nullopt;
  /// Whether a line of an edge list that starts with `#` or `%` is a comment, and not a row. Unset,
  /// it is a comment, but one that could be a row is refused.
  std::optional<bool> comments = std::nullopt;
  /// Further columns of a table to read as numbers, or a map's `metres`. Naming any keeps the arcs'
  /// positions too.
  std::vector<std::string> kept_columns{};
  /// Of text that is not UTF-8 and has no byte-order mark, by iconv's name: "windows-1252".
  std::string encoding{};
  /// For a column whose numbers, such as `1.200`, do not show it.
  std::optional<DecimalMark> decimal_mark = std::nullopt;
  /// Whether a bare `NA`, `null` or the like is a label, and not a missing cell.
  bool keep_na = false;
  /// Whether any table, and not only a TNTP network, fills `GraphFile::congestion`.
  bool congestion = false;
  /// For an OpenStreetMap file; by default the car's.
  std::optional<Profile> profile = std::nullopt;
  /// In place of the profile's speeds for these classes. A lower speed limit or a bad surface still
  /// slows a street, and zero closes the class.
  Speeds speeds{};
};

/// The columns that a table's arcs came from: each a name, a position from 1, or empty for none.
struct TableColumns {
  std::string tail;
  std::string head;
  std::string weight;
  std::string reverse_weight;
  /// The one that says of each row whether it runs both ways.
  std::string direction;
};

struct ArcColumn {
  std::string name;
  /// One for each row or, where the way back has a column of its own, two. A closed arc's may be
  /// NaN.
  std::vector<double> values{};
};

/// A graph, and how its file was understood.
struct GraphFile {
  AnyGraph graph;
  Format format;
  Direction direction;
  /// What the reader assumed or skipped, for the user to see.
  std::vector<std::string> notices;
  /// For a table: an edge list or a TNTP network.
  std::optional<TableColumns> columns = std::nullopt;
  /// In the order of `ReadOptions::kept_columns`.
  std::vector<ArcColumn> kept_columns{};
  /// For a GMNS table of links, where its nodes would be: for `QueryFileOptions::node_file`.
  std::optional<std::filesystem::path> node_file = std::nullopt;
  /// Where positions are kept, those of the BPR curves' "capacity", "b" and "power" that the table
  /// has. NaN stands for a cell that is no number.
  std::vector<ArcColumn> congestion{};
  /// For an OpenStreetMap file, whose graph has turns and a geometry.
  std::optional<MapFacts> map = std::nullopt;
  /// A TNTP network's `<NUMBER OF ZONES>`, at which trips start and end: for `QueryFileOptions`.
  std::optional<std::uint64_t> tntp_zones = std::nullopt;
};

/// Reads a file, or standard input for "-": plain, compressed with gzip, bzip2, xz or zstd, or the
/// one graph in a tar or zip archive.
/// Throws InputError, naming the file, the line and the cause, rather than guess or drop anything.
[[nodiscard]] GraphFile read_graph_file(const std::filesystem::path& path,
                                        const ReadOptions& options = {});

/// The same with weights of type `W`. A real is rounded to it, and so is an integer to `double`;
/// any other weight that `W` cannot hold is an error.
template <Weight W>
[[nodiscard]] Graph<W> read_graph(const std::filesystem::path& path, ReadOptions options = {}) {
  options.weight_type = weight_type_of<W>;
  return std::get<Graph<W>>(read_graph_file(path, options).graph);
}

}  // namespace gpusssp
