#include <array>
#include <cmath>

#include <gpusssp/error.hpp>

#include "outputs/betweenness/betweenness.hpp"
#include "outputs/k_nearest/k_nearest.hpp"
#include "outputs/loads/loads.hpp"
#include "outputs/paths/paths.hpp"
#include "outputs/sums/sums.hpp"
#include "outputs/totals/totals.hpp"
#include "outputs/tree/tree.hpp"
#include "support/instantiate.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"

namespace gpusssp::detail {
namespace {

template <Weight W, class Kind>
constexpr Output<W> describe() {
  const auto cpu_pass = [](const cpu::Job<W>& job) -> std::unique_ptr<cpu::Pass<W>> {
    return std::make_unique<typename Kind::CpuPass>(job);
  };
  Output<W> output{&Kind::is_asked, &Kind::plan, cpu_pass, nullptr, Kind::check};
  if constexpr (GPUSSSP_HAS_CUDA) {
    output.gpu_pass = Kind::gpu_pass;
  }
  return output;
}

template <Weight W, template <Weight> class... Kinds>
constexpr std::array list_of{describe<W, Kinds<W>>()...};

}  // namespace

template <Weight W>
std::span<const Output<W>> all_outputs() {
  return list_of<W, BetweennessOutput, KNearestOutput, TreeOutput, PathsOutput, SumsOutput,
                 TotalsOutput, LoadsOutput>;
}

void require(bool holds, const char* message) {
  if (!holds) {
    throw InputError(message);
  }
}

void require_numbers(std::span<const double> numbers, std::string_view name, std::size_t count,
                     std::string_view for_each, double lowest) {
  if (numbers.size() != count) {
    throw InputError(concat(name, " has ", numbers.size(), " numbers, but needs one for each ",
                            for_each, ", which makes ", count));
  }
  parallel_slices(count, 0, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      if (!std::isfinite(numbers[index]) || numbers[index] < lowest) {
        throw InputError(concat(name, " has ", numbers[index], " at position ", index,
                                "; its numbers must be finite",
                                lowest == 0 ? " and not negative" : ""));
      }
    }
  });
}

#define GPUSSSP_INSTANTIATE(W) template std::span<const Output<W>> all_outputs();
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail
