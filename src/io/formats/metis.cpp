// METIS: `n m [fmt [ncon]]`, then each vertex's neighbours on a line of its own, with ids from 1.

#include <algorithm>
#include <utility>

#include "io/formats/formats.hpp"
#include "support/parallel.hpp"

namespace gpusssp::detail::io {
namespace {

struct Header {
  Vertex vertex_count = 0;
  ArcIndex edge_count = 0;
  /// The vertex's size and weights, which stand before its neighbours.
  std::uint64_t leading_numbers = 0;
  bool has_edge_weights = false;
  /// Code 100 means vertex sizes to METIS, but a multigraph to the 10th DIMACS challenge. Each
  /// row's first number is read as a neighbour until the count of entries tells which.
  bool may_be_multigraph = false;
};

/// A line's tail is its position, so within a chunk tails count from the chunk's first line.
struct Part {
  ArcBatch arcs;
  std::uint64_t rows = 0;
  std::uint64_t rows_to_last_filled = 0;
  /// Whether a first number can only be a size.
  bool has_sizes = false;

  [[nodiscard]] std::size_t size() const { return arcs.size(); }
  void reserve(std::size_t count) { arcs.reserve(count); }
  void finish() { arcs.finish(); }
};

Header parse_header(Fields& fields) {
  Header header;
  header.vertex_count = fields.vertex_count();
  header.edge_count = fields.count("number of edges");
  const std::uint64_t code = fields.at_end() ? 0 : fields.count("format code");
  if (code > 111 || code % 10 > 1 || code / 10 % 10 > 1) {
    throw InputError(concat("METIS's format code has up to three digits, each 0 or 1, not ", code));
  }
  const std::uint64_t vertex_weights =
      fields.at_end() ? 1 : fields.count("number of vertex weights");
  header.leading_numbers =
      (code / 100) + (code / 10 % 10 * std::max<std::uint64_t>(vertex_weights, 1));
  header.has_edge_weights = code % 10 == 1;
  header.may_be_multigraph = code == 100;
  return header;
}

void parse_row(const Header& header, Part& part, std::string_view line) {
  Fields fields(line);
  if (fields.starts_with('%')) {
    return;
  }
  const auto tail = static_cast<Vertex>(part.rows++);
  if (fields.at_end()) {
    return;
  }
  part.rows_to_last_filled = part.rows;
  for (std::uint64_t skipped = 0; skipped < header.leading_numbers; ++skipped) {
    const std::uint64_t number = fields.count("vertex's size or weight");
    if (header.may_be_multigraph) {
      part.has_sizes = part.has_sizes || number - 1 >= header.vertex_count;
      part.arcs.add_unit(tail, static_cast<Vertex>(number - 1));
    }
  }
  while (!fields.at_end()) {
    const Vertex head = fields.vertex("neighbour", header.vertex_count);
    if (header.has_edge_weights) {
      part.arcs.add(tail, head, fields);
    } else {
      part.arcs.add_unit(tail, head);
    }
  }
}

/// The tail of each part's first line. Throws unless there is a line for each vertex.
std::vector<Vertex> first_tails(const std::vector<Part>& parts, Vertex vertex_count) {
  std::vector<Vertex> tails;
  std::uint64_t rows = 0;
  std::uint64_t rows_to_last_filled = 0;
  for (const Part& part : parts) {
    tails.push_back(static_cast<Vertex>(rows));
    if (part.rows_to_last_filled != 0) {
      rows_to_last_filled = rows + part.rows_to_last_filled;
    }
    rows += part.rows;
  }
  // Empty lines may trail, and the last vertex's empty line vanishes with the last line end.
  if (rows_to_last_filled > vertex_count || rows + 1 < vertex_count) {
    check_count(rows < vertex_count ? rows : rows_to_last_filled, vertex_count,
                "vertices, a line each (an empty line is a vertex too)");
  }
  return tails;
}

void drop_sizes_unless_multigraph(std::vector<Part>& parts, ArcIndex edge_count) {
  ArcIndex numbers = 0;
  for (const Part& part : parts) {
    numbers += part.size();
  }
  if (numbers % 2 != 0 || numbers / 2 != edge_count ||
      std::ranges::any_of(parts, &Part::has_sizes)) {
    for (Part& part : parts) {
      part.arcs.drop_first_arcs();
    }
  }
}

}  // namespace

ListedArcs read_metis(TextInput& text, const ReadOptions& options) {
  Header header;
  text.read_header('%', "the header 'vertices edges [format]'",
                   [&](Fields& fields) { header = parse_header(fields); });
  constexpr ArcIndex beyond_any_file = ArcIndex{1} << 62;
  const ArcIndex most_entries = (2 * std::min(header.edge_count, beyond_any_file)) +
                                (header.may_be_multigraph ? header.vertex_count : 0);
  std::vector<Part> parts = text.parse_rest(
      Part{ArcBatch(options)},
      [&](Part& part, std::string_view line) { parse_row(header, part, line); },
      Declared{most_entries, "entries at most"});
  if (header.may_be_multigraph) {
    drop_sizes_unless_multigraph(parts, header.edge_count);
  }

  const std::vector<Vertex> tails = first_tails(parts, header.vertex_count);
  parallel_for(parts.size(), options.threads, [&](std::size_t index) {
    parts[index].arcs.for_each_ends([&](Vertex& tail, Vertex& /*head*/) { tail += tails[index]; });
  });

  ListedArcs listed;
  listed.vertex_count = header.vertex_count;
  for (Part& part : parts) {
    listed.batches.push_back(std::move(part.arcs));
  }
  const ArcIndex entries = listed.arc_count();
  if (entries != header.edge_count && (entries % 2 != 0 || entries / 2 != header.edge_count)) {
    throw InputError(concat("the header declares ", header.edge_count,
                            " edges, to be listed once or twice each, but the file has ", entries,
                            " entries; is it cut off, or its format code wrong?"));
  }
  return listed;
}

}  // namespace gpusssp::detail::io
