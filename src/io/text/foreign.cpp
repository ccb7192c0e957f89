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
  std::string_view way_in;
};

constexpr auto binary_formats = std::to_array<Foreign>({
    {"PAR1\x15", "Parquet", "save it as CSV, as pandas.read_parquet(...).to_csv(...) does"},
    {"ARROW1\0"sv, "Arrow (Feather)",
     "save it as CSV, as pandas.read_feather(...).to_csv(...) does"},
    {"\xD0\xCF\x11\xE0", "an Excel workbook (xls)", "save the sheet as CSV"},
    {"\x93NUMPY", "a NumPy array (npy)", "write rows of arcs with numpy.savetxt"},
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

[[noreturn]] void refuse(std::string_view name, std::string_view way_in) {
  throw InputError(concat("this is ", name, ", which is not read; ", way_in));
}

[[noreturn]] void refuse_graph_language(std::string_view name, std::string_view networkx_reader) {
  refuse(name, concat("load it with networkx.", networkx_reader,
                      ", and save it with networkx.write_edgelist"));
}

void refuse_markup(std::string_view text) {
  const auto has = [&](std::string_view tag) { return text.find(tag) != std::string_view::npos; };
  if (has("<graphml")) {
    refuse_graph_language("GraphML", "read_graphml");
  }
  if (has("<gexf")) {
    refuse_graph_language("GEXF", "read_gexf");
  }
  if (has("<osmversion")) {
    refuse("OpenStreetMap XML", "build its graph with OSMnx, and save the edges as CSV");
  }
  if (has("<html") || has("<!doctypehtml")) {
    refuse("a web page (HTML)", "download the file that it links to");
  }
  if (text.starts_with("<?xml")) {
    refuse("XML", "export its arcs as CSV");
  }
}

}  // namespace

void refuse_binary(std::string_view start) {
  for (const Foreign& format : binary_formats) {
    if (start.starts_with(format.signature)) {
      refuse(format.name, format.way_in);
    }
  }
  if (start.find('\0') == std::string_view::npos) {
    return;
  }
  if (start.find("OSMHeader") != std::string_view::npos) {
    refuse("OpenStreetMap PBF",
           "build its graph with a router's importer, and save the edges as CSV");
  }
  throw InputError(message(
      "this is neither UTF-8 text nor a Galois graph; if it is text, name its ", Option::encoding));
}

void refuse_foreign_text(std::string_view start) {
  std::string text = lower_case(start);
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  const auto starts = [&](std::string_view words) { return text.starts_with(words); };
  const auto has = [&](std::string_view words) { return text.find(words) != std::string::npos; };
  if (starts("<")) {
    refuse_markup(text);
  }
  if (starts("graph[") || ((starts("creator\"") || starts("version")) && has("graph["))) {
    refuse_graph_language("GML", "read_gml");
  }
  if ((starts("digraph") || starts("graph") || starts("strict")) && has("{") &&
      (has("->") || has("--"))) {
    refuse_graph_language("Graphviz DOT", "nx_pydot.read_dot");
  }
  if (starts("*vertices") || starts("*network")) {
    refuse_graph_language("Pajek", "read_pajek");
  }
  if (starts("{\"") || starts("[{\"")) {
    refuse("JSON", "save its arcs as CSV, with the columns from, to and weight");
  }
}

}  // namespace gpusssp::detail::io
