#pragma once

// How both backends refuse new weights.

#include <cstddef>

#include <gpusssp/error.hpp>
#include <gpusssp/types.hpp>

#include "support/text.hpp"

namespace gpusssp::detail {

[[noreturn]] inline void refuse_position(ArcIndex arc, std::size_t count) {
  throw InputError(
      concat("the position of arc ", arc, " lies beyond the ", count, " values given"));
}

[[noreturn]] inline void refuse_weight(ArcIndex position) {
  throw InputError(concat("new weight ", position, " is negative or not a number"));
}

}  // namespace gpusssp::detail
