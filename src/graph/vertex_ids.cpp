#include <gpusssp/vertex_ids.hpp>

#include <algorithm>
#include <utility>

#include <gpusssp/error.hpp>
#include <gpusssp/raster.hpp>

#include "graph/cell_ids.hpp"
#include "graph/checks.hpp"
#include "support/message.hpp"

namespace gpusssp {

using detail::concat;
using detail::quote;

VertexIds::VertexIds(Vertex vertex_count, std::shared_ptr<const Labels> labels, IdBase base)
    : vertex_count_(vertex_count), labels_(std::move(labels)), base_(base == IdBase::one ? 1 : 0) {
  if (labels_ && base == IdBase::one) {
    throw InputError(detail::message(Option::one_based,
                                     " does not apply: this graph's vertices go by their labels"));
  }
}

VertexIds::VertexIds(const Raster& raster, IdBase base) : VertexIds(raster.vertex_count(), base) {
  shape_ = raster.shape();
}

std::string VertexIds::id_of(Vertex vertex) const {
  if (is_place(vertex)) {
    return (*places_)[vertex - vertex_count_];
  }
  detail::check_vertex(vertex, vertex_count_, "vertex");
  if (!shape_.empty()) {
    return detail::id_of_cell(vertex, shape_, base_);
  }
  return labels_ ? (*labels_)[vertex] : concat(vertex + base_);
}

VertexIds VertexIds::with_places(std::vector<std::string> ids) const {
  VertexIds all = *this;
  all.places_are_integers_ = std::ranges::all_of(
      ids, [](const std::string& id) { return detail::parse_plain_unsigned(id).has_value(); });
  all.places_ = std::make_shared<const std::vector<std::string>>(std::move(ids));
  return all;
}

Vertex VertexIds::place_count() const {
  return places_ ? static_cast<Vertex>(places_->size()) : 0;
}

std::optional<Vertex> VertexIds::find(std::string_view id) const {
  if (!shape_.empty()) {
    return detail::find_cell(id, shape_, base_);
  }
  const auto find_as_spelt = [&](std::string_view spelling) -> std::optional<Vertex> {
    if (labels_) {
      return labels_->find(spelling);
    }
    const std::optional number = detail::parse<Vertex>(spelling);
    if (!number || *number < base_ || *number - base_ >= vertex_count_) {
      return std::nullopt;
    }
    return *number - base_;
  };
  if (const std::optional vertex = find_as_spelt(id)) {
    return vertex;
  }
  const std::optional digits = detail::whole_number(id);
  return digits ? find_as_spelt(*digits) : std::nullopt;
}

Vertex VertexIds::index_of(std::string_view id) const {
  if (const std::optional vertex = find(id)) {
    return *vertex;
  }
  const std::string first = id_of(0);
  const std::string last = id_of(vertex_count_ - 1);
  throw InputError(detail::message(
      shape_.empty() ? "the graph has no vertex " : "the raster has no cell ", quote(id), "; its ",
      labels_ ? concat("labels run from ", quote(first), " to ", quote(last))
              : concat("ids run from ", first, " to ", last),
      detail::encoding_advice(id)));
}

}  // namespace gpusssp
