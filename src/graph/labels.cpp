#include <gpusssp/labels.hpp>

#include <algorithm>
#include <functional>
#include <utility>

#include "support/text.hpp"

namespace gpusssp {
namespace {

/// Of any size and either sign.
bool is_plain_integer(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  return text == "0" || (!digits.empty() && digits.front() != '0' &&
                         digits.find_first_not_of("0123456789") == std::string_view::npos);
}

struct TextOrder {
  bool by_value;

  bool operator()(std::string_view left, std::string_view right) const {
    if (!by_value) {
      return left < right;
    }
    const bool negative = left.starts_with('-');
    if (negative != right.starts_with('-')) {
      return negative;
    }
    const auto magnitude = [](std::string_view text) { return std::pair(text.size(), text); };
    return negative ? magnitude(right) < magnitude(left) : magnitude(left) < magnitude(right);
  }
};

template <class Label, class Order>
void sort_unique(std::vector<Label>& labels, Order order) {
  if (!std::is_sorted(labels.begin(), labels.end(), order)) {
    std::sort(labels.begin(), labels.end(), order);
  }
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
}

template <class Label, class Key, class Order>
std::optional<Vertex> position(const std::vector<Label>& labels, Key key, Order order) {
  const auto found = std::lower_bound(labels.begin(), labels.end(), key, order);
  if (found == labels.end() || *found != key) {
    return std::nullopt;
  }
  return static_cast<Vertex>(found - labels.begin());
}

}  // namespace

Labels Labels::from_integers(std::vector<std::uint64_t> integers) {
  Labels labels;
  labels.integers_ = std::move(integers);
  sort_unique(labels.integers_, std::less());
  return labels;
}

Labels Labels::from_texts(std::vector<std::string> texts) {
  Labels labels;
  labels.all_integers_ = std::ranges::all_of(texts, is_plain_integer);
  labels.texts_ = std::move(texts);
  sort_unique(labels.texts_, TextOrder{labels.all_integers_});
  return labels;
}

std::string Labels::operator[](Vertex vertex) const {
  return texts_.empty() ? detail::concat(integers_.at(vertex)) : texts_.at(vertex);
}

std::optional<Vertex> Labels::find(std::string_view label) const {
  if (!texts_.empty()) {
    return position(texts_, label, TextOrder{all_integers_});
  }
  const std::optional value = detail::parse_plain_unsigned(label);
  return value ? position(integers_, *value, std::less()) : std::nullopt;
}

}  // namespace gpusssp
