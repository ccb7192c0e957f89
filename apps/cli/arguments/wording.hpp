#pragma once

// How the command line spells the options that the library's messages name.

#include <string>
#include <string_view>

#include <gpusssp/message.hpp>

namespace gpusssp::cli {

[[nodiscard]] constexpr std::string_view flag_of(Option option) {
  switch (option) {
    case Option::format:
      return "--format";
    case Option::directed:
      return "--directed";
    case Option::undirected:
      return "--undirected";
    case Option::unweighted:
      return "--unweighted";
    case Option::weight_type:
      return "--weight-type";
    case Option::columns:
      return "--columns";
    case Option::header:
      return "--header";
    case Option::no_header:
      return "--no-header";
    case Option::labels:
      return "--labels";
    case Option::reverse_weight:
      return "--reverse-weight";
    case Option::encoding:
      return "--encoding";
    case Option::decimal_mark:
      return "--decimal";
    case Option::keep_na:
      return "--keep-na";
    case Option::profile:
      return "--profile";
    case Option::speeds:
      return "--speeds";
    case Option::comments:
      return "--comments";
    case Option::no_comments:
      return "--no-comments";
    case Option::kept_columns:
      return "--sum";
    case Option::query_columns:
      return "--source-column or --target-column";
    case Option::place_columns:
      return "--place-columns";
    case Option::coordinates:
      return "--coordinates";
    case Option::max_snap:
      return "--max-snap";
    case Option::one_based:
      return "--one-based";
    case Option::output_format:
      return "--to";
    case Option::npy_uint64:
      return "--npy-type uint64";
    case Option::partition:
      return "--partition";
    case Option::raster:
      return "--raster";
  }
  return {};
}

[[nodiscard]] inline std::string as_flag(const Remedy& remedy) {
  std::string text(flag_of(remedy.option));
  if (!remedy.value.empty()) {
    const bool is_one_word = remedy.value.find_first_of(" \t()[]<>|&;$*?#") == std::string::npos;
    const std::string_view quote = is_one_word ? "" : "'";
    text.append(" ").append(quote).append(remedy.value).append(quote);
  }
  return text;
}

}  // namespace gpusssp::cli
