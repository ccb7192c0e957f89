#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <gpusssp/labels.hpp>
#include <gpusssp/types.hpp>

#include "io/formats/arc_batch.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {

/// Turns an edge list's labels into indices. A label's index depends on all the others, so while
/// the file is parsed it gets a 32-bit code: a small integer, the usual case, is its own code, and
/// any other label draws one from a dictionary that the threads share.
class LabelTable {
 public:
  /// Safe to call from several threads.
  [[nodiscard]] Vertex code_of(std::string_view label) {
    const std::optional value = parse_plain_unsigned(label);
    return value && *value < first_drawn_code ? static_cast<Vertex>(*value) : draw_code(label);
  }

  /// Replaces the codes in `batches` with indices into the labels, which it returns.
  [[nodiscard]] Labels resolve(std::span<ArcBatch> batches, unsigned threads) &&;

  /// Keeps a ranked bitmap of the small integers within 64 MiB.
  static constexpr Vertex first_drawn_code = Vertex{1} << 28;

 private:
  static constexpr std::size_t shard_count = 64;

  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  struct alignas(64) Shard {
    std::mutex mutex;
    std::unordered_map<std::string, Vertex, Hash, std::equal_to<>> codes;
  };

  Vertex draw_code(std::string_view label);
  [[nodiscard]] Labels all_labels(std::vector<std::uint64_t> integers) const;

  std::vector<Shard> shards_{shard_count};
  std::atomic<std::uint64_t> drawn_ = 0;
};

}  // namespace gpusssp::detail::io
