#include "io/bytes/manifest.hpp"

#include <zlib.h>

#include <algorithm>
#include <vector>

#include <nlohmann/json.hpp>

#include <gpusssp/error.hpp>

#include "io/bytes/input_file.hpp"
#include "support/parallel.hpp"

namespace gpusssp::detail::io {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fingerprint, bytes, crc32)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest, facts, file, file_ends, side_files)

namespace {

constexpr int version = 1;

std::uint32_t crc_of(std::string_view bytes, std::uint32_t before = 0) {
  return static_cast<std::uint32_t>(
      crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace

Fingerprint Fingerprint::of(Input input, const std::stop_token& stop) {
  constexpr std::size_t slice = std::size_t{1} << 18;
  const std::size_t step = slice * (input.bytes_left() ? 1024 : 1);
  Fingerprint whole;
  for (Block block = input.take(step); block.size() > 0; block = input.take(step)) {
    if (stop.stop_requested()) {
      throw Interrupted();
    }
    std::vector<Fingerprint> parts((block.size() + slice - 1) / slice);
    parallel_for(parts.size(), 0, [&](std::size_t index) {
      std::string bytes(std::min(slice, block.size() - (index * slice)), '\0');
      block.copy(index * slice, bytes);
      parts[index] = {bytes.size(), crc_of(bytes)};
    });
    for (const Fingerprint& part : parts) {
      whole = {whole.bytes + part.bytes,
               static_cast<std::uint32_t>(
                   crc32_combine(whole.crc32, part.crc32, static_cast<z_off_t>(part.bytes)))};
    }
  }
  return whole;
}

Fingerprint Fingerprint::of_ends(Input input) {
  const std::uint64_t size = input.bytes_left().value_or(0);
  const std::size_t end_bytes = std::min<std::uint64_t>(size, 1 << 14);
  const std::uint32_t first = crc_of(input.peek(end_bytes));
  return {size, crc_of(input.peek_at(size - end_bytes, end_bytes), first)};
}

Manifest Manifest::read(const std::filesystem::path& path) {
  return read_file(path, [](Input& input) {
    try {
      const nlohmann::json json = nlohmann::json::parse(input.peek(1 << 20));
      if (json.at("version") != version) {
        throw InputError("this manifest is of a later version of gpusssp");
      }
      return json.get<Manifest>();
    } catch (const nlohmann::json::exception&) {
      throw InputError("this manifest is damaged, or none of gpusssp's; move it away");
    }
  });
}

std::string Manifest::text() const {
  nlohmann::json json = *this;
  json["version"] = version;
  return json.dump(2) + '\n';
}

}  // namespace gpusssp::detail::io
