#include <gpusssp/labels.hpp>

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <utility>

#include <boost/iterator/counting_iterator.hpp>

#include "graph/text_list.hpp"
#include "support/text.hpp"

namespace gpusssp {
namespace {

template <class Label, class Order>
void sort_unique(std::vector<Label>& labels, Order order) {
  if (!std::is_sorted(labels.begin(), labels.end(), order)) {
    std::sort(labels.begin(), labels.end(), order);
  }
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
}

template <class List, class Key, class Order>
std::optional<Vertex> position(const List& labels, Key key, Order order) {
  using Index = boost::counting_iterator<Vertex>;
  const Vertex found =
      *std::partition_point(Index(0), Index(static_cast<Vertex>(labels.size())),
                            [&](Vertex vertex) { return order(labels[vertex], key); });
  return found < labels.size() && labels[found] == key ? std::optional(found) : std::nullopt;
}

}  // namespace

bool detail::is_plain_integer(std::string_view text) {
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  return text == "0" || (!digits.empty() && digits.front() != '0' &&
                         std::ranges::all_of(digits, [](char c) { return c >= '0' && c <= '9'; }));
}

bool detail::LabelOrder::is_smaller(std::string_view left, std::string_view right) {
  const bool negative = left.starts_with('-');
  if (negative != right.starts_with('-')) {
    return negative;
  }
  const auto magnitude = [](std::string_view text) { return std::pair(text.size(), text); };
  return negative ? magnitude(right) < magnitude(left) : magnitude(left) < magnitude(right);
}

Labels::Labels(detail::TextList sorted, bool all_integers)
    : texts_(std::make_shared<const detail::TextList>(std::move(sorted))),
      all_integers_(all_integers) {}

Labels Labels::from_integers(std::vector<std::uint64_t> integers) {
  Labels labels;
  labels.integers_ = std::move(integers);
  sort_unique(labels.integers_, std::less());
  return labels;
}

Labels Labels::from_texts(std::vector<std::string> texts) {
  const bool all_integers = std::ranges::all_of(texts, detail::is_plain_integer);
  sort_unique(texts, detail::LabelOrder{all_integers});
  detail::TextList sorted;
  for (const std::string& text : texts) {
    sorted.push_back(text);
  }
  return {std::move(sorted), all_integers};
}

std::size_t Labels::size() const {
  return texts_ ? texts_->size() : integers_.size();
}

std::string Labels::operator[](Vertex vertex) const {
  if (vertex >= size()) {
    throw std::out_of_range(detail::concat("there is no label ", vertex));
  }
  return texts_ ? std::string((*texts_)[vertex]) : detail::concat(integers_[vertex]);
}

std::optional<Vertex> Labels::find(std::string_view label) const {
  if (texts_) {
    const detail::LabelOrder order{all_integers_};
    const std::optional found = position(*texts_, label, order);
    return found ? found : position(*texts_, std::string_view(detail::canonical(label)), order);
  }
  const std::optional value = detail::parse_plain_unsigned(label);
  return value ? position(integers_, *value, std::less()) : std::nullopt;
}

}  // namespace gpusssp
