#include <cstdint>
#include <string>

#include <catch2/catch_test_macros.hpp>

#include "io/cases.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

template <class T>
std::string pack(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

/// Version 1, with the one arc 0>1 and its padding.
std::string one_arc(const std::string& weight) {
  return pack<U64>({1, weight.size(), 2, 1, 1, 1}) + pack<U32>({1, 0}) + weight;
}

}  // namespace

TEST_CASE("Galois weights are integers unless the caller says otherwise", "[io]") {
  check_read(
      "binary.gr",
      {
          {one_arc(pack<U32>({7})), "2 u32 0>1:7"},
          {one_arc(pack<U64>({7})), "2 u64 0>1:7"},
          {one_arc(""), "2 u32 0>1:1"},
          {pack<U64>({2, 4, 2, 1, 1, 1, 1}) + pack<U32>({7}), "2 u32 0>1:7"},
          {pack<U64>({2, 4, 2, 1, 1, 1, 1, 0}) + pack<U32>({7}), "2 u32 0>1:7"},
          {pack<U64>({2, 8, 2, 1, 1, 1, 1, 0}), "2 u64 0>1:0"},
          {one_arc(pack<U32>({7})), "2 f64 0>1:7", {.weight_type = WeightType::f64}},
          {one_arc(pack<float>({0.5})), "2 f32 0>1:0.5", {.weight_type = WeightType::f32}},
          {one_arc(pack<double>({0.5})), "2 f64 0>1:0.5", {.weight_type = WeightType::f64}},
          {one_arc(pack<double>({-1})), "2 u32 0>1:1", {.unweighted = true}},
          {one_arc(pack<U32>({7})), "2 u32 0>1:7 1>0:7", {.direction = Direction::undirected}},
      });
  CHECK(read_bytes("binary.gr", one_arc(pack<U32>({7}))).notices.empty());
  CHECK_THAT(read_bytes("binary.gr", one_arc(pack<float>({0.5}))).notices.at(0),
             ContainsSubstring("weight_type = f32"));
}

TEST_CASE("a broken Galois file is refused", "[io]") {
  check_refused(
      "binary.gr",
      {
          {pack<U64>({1, 4, 4'000'000'000, 999'999'999'999}), "more than the file holds"},
          {pack<U64>({1, 8, 1, U64{1} << 62, 0}), "more than the file holds"},
          {pack<U64>({1, 12, 1, 0, 0}), "weights of 12 bytes"},
          {pack<U64>({1, 4, 0, 0}), "no vertices"},
          {one_arc(pack<U32>({7})) + "x", "holds more than"},
          {pack<U64>({1, 0, 3, 2, 2, 1, 2}) + pack<U32>({0, 0}),
           "vertex 1 start at 2 but end at 1"},
          {pack<U64>({1, 0, 2, 2, 1, 1}) + pack<U32>({0, 0}), "offsets run from 0 to 1"},
          {pack<U64>({1, 0, 2, 2, 1, 2}) + pack<U32>({0, 2}), "head 2 is outside"},
          {pack<U64>({2, 0, 2, 1, 1, 1, U64{1} << 32}), "head 4294967296 is outside"},
          {one_arc(pack<float>({-1})), "not negative", {.weight_type = WeightType::f32}},
          {one_arc(pack<U32>({7})), "stored as integers", {.weight_type = WeightType::f32}},
          {one_arc(pack<U64>({U64{1} << 32})),
           "does not fit u32",
           {.weight_type = WeightType::u32}},
          {"p sp 2 1\nc long enough for a header\n",
           "not a Galois graph",
           {.format = Format::galois}},
      });
}

TEST_CASE("a Galois file that is cut off anywhere is refused", "[io]") {
  const std::string whole = one_arc(pack<U32>({7}));
  for (std::size_t length = 0; length < whole.size(); ++length) {
    CHECK_THAT(outcome("binary.gr", whole.substr(0, length)), StartsWith("refused"));
  }
}

}  // namespace gpusssp::test
