#pragma once

#include <catch2/catch_test_macros.hpp>

#include <gpusssp/solver.hpp>

#include "support/require_gpu.hpp"

/// A test whose body sees a `backend`. It becomes two cases, so that a machine without a GPU
/// reports one as passed and the other as skipped.
#define BACKEND_TEST_CASE(name, tags) \
  GPUSSSP_BACKEND_TEST_CASE(INTERNAL_CATCH_UNIQUE_NAME(backend_test), name, tags)

#define GPUSSSP_BACKEND_TEST_CASE(body, name, tags) \
  static void body(::gpusssp::Backend backend);     \
  TEST_CASE(name " (cpu)", tags "[cpu]") {          \
    body(::gpusssp::Backend::cpu);                  \
  }                                                 \
  TEST_CASE(name " (gpu)", tags "[gpu]") {          \
    ::gpusssp::test::require_gpu();                 \
    body(::gpusssp::Backend::gpu);                  \
  }                                                 \
  static void body(::gpusssp::Backend backend)
