#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "support/pages.hpp"

namespace gpusssp::detail {

/// Strings end to end, at 8 bytes each beyond their text; a `std::string` takes 32 or more.
class TextList {
 public:
  [[nodiscard]] std::size_t size() const { return bounds_.size() - 1; }
  [[nodiscard]] std::size_t byte_count() const { return bytes_.size(); }

  [[nodiscard]] std::string_view operator[](std::size_t index) const {
    return {bytes_.data() + bounds_[index], bounds_[index + 1] - bounds_[index]};
  }

  void reserve(std::size_t count, std::size_t byte_count) {
    bounds_.reserve(count + 1);
    bytes_.reserve(byte_count);
  }

  void push_back(std::string_view text) {
    make_room(bytes_, text.size());
    make_room(bounds_, 1);
    bytes_.insert(bytes_.end(), text.begin(), text.end());
    bounds_.push_back(bytes_.size());
  }

  /// Empties the list, and gives its pages back to the system.
  void release() {
    shrink_in_place(bytes_, 0);
    shrink_in_place(bounds_, 1);
  }

 private:
  std::vector<char> bytes_;
  std::vector<std::size_t> bounds_{0};
};

/// Of any size and either sign, with no plus sign and no leading zero.
[[nodiscard]] bool is_plain_integer(std::string_view text);

/// The order of labels: by value if all are plain integers, and otherwise by bytes.
struct LabelOrder {
  bool by_value;

  bool operator()(std::string_view left, std::string_view right) const {
    return by_value ? is_smaller(left, right) : left < right;
  }

 private:
  static bool is_smaller(std::string_view left, std::string_view right);
};

}  // namespace gpusssp::detail
