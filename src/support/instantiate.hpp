#pragma once

#include <cstdint>

/// Applies a macro to each weight type, to compile a template once for all of them.
#define GPUSSSP_FOR_EACH_WEIGHT(MACRO) \
  MACRO(std::uint32_t) MACRO(std::uint64_t) MACRO(float) MACRO(double)
