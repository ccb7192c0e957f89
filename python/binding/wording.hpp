#pragma once

// How Python spells the options that the library's messages name.

#include <string>

#include <gpusssp/message.hpp>

namespace gpusssp::python {

[[nodiscard]] inline std::string as_keyword(const Remedy& remedy) {
  const auto keyword = [](std::string name, const std::string& value) {
    return value.empty() ? name.append("=...") : name.append("=\"").append(value).append("\"");
  };
  switch (remedy.option) {
    case Option::format:
      return keyword("format", remedy.value);
    case Option::directed:
      return "directed=True";
    case Option::undirected:
      return "directed=False";
    case Option::unweighted:
      return "unweighted=True";
    case Option::weight_type:
      return keyword("dtype", remedy.value.empty() ? ""
                                                   : (remedy.value[0] == 'f' ? "float" : "uint") +
                                                         remedy.value.substr(1));
    case Option::columns:
    case Option::query_columns:
    case Option::place_columns:
      return keyword("columns", remedy.value);
    case Option::header:
      return "header=True";
    case Option::no_header:
      return "header=False";
    case Option::labels:
      return keyword("labels", remedy.value);
    case Option::reverse_weight:
      return keyword("reverse_weight", remedy.value);
    case Option::encoding:
      return keyword("encoding", remedy.value);
    case Option::decimal_mark:
      return keyword("decimal", remedy.value);
    case Option::keep_na:
      return "keep_na=True";
    case Option::profile:
      return keyword("profile", remedy.value);
    case Option::speeds:
      return "speeds=";
    case Option::comments:
      return "comments=True";
    case Option::no_comments:
      return "comments=False";
    case Option::kept_columns:
      return keyword("keep", remedy.value);
    case Option::coordinates:
      return "graph.with_coordinates";
    case Option::max_snap:
      return "graph.snap(places, max_metres=...)";
    case Option::partition:
      return "the gpusssp command's --partition";
    case Option::raster:
      return "Raster(numpy.load(path))";
    default:
      return library_wording(remedy);
  }
}

}  // namespace gpusssp::python
