// What each release stored, written by its own program. These files never change.

#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "support/files.hpp"
#include "support/reading.hpp"

namespace gpusssp::test {
namespace {

std::string stored(const std::filesystem::path& path, ReadOptions options = {}) {
  if (const std::string labels = path.string() + ".labels"; std::filesystem::exists(labels)) {
    options.labels = labels;
  }
  return spell(read_graph_file(path, options).graph);
}

}  // namespace

TEST_CASE("the files of release 646dbd4 open whole", "[io]") {
  const std::filesystem::path folder = source_file("tests/io/stored/646dbd4");
  CHECK(stored(folder / "named.dimacs") ==
        "13 u32  lead>a,b:1 #1 Pier>Bern:4 007>=1+1:2 Bern> lead:3 Bern>Zürich:7 Bern>007:1 "
        "Bern>trail :9 Bern>%x:1 Bern>tab\there:6 Bern>version 2:8 Bern>back\\n:5 "
        "a,b>say \"hi\":2");
  CHECK(stored(folder / "numbered.mtx") == "3 u32 7>30:5 30>18446744073709551615:2");
}

TEST_CASE("the files of release c98a1cd open whole", "[io]") {
  const std::filesystem::path folder = source_file("tests/io/stored/c98a1cd");
  const std::string name =
      GENERATE("named.gr", "named.dimacs", "named.mtx", "named.csv", "named.tsv");
  CHECK(stored(folder / name) ==
        "4 u32 007>Zürich, HB:3 =1+1>007:4 Zürich, HB>say \"hi\":0 say \"hi\">=1+1:4000000000");
  CHECK(stored(folder / "latin1.gr") == "2 u32 K\xF6ln>Bonn:27");
  CHECK(stored(folder / "wide.gr") == "3 u64 0>1:1099511627776 1>2:5");
  CHECK(stored(folder / "f32.gr", {.weight_type = WeightType::f32}) == "3 f32 0>1:0.1 1>2:2.5");
  CHECK(stored(folder / "f64.gr", {.weight_type = WeightType::f64}) == "3 f64 0>1:0.1 1>2:2.5");
}

}  // namespace gpusssp::test
