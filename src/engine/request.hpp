#pragma once

#include <cmath>

#include <gpusssp/error.hpp>
#include <gpusssp/solver.hpp>

#include "engine/engine.hpp"
#include "graph/checks.hpp"
#include "support/text.hpp"

namespace gpusssp::detail {

/// A request with the caller's cutoff, delta and stop token, which asks for no array yet.
template <Weight W>
[[nodiscard]] Request<W> checked_request(const SolveOptions<W>& options) {
  Request<W> request;
  if (options.cutoff && *options.cutoff != unreached<W>) {
    if (!is_valid_weight(*options.cutoff)) {
      throw InputError(concat("the cutoff must be zero or more, not ", *options.cutoff));
    }
    request.cutoff = *options.cutoff + 0;  // -0.0 becomes 0.0
  }
  if (options.delta && (!std::isfinite(*options.delta) || *options.delta <= 0)) {
    throw InputError(concat("delta must be positive and finite, not ", *options.delta));
  }
  request.delta = options.delta;
  request.stop = options.stop;
  return request;
}

}  // namespace gpusssp::detail
