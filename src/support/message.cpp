#include "support/message.hpp"

#include <utility>

namespace gpusssp {
namespace {

std::string_view member_of(Option option) {
  switch (option) {
    case Option::format:
      return "ReadOptions::format";
    case Option::directed:
      return "Direction::directed";
    case Option::undirected:
      return "Direction::undirected";
    case Option::unweighted:
      return "ReadOptions::unweighted";
    case Option::weight_type:
      return "ReadOptions::weight_type";
    case Option::columns:
      return "ReadOptions::columns";
    case Option::header:
      return "ReadOptions::header = true";
    case Option::no_header:
      return "ReadOptions::header = false";
    case Option::labels:
      return "ReadOptions::labels";
    case Option::reverse_weight:
      return "ReadOptions::reverse_weight";
    case Option::encoding:
      return "encoding";
    case Option::decimal_mark:
      return "decimal_mark";
    case Option::keep_na:
      return "ReadOptions::keep_na";
    case Option::profile:
      return "ReadOptions::profile";
    case Option::speeds:
      return "ReadOptions::speeds";
    case Option::comments:
      return "comments = true";
    case Option::no_comments:
      return "comments = false";
    case Option::kept_columns:
      return "ReadOptions::kept_columns";
    case Option::query_columns:
    case Option::place_columns:
      return "QueryFileOptions::columns";
    case Option::coordinates:
      return "Graph::with_geometry";
    case Option::max_snap:
      return "max_metres";
    case Option::one_based:
      return "IdBase::one";
    case Option::output_format:
      return "WriteOptions::format";
    case Option::npy_uint64:
      return "ResultLayout::npy_uint64";
    case Option::partition:
      return "PartitionedSolver";
    case Option::raster:
      return "read_raster";
  }
  return {};
}

}  // namespace

std::string library_wording(const Remedy& remedy) {
  return detail::concat(member_of(remedy.option), remedy.value.empty() ? "" : " = ", remedy.value);
}

Message& Message::operator+=(std::string_view text) {
  parts_.emplace_back(std::string(text));
  return *this;
}

Message& Message::operator+=(Remedy remedy) {
  parts_.emplace_back(std::move(remedy));
  return *this;
}

Message& Message::operator+=(const Message& other) {
  const std::vector added = other.parts_;  // `other` may be this message
  parts_.insert(parts_.end(), added.begin(), added.end());
  return *this;
}

std::string Message::text(Wording wording) const {
  std::string text;
  for (const auto& part : parts_) {
    const Remedy* const remedy = std::get_if<Remedy>(&part);
    text += remedy != nullptr ? wording(*remedy) : std::get<std::string>(part);
  }
  return text;
}

}  // namespace gpusssp
