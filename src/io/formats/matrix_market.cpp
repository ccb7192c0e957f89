// Matrix Market's coordinate form: entry `i j w` is the arc from i to j, with ids from 1.

#include <algorithm>
#include <initializer_list>

#include "graph/checks.hpp"
#include "io/formats/formats.hpp"

namespace gpusssp::detail::io {
namespace {

struct Banner {
  /// Numbers after an entry's row and column.
  int values = 1;
  std::optional<WeightType> weight_type;
  Direction direction = Direction::directed;
};

std::string keyword(Fields& fields, std::string_view what,
                    std::initializer_list<std::string_view> known) {
  std::string word = lower_case(fields.required(concat("banner's ", what)));
  if (std::ranges::find(known, word) == known.end()) {
    throw InputError(concat("the banner has an unknown ", what, ", ", quote(word)));
  }
  return word;
}

Banner parse_banner(Fields fields, bool unweighted) {
  const std::string start = lower_case(fields.next());
  if (start != "%%matrixmarket" && start != "%matrixmarket") {
    throw InputError("expected the banner '%%MatrixMarket matrix coordinate ...'");
  }
  if (keyword(fields, "object", {"matrix", "vector"}) == "vector") {
    throw InputError("this is a vector, and a graph needs a square matrix");
  }
  if (keyword(fields, "format", {"coordinate", "array"}) == "array") {
    throw InputError(
        "in the dense 'array' form a zero may be no arc or an arc of weight zero; save the matrix "
        "in 'coordinate' form");
  }
  const std::string field = keyword(
      fields, "field", {"real", "double", "integer", "unsigned-integer", "pattern", "complex"});
  const std::string symmetry =
      keyword(fields, "symmetry", {"general", "symmetric", "skew-symmetric", "hermitian"});
  fields.expect_end();
  if (field == "complex" && !unweighted) {
    throw InputError(
        message("complex values cannot be weights; ", Option::unweighted, " ignores them"));
  }
  if (symmetry == "skew-symmetric" && !unweighted) {
    throw InputError(message("a skew-symmetric matrix has negative values; ", Option::unweighted,
                             " ignores them"));
  }

  Banner banner;
  if (field == "pattern" || field == "complex") {
    banner.values = field == "pattern" ? 0 : 2;
  }
  if ((field == "real" || field == "double") && !unweighted) {
    banner.weight_type = WeightType::f64;
  }
  banner.direction = symmetry == "general" ? Direction::directed : Direction::undirected;
  return banner;
}

Vertex parse_order(Fields& fields) {
  const std::uint64_t rows = fields.count("number of rows");
  const std::uint64_t columns = fields.count("number of columns");
  if (rows != columns) {
    throw InputError(concat("the matrix is not square but ", rows, " x ", columns));
  }
  check_vertex_count(rows);
  return static_cast<Vertex>(rows);
}

}  // namespace

ListedArcs read_matrix_market(TextInput& text, const ReadOptions& options) {
  Banner banner;
  text.read_until([&](std::string_view line) {
    const Fields fields(line);
    if (!fields.at_end()) {
      banner = parse_banner(fields, options.unweighted);
    }
    return !fields.at_end();
  });

  ListedArcs listed;
  listed.direction = banner.direction;
  ArcIndex declared_entries = 0;
  text.read_header('%', "the size line 'rows columns entries'", [&](Fields& fields) {
    try {
      listed.vertex_count = parse_order(fields);
      declared_entries = fields.count("number of entries");
    } catch (const InputError& cause) {
      // The Network Repository leaves the size line out, or makes it a comment.
      throw InputError(message(cause.message(), "; if the size line is missing, pass ",
                               Remedy{Option::format, "edges"}));
    }
  });

  const auto parse_entry = [count = listed.vertex_count, values = banner.values](
                               ArcBatch& batch, std::string_view line) {
    Fields fields(line);
    if (fields.at_end() || fields.starts_with('%')) {
      return;
    }
    const Vertex row = fields.vertex("row", count);
    const Vertex column = fields.vertex("column", count);
    if (values == 0) {
      batch.add_unit(row, column);
    } else {
      batch.add(row, column, fields);
    }
    if (values == 2) {
      fields.required("imaginary part");
    }
    fields.expect_end();
  };
  listed.batches = text.parse_rest(ArcBatch(options, banner.weight_type), parse_entry,
                                   Declared{declared_entries, "entries"});
  check_count(listed.arc_count(), declared_entries, "entries");
  return listed;
}

}  // namespace gpusssp::detail::io
