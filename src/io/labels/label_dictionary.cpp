#include "io/labels/label_dictionary.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include <gpusssp/error.hpp>

#include "io/text/weights.hpp"
#include "support/message.hpp"
#include "support/pages.hpp"
#include "support/parallel.hpp"

namespace gpusssp::detail::io {
namespace {

constexpr std::uint32_t place_mask = (1U << 26) - 1;

std::size_t hash_of(std::string_view label) {
  return std::hash<std::string_view>()(label);
}

/// Bits that choose neither the shard nor the slot. They spare most looks at another label's text.
std::uint32_t tag_of(std::size_t hash) {
  return static_cast<std::uint32_t>(hash >> 32) & ~place_mask;
}

/// Spreadsheets show twelve digits or more as `1.23457E+11`, C's `%g` keeps six, and a double 53
/// bits.
bool may_be_rounded(std::string label) {
  std::ranges::replace(label, ',', '.');
  const std::size_t exponent = std::min(label.find("e+"), label.find("E+"));
  const bool is_real =
      exponent != std::string_view::npos || label.find('.') != std::string_view::npos;
  const std::size_t digits = is_real ? whole_number(label).value_or("").size() : 0;
  const bool has_unwritten_zeros = exponent < digits + 1;
  return digits > 0 &&
         (parse<double>(label) >= 0x1p53 ||
          (has_unwritten_zeros && (label[exponent] == 'E' ? digits > 11 : exponent > 6)));
}

void check_label(std::string_view label) {
  if (label.empty()) {
    throw InputError("a vertex's cell is empty; put # before a row that is no arc");
  }
  if (std::ranges::any_of(label, [](unsigned char c) { return c < ' ' && c != '\t'; })) {
    throw InputError(
        concat("the label ", quote(label), " has a line break or another control character"));
  }
  if (!is_ascii(label) && !is_utf8(label)) {
    throw InputError(
        message("the label ", quote(label), " cannot be read", encoding_advice(label)));
  }
  if (label.front() <= '9' && may_be_rounded(std::string(label))) {
    throw InputError(concat("the id ", label,
                            " was saved as a real, and may have been rounded into ",
                            "another; save the ids as text, or with all their digits"));
  }
}

void check_room(std::size_t shard_size, std::size_t shard_count) {
  if (shard_size >= LabelDictionary::capacity / shard_count) {
    throw InputError("there are more labels than 32 bits can number");
  }
}

/// `007` is a name, but one that does not make names of the numbers beside it.
bool is_whole_or_padded(std::string_view label) {
  return is_plain_integer(label) || whole_number(label) ||
         (label.starts_with('0') && whole_number(concat('1', label)) && is_number(label) &&
          !label.starts_with("0."));
}

}  // namespace

std::uint32_t& LabelDictionary::Shard::slot_of(std::string_view label, std::size_t hash) {
  for (std::size_t probe = hash / shard_count;; ++probe) {
    std::uint32_t& slot = slots[probe & (slots.size() - 1)];
    if (slot == 0 ||
        ((slot & ~place_mask) == tag_of(hash) && labels[(slot & place_mask) - 1] == label)) {
      return slot;
    }
  }
}

void LabelDictionary::Shard::grow() {
  const std::size_t size = std::max<std::size_t>(2 * slots.size(), 16);
  shrink_in_place(slots, 0);
  slots.assign(size, 0);
  for (std::uint32_t place = 0; place < labels.size(); ++place) {
    const std::size_t hash = hash_of(labels[place]);
    slot_of(labels[place], hash) = tag_of(hash) | (place + 1);
  }
}

std::uint32_t LabelDictionary::number_of(std::string_view label) {
  const std::size_t hash = hash_of(label);
  Shard& shard = shards_[hash % shard_count];
  const std::scoped_lock lock(shard.mutex);
  if (4 * shard.labels.size() >= 3 * shard.slots.size()) {
    shard.grow();
  }
  std::uint32_t& slot = shard.slot_of(label, hash);
  if (slot == 0) {
    check_label(label);
    check_room(shard.labels.size(), shard_count);
    shard.labels.push_back(label);
    slot = tag_of(hash) | static_cast<std::uint32_t>(shard.labels.size());
  }
  return (((slot & place_mask) - 1) * shard_count) + (hash % shard_count);
}

std::size_t LabelDictionary::number_bound() const {
  std::size_t longest = 0;
  for (const Shard& shard : shards_) {
    longest = std::max(longest, shard.labels.size());
  }
  return longest * shard_count;
}

template <class Test>
bool LabelDictionary::all_labels(const Test& test) const {
  return std::ranges::all_of(shards_, [&](const Shard& shard) {
    for (std::size_t place = 0; place < shard.labels.size(); ++place) {
      if (!test(shard.labels[place])) {
        return false;
      }
    }
    return true;
  });
}

template <class Spell>
void LabelDictionary::respell(unsigned threads, const Spell& spell) {
  parallel_for(shard_count, threads, [&](std::size_t shard) {
    TextList& labels = shards_[shard].labels;
    TextList respelt;
    for (std::size_t place = 0; place < labels.size(); ++place) {
      respelt.push_back(spell(labels[place]));
    }
    labels.release();
    labels = std::move(respelt);
  });
}

LabelDictionary::Ranking LabelDictionary::rank(std::vector<std::uint64_t> integers,
                                               unsigned threads) && {
  for (Shard& shard : shards_) {
    shrink_in_place(shard.slots, 0);
  }
  const auto is_unsigned = [](std::string_view label) {
    return parse_plain_unsigned(label).has_value();
  };
  if (all_labels(is_unsigned)) {
    return rank_integers(std::move(integers), threads);
  }
  if (all_labels(is_whole_or_padded)) {
    respell(threads, [](std::string_view label) {
      return whole_number(label).value_or(std::string(label));
    });
  } else if (!all_labels(is_ascii)) {
    respell(threads, canonical);
  }
  return all_labels(is_unsigned) ? rank_integers(std::move(integers), threads)
                                 : rank_texts(std::move(integers));
}

LabelDictionary::Ranking LabelDictionary::rank_integers(std::vector<std::uint64_t> integers,
                                                        unsigned threads) {
  std::vector<std::vector<std::uint64_t>> values(shard_count);
  std::vector<std::uint64_t> sorted;
  sorted.reserve(integers.size() + number_bound());
  sorted.assign(integers.begin(), integers.end());
  std::vector<Vertex> of_numbers(number_bound());
  for (std::size_t shard = 0; shard < shard_count; ++shard) {
    TextList& labels = shards_[shard].labels;
    values[shard].resize(labels.size());
    for (std::size_t place = 0; place < labels.size(); ++place) {
      values[shard][place] = sorted.emplace_back(parse<std::uint64_t>(labels[place]).value_or(0));
    }
    labels.release();
  }
  std::ranges::sort(sorted);
  shrink_in_place(sorted, std::ranges::unique(sorted).begin() - sorted.begin());

  const auto rank_of = [&](std::uint64_t value) {
    return static_cast<Vertex>(std::ranges::lower_bound(sorted, value) - sorted.begin());
  };
  parallel_for(shard_count, threads, [&](std::size_t shard) {
    for (std::size_t place = 0; place < values[shard].size(); ++place) {
      of_numbers[(place * shard_count) + shard] = rank_of(values[shard][place]);
    }
    shrink_in_place(values[shard], 0);
  });
  std::vector<Vertex> of_integers(integers.size());
  std::ranges::transform(integers, of_integers.begin(), rank_of);
  return {Labels::from_integers(std::move(sorted)), std::move(of_numbers), std::move(of_integers)};
}

LabelDictionary::Ranking LabelDictionary::rank_texts(std::vector<std::uint64_t> integers) {
  // The integers join the shards as text, and hold their numbers until they can have their ranks.
  std::vector<Vertex> of_integers(integers.size());
  for (std::uint32_t index = 0; index < integers.size(); ++index) {
    TextList& labels = shards_[index % shard_count].labels;
    check_room(labels.size(), shard_count);
    of_integers[index] = static_cast<Vertex>((labels.size() * shard_count) + (index % shard_count));
    labels.push_back(concat(integers[index]));
  }
  shrink_in_place(integers, 0);

  std::vector<std::uint32_t> numbers;
  numbers.reserve(number_bound());
  std::size_t byte_count = 0;
  for (std::uint32_t shard = 0; shard < shard_count; ++shard) {
    byte_count += shards_[shard].labels.byte_count();
    for (std::uint32_t place = 0; place < shards_[shard].labels.size(); ++place) {
      numbers.push_back((place * shard_count) + shard);
    }
  }
  const LabelOrder order{all_labels(is_plain_integer)};
  std::ranges::sort(numbers, order, [&](std::uint32_t number) { return label_of(number); });

  TextList sorted;
  sorted.reserve(numbers.size(), byte_count);
  std::vector<Vertex> of_numbers(number_bound());
  for (const std::uint32_t number : numbers) {
    if (sorted.size() == 0 || sorted[sorted.size() - 1] != label_of(number)) {
      sorted.push_back(label_of(number));
    }
    of_numbers[number] = static_cast<Vertex>(sorted.size() - 1);
  }
  for (Vertex& number : of_integers) {
    number = of_numbers[number];
  }
  shrink_in_place(numbers, 0);
  for (Shard& shard : shards_) {
    shard.labels.release();
  }
  return {Labels(std::move(sorted), order.by_value), std::move(of_numbers), std::move(of_integers)};
}

}  // namespace gpusssp::detail::io
