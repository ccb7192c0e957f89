// A libFuzzer target for the format that GPUSSSP_FUZZ_FORMAT names. Beyond not crashing, a reader
// must give a valid graph, and the same outcome wherever the text is cut into chunks.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include "support/reading.hpp"

namespace gpusssp::test {
namespace {

/// The last byte chooses the options, so that a plain sample file is nearly a seed.
ReadOptions options_from(std::uint8_t bits) {
  constexpr std::array<std::optional<WeightType>, 4> types{std::nullopt, WeightType::u64,
                                                           WeightType::f32, WeightType::f64};
  ReadOptions options;
  options.threads = 1;
  options.format = Format::GPUSSSP_FUZZ_FORMAT;
  options.weight_type = types.at(bits >> 6);
  options.unweighted = (bits & 0x20) != 0;
  if ((bits & 0x10) != 0) {
    options.direction = Direction::undirected;
  }
  if ((bits & 0x04) != 0) {
    options.format.reset();
  }
  if ((bits & 0x01) != 0 && options.format == Format::edges) {
    options.columns = {"2", "1", "w"};
  }
  if ((bits & 0x02) != 0 && (bits & 0x80) != 0 && options.format == Format::edges) {
    options.reverse_weight = "4";
    options.kept_columns = {"3"};
    options.comments = false;
  }
  return options;
}

bool has_long_number(std::string_view bytes) {
  constexpr std::string_view digits = "00000";
  return !std::ranges::search(bytes, digits, [](char c, char /*digit*/) {
            return c >= '0' && c <= '9';
          }).empty();
}

/// A short header may rightly declare a billion isolated vertices, which would only be slow.
bool declares_many_vertices(std::string_view bytes) {
  if (bytes.find('<') != std::string_view::npos && has_long_number(bytes)) {
    return true;  // perhaps TNTP's number of nodes
  }
  const std::size_t start = bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  for (detail::io::Lines lines(bytes.substr(start)); const std::optional line = lines.next();) {
    detail::io::Fields fields(*line);
    if (fields.at_end() || fields.starts_with('c') || fields.starts_with('%')) {
      continue;
    }
    if (fields.starts_with('p')) {
      fields.next();
      fields.next();
    }
    return detail::parse<Vertex>(fields.next()) > 10'000U;
  }
  return false;
}

std::string checked_outcome(std::string_view bytes, const ReadOptions& options,
                            std::size_t chunk_bytes) {
  return outcome_of([&] {
    GraphFile file = read_bytes("input", bytes, options, chunk_bytes);
    try {
      std::visit(
          []<Weight W>(const Graph<W>& graph) {
            static_cast<void>(Graph<W>::view(graph.offsets(), graph.heads(), graph.weights()));
          },
          file.graph);
    } catch (const InputError&) {
      std::abort();
    }
    return file;
  });
}

}  // namespace
}  // namespace gpusssp::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace gpusssp;
  using namespace gpusssp::test;
  if (size == 0) {
    return -1;
  }
  const std::string_view bytes(reinterpret_cast<const char*>(data), size - 1);
  const ReadOptions options = options_from(data[size - 1]);
  if (declares_many_vertices(bytes)) {
    return -1;
  }
  if (checked_outcome(bytes, options, size) != checked_outcome(bytes, options, 1 + (size % 23))) {
    std::abort();
  }
  return 0;
}
