// NumPy's format: a magic string, a version, a Python dictionary as text, and then the values.

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <gpusssp/raster.hpp>

#include "io/bytes/input_file.hpp"
#include "support/memory.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace detail::io {
namespace {

struct NpyHeader {
  std::string type;
  bool is_fortran_order;
  std::vector<std::size_t> shape;
};

/// The dictionary differs from JSON only in its punctuation, and in True and False.
NpyHeader parse_npy_header(std::string_view python) {
  std::string json;
  for (const char character : python) {
    constexpr std::string_view from = "'()TF";
    const char own =
        from.find(character) == std::string_view::npos ? character : "\"[]tf"[from.find(character)];
    if ((own == ']' || own == '}') && json.ends_with(',')) {
      json.pop_back();
    }
    json.append(own == ' ' ? 0 : 1, own);
  }
  try {
    const auto fields = nlohmann::json::parse(json);
    return {fields.at("descr"), fields.at("fortran_order"), fields.at("shape")};
  } catch (const nlohmann::json::exception&) {
    throw InputError(concat("its header does not describe an array of numbers: ", quote(python)));
  }
}

NpyHeader read_npy_header(Input& input) {
  constexpr std::string_view magic = "\x93NUMPY";
  const std::string start(input.peek(12));
  if (start.size() < 12 || !start.starts_with(magic)) {
    throw InputError("a raster must be a .npy file, as numpy.save writes it");
  }
  const std::size_t length_bytes = start[magic.size()] == 1 ? 2 : 4;
  std::size_t length = 0;
  for (std::size_t byte = length_bytes; byte-- > 0;) {
    length = (length << 8) | static_cast<unsigned char>(start[8 + byte]);
  }
  input.skip(8 + length_bytes);
  std::string spare;
  return parse_npy_header(input.take(std::min<std::size_t>(length, 1 << 20)).fetch(spare));
}

/// Such as "<f4".
CellType type_of(std::string_view name) {
  constexpr std::string_view kinds = "uifb";
  if (name.size() != 3 || kinds.find(name[1]) == std::string_view::npos) {
    throw InputError(
        concat("its cells are ", quote(name), ", and not integers or reals of up to 64 bits"));
  }
  return {static_cast<CellType::Kind>(kinds.find(name[1]) % 3),
          static_cast<std::uint8_t>(name[2] - '0')};
}

void read_values(Input& input, std::span<char> values) {
  for (std::size_t done = 0; done < values.size();) {
    const Block block = input.take(std::min<std::size_t>(values.size() - done, 1 << 24));
    if (block.size() == 0) {
      throw InputError(
          concat("it ends after ", done, " of the ", values.size(), " bytes of its cells"));
    }
    block.copy(0, values.subspan(done, block.size()));
    done += block.size();
  }
  if (input.available(1) != 0) {
    throw InputError("it goes on after its array");
  }
}

Raster read_npy(Input& input, RasterOptions options) {
  const NpyHeader header = read_npy_header(input);
  CellArray costs{&header, type_of(header.type)};
  std::size_t stride = 1;
  for (const std::size_t extent :
       std::span(header.shape).first(header.is_fortran_order ? header.shape.size() : 0)) {
    costs.strides.push_back(static_cast<std::ptrdiff_t>(stride));
    stride *= extent;
  }
  // All else is checked before any memory is taken.
  const std::size_t bytes =
      std::size_t{Raster(costs, header.shape, options).vertex_count()} * costs.type.bytes;
  require_host_memory(static_cast<double>(bytes), "this raster");
  std::shared_ptr<char[]> values = std::make_unique_for_overwrite<char[]>(bytes);
  read_values(input, {values.get(), bytes});
  for (std::size_t first = 0; header.type.starts_with('>') && first < bytes;
       first += costs.type.bytes) {
    std::ranges::reverse(std::span(values.get() + first, costs.type.bytes));
  }
  costs.first = values.get();
  return {std::move(costs), header.shape, std::move(options), std::move(values)};
}

}  // namespace
}  // namespace detail::io

Raster read_raster(const std::filesystem::path& path, const RasterOptions& options) {
  return detail::io::read_file(
      path, [&](detail::io::Input& input) { return detail::io::read_npy(input, options); });
}

}  // namespace gpusssp
