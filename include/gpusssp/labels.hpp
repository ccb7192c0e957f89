#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <gpusssp/types.hpp>

namespace gpusssp {

namespace detail {
class TextList;
}  // namespace detail

/// What an edge list calls its vertices, in the order of their indices: by value if all are plain
/// integers (no plus sign, no leading zero), and otherwise by bytes.
class Labels {
 public:
  /// These sort their argument and drop its repeats.
  [[nodiscard]] static Labels from_integers(std::vector<std::uint64_t> integers);
  [[nodiscard]] static Labels from_texts(std::vector<std::string> texts);
  /// For the readers, whose labels are already in order.
  Labels(detail::TextList sorted, bool all_integers);

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool all_integers() const { return all_integers_; }
  [[nodiscard]] std::string operator[](Vertex vertex) const;
  [[nodiscard]] std::optional<Vertex> find(std::string_view label) const;

 private:
  Labels() = default;

  // One of the two is empty.
  std::vector<std::uint64_t> integers_;
  std::shared_ptr<const detail::TextList> texts_;
  bool all_integers_ = true;
};

}  // namespace gpusssp
