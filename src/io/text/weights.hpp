#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <gpusssp/error.hpp>
#include <gpusssp/graph.hpp>

#include "support/message.hpp"

namespace gpusssp::detail::io {

/// The narrowest of u32, u64 and f64 that holds the weight. `5.0` and `1e3` count as integers.
[[nodiscard]] WeightType narrowest_type(std::string_view text);

/// Whether a `double` would change this weight, and it is no stand-in for "very far", whose last
/// digits mean nothing: the largest of a 64-bit type, or all nines.
[[nodiscard]] bool suffers_as_real(std::uint64_t weight);

/// Reals round to the nearest value, and so do integers that are asked for as `double`. Throws
/// InputError for anything else that `W` cannot hold.
template <Weight W>
[[nodiscard]] W parse_weight(std::string_view text);

/// Whether `text` spells a number of any kind, valid as a weight or not.
[[nodiscard]] bool is_number(std::string_view text);

/// Whether `text` is `inf` or `infinity`, in any case.
[[nodiscard]] bool is_infinity(std::string_view text);

/// A finite number of either sign. `what` names it in an InputError.
[[nodiscard]] double parse_number(std::string_view text, std::string_view what);

/// An integer weight in another type, which must hold it exactly.
template <Weight W>
[[nodiscard]] W exact_weight(std::uint64_t value) {
  const auto weight = static_cast<W>(value);
  if (static_cast<long double>(weight) != static_cast<long double>(value)) {
    throw InputError(message("the weight ", value, " does not fit ", name_of(weight_type_of<W>),
                             " exactly; choose another ", Option::weight_type));
  }
  return weight;
}

/// Calls `visit(W{})` for the type that `type` names.
template <class Visit>
auto with_weight_type(WeightType type, const Visit& visit) {
  switch (type) {
    case WeightType::u32:
      return visit(std::uint32_t{});
    case WeightType::u64:
      return visit(std::uint64_t{});
    case WeightType::f32:
      return visit(float{});
    case WeightType::f64:
      break;
  }
  return visit(double{});
}

}  // namespace gpusssp::detail::io
