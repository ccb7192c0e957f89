#pragma once

#include <optional>
#include <span>
#include <string_view>

#include <gpusssp/types.hpp>

#include "io/formats/arc_batch.hpp"
#include "io/labels/label_dictionary.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::io {

/// Turns an edge list's labels into indices. A label's index depends on all the others, so while
/// the file is parsed it gets a 32-bit code: a small integer, the usual case, is its own code, and
/// any other label draws one from a dictionary that the threads share.
class LabelTable {
 public:
  /// Safe to call from several threads.
  [[nodiscard]] Vertex code_of(std::string_view label) {
    if (const auto [small, length] = leading_digits(label);
        length == label.size() && length > 0 && (length == 1 || label.front() != '0')) {
      return small;
    }
    const std::optional value = parse_plain_unsigned(label);
    return value && *value < first_drawn_code ? static_cast<Vertex>(*value)
                                              : first_drawn_code + dictionary_.number_of(label);
  }

  /// Replaces the codes in `batches` with indices into the labels, which it returns.
  [[nodiscard]] Labels resolve(std::span<ArcBatch> batches, unsigned threads) &&;

  /// Keeps a ranked bitmap of the small integers within 64 MiB.
  static constexpr Vertex first_drawn_code = Vertex{1} << 28;

 private:
  static_assert(LabelDictionary::capacity < no_vertex - first_drawn_code);

  LabelDictionary dictionary_;
};

}  // namespace gpusssp::detail::io
