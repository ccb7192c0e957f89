#pragma once

// Tables with a place in each row: its coordinates, and as a rule its id.

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include <gpusssp/planning_files.hpp>

#include "io/tables/columns.hpp"
#include "io/text/text_input.hpp"

namespace gpusssp::detail::io {

/// Whether one of the first lines is a header that names a longitude and a latitude.
[[nodiscard]] bool heads_coordinates(Lines preview);

/// The longitude's and the latitude's, by their names. Throws InputError where those leave a doubt.
[[nodiscard]] std::array<std::size_t, 2> find_coordinates(const Columns& columns);

/// The column whose name is most like an id's, if any is.
[[nodiscard]] std::optional<std::size_t> find_place_ids(std::span<const std::string> names);

/// Throws InputError if most rows of a table of vertices have coordinates, in whatever form, that
/// lie among the shape's but not at the row's vertex. Its ids are then likely those of places.
/// So they may be if the places are unchecked, and the ids could be anyone's running numbers.
void refuse_places(const Columns& columns, const Shape& shape);

/// The rows are vertices after all if each names one, and either its column's name or the vertex's
/// `coordinates` confirm that.
[[nodiscard]] QueryFile<VertexOrPlace> read_place_table(TextInput& text,
                                                        const QueryFileOptions& options,
                                                        const VertexIds& ids = VertexIds(0),
                                                        std::span<const Place> coordinates = {});

}  // namespace gpusssp::detail::io
