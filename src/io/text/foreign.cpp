#include "io/text/foreign.hpp"

#include <algorithm>
#include <array>
#include <string>

#include <gpusssp/error.hpp>

#include "support/message.hpp"

namespace gpusssp::detail::io {
namespace {

using namespace std::string_view_literals;

struct Foreign {
  std::string_view signature;
  std::string_view name;
  /// Advice, or the name of NetworkX's reader.
  std::string_view way_in;
};

constexpr auto binary_formats = std::to_array<Foreign>({
    {"PAR1\x15", "Parquet", "save it as CSV, as pandas.read_parquet(...).to_csv(...) does"},
    {"ARROW1\0"sv, "Arrow (Feather)",
     "save it as CSV, as pandas.read_feather(...).to_csv(...) does"},
    {"\xD0\xCF\x11\xE0", "an Excel workbook (xls)", "save the sheet as CSV"},
    {"SQLite format 3\0"sv, "an SQLite database or a GeoPackage",
     "export its table of arcs as CSV"},
    {"\x89HDF", "HDF5", "export its table of arcs as CSV"},
    {"MATLAB 5.0 MAT", "a MATLAB file", "write its matrix with scipy.io.mmwrite"},
    {"MATLAB 7.3 MAT", "a MATLAB file", "write its matrix with scipy.io.mmwrite"},
    {"\x80\x04\x95", "a Python pickle", "load it, and write an edge list or CSV"},
    {"\x80\x05\x95", "a Python pickle", "load it, and write an edge list or CSV"},
    {"\0\0\x27\x0A"sv, "a shapefile", "export its table of arcs as CSV"},
    {"7z\xBC\xAF", "a 7z archive", "unpack it"},
    {"Rar!\x1A", "a RAR archive", "unpack it"},
    {"\x04\x22\x4D\x18", "compressed with LZ4", "decompress it"},
});

[[noreturn]] void refuse_format(std::string_view name, std::string_view way_in) {
  const bool is_networkx = way_in.find(' ') == std::string_view::npos;
  throw InputError(concat("this is ", name, ", which is not read; ",
                          is_networkx ? "load it with networkx." : "", way_in,
                          is_networkx ? ", and save it with networkx.write_edgelist" : ""));
}

/// Each is known by how it starts and by something further on, in lower case and without blanks.
constexpr auto text_formats = std::to_array<std::pair<std::string_view, Foreign>>({
    {"<", {"<graphml", "GraphML", "read_graphml"}},
    {"<", {"<gexf", "GEXF", "read_gexf"}},
    {"<", {"<html", "a web page (HTML)", "download the file that it links to"}},
    {"<!doctypehtml", {"", "a web page (HTML)", "download the file that it links to"}},
    {"<?xml", {"", "XML", "export its arcs as CSV"}},
    {"graph[", {"", "GML", "read_gml"}},
    {"creator\"", {"graph[", "GML", "read_gml"}},
    {"version", {"graph[", "GML", "read_gml"}},
    {"*vertices", {"", "Pajek", "read_pajek"}},
    {"*network", {"", "Pajek", "read_pajek"}},
    {"{\"", {"", "JSON", "save its arcs as CSV, with the columns from, to and weight"}},
    {"[{\"", {"", "JSON", "save its arcs as CSV, with the columns from, to and weight"}},
});

}  // namespace

void refuse_binary(std::string_view start) {
  if (start.starts_with("\x93NUMPY")) {
    throw InputError(message("this is a NumPy array (npy); if it holds the costs of cells, use ",
                             Option::raster,
                             ", and if rows of arcs, write them with numpy.savetxt"));
  }
  for (const Foreign& format : binary_formats) {
    if (start.starts_with(format.signature)) {
      refuse_format(format.name, format.way_in);
    }
  }
  if (start.find('\0') == std::string_view::npos) {
    return;
  }
  throw InputError(message(
      "this is neither UTF-8 text nor a Galois graph; if it is text, name its ", Option::encoding));
}

void refuse_foreign_text(std::string_view start) {
  std::string text = lower_case(start);
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  const auto starts = [&](std::string_view words) { return text.starts_with(words); };
  const auto has = [&](std::string_view words) { return text.find(words) != std::string::npos; };
  for (const auto& [opening, format] : text_formats) {
    if (starts(opening) && has(format.signature)) {
      refuse_format(format.name, format.way_in);
    }
  }
  if ((starts("digraph") || starts("graph") || starts("strict")) && has("{") &&
      (has("->") || has("--"))) {
    refuse_format("Graphviz DOT", "nx_pydot.read_dot");
  }
}

}  // namespace gpusssp::detail::io
