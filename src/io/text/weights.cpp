#include "io/text/weights.hpp"

#include <charconv>
#include <cmath>
#include <limits>
#include <type_traits>

#include "support/instantiate.hpp"

namespace gpusssp::detail::io {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "it must hold every integer weight");

/// A double holds every integer below this.
constexpr double exact_double_limit = 0x1p53;

constexpr std::string_view has_comma =
    "has a comma; write it with a decimal point and no thousands separator";

template <class... Parts>
[[noreturn]] void refuse(std::string_view text, const Parts&... fault) {
  throw InputError(message("the weight ", quote(text), ' ', fault...));
}

std::string_view without_plus(std::string_view text) {
  return text.substr(text.starts_with('+') ? 1 : 0);
}

template <class Real>
Real parse_real(std::string_view text) {
  const std::optional value = parse<Real>(without_plus(text));
  if (text.empty()) {
    throw InputError("the weight is empty");
  }
  if (!value && is_number(text)) {
    refuse(text, concat("is out of range for ", std::is_same_v<Real, float> ? "f32" : "f64"));
  }
  if (!value && text.find(',') != std::string_view::npos) {
    refuse(text, has_comma);
  }
  if (!value) {
    refuse(text, "is not a number");
  }
  if (!std::isfinite(*value) || *value < 0) {
    refuse(text, *value < 0 ? "is negative" : "is not finite", "; ", Option::unweighted,
           " ignores the weights");
  }
  return std::abs(*value);  // of -0
}

std::uint64_t parse_integral_real(std::string_view text, WeightType type) {
  long double value = parse_real<double>(text);
  if (value >= exact_double_limit) {
    value = parse_real<long double>(text);
  }
  if (value != std::floor(value) || value >= 0x1p64L) {
    refuse(text, "does not fit ", name_of(type), "; choose another ", Option::weight_type);
  }
  return static_cast<std::uint64_t>(value);
}

}  // namespace

WeightType narrowest_type(std::string_view text) {
  const auto integer_type = [](auto value) {
    return value <= std::numeric_limits<std::uint32_t>::max() ? WeightType::u32 : WeightType::u64;
  };
  if (const std::optional integer = parse<std::uint64_t>(without_plus(text))) {
    return integer_type(*integer);
  }
  const auto real = parse_real<double>(text);
  if (real < exact_double_limit) {
    return real == std::floor(real) ? integer_type(real) : WeightType::f64;
  }
  if (text.find_first_of(".eE") == std::string_view::npos) {
    refuse(text, "is too large for 64 bits; ", Remedy{Option::weight_type, "f64"}, " rounds it");
  }
  return WeightType::f64;
}

bool suffers_as_real(std::uint64_t weight) {
  return static_cast<long double>(static_cast<double>(weight)) !=
             static_cast<long double>(weight) &&
         weight != std::numeric_limits<std::uint64_t>::max() &&
         weight != std::uint64_t{std::numeric_limits<std::int64_t>::max()} &&
         concat(weight).find_first_not_of('9') != std::string::npos;
}

template <Weight W>
W parse_weight(std::string_view text) {
  if (const std::optional integer = parse<std::uint64_t>(without_plus(text))) {
    return std::is_same_v<W, double> ? static_cast<W>(*integer) : exact_weight<W>(*integer);
  }
  if constexpr (std::is_integral_v<W>) {
    return exact_weight<W>(parse_integral_real(text, weight_type_of<W>));
  } else {
    return parse_real<W>(text);
  }
}

bool is_number(std::string_view text) {
  const std::string_view digits = without_plus(text);
  const char* const end = std::to_address(digits.end());
  double value = 0;
  return !digits.empty() && std::from_chars(std::to_address(digits.begin()), end, value).ptr == end;
}

bool is_infinity(std::string_view text) {
  // Nearly every weight ends in a digit, and is parsed only once.
  return !text.empty() && text.back() > '9' &&
         parse<double>(without_plus(text)) == std::numeric_limits<double>::infinity();
}

double parse_number(std::string_view text, std::string_view what) {
  const std::optional value = parse<double>(without_plus(text));
  if (value && std::isfinite(*value)) {
    return *value;
  }
  if (text.empty()) {
    throw InputError(concat("the ", what, " is empty"));
  }
  throw InputError(
      concat("the ", what, ' ', quote(text), ' ',
             text.find(',') == std::string_view::npos ? "is not a finite number" : has_comma));
}

#define GPUSSSP_INSTANTIATE(W) template W parse_weight(std::string_view);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::io
