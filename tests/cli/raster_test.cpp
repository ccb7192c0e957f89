#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "cli/shell.hpp"
#include "support/backends.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::ContainsSubstring;

std::string npy(const std::string& type, const std::string& shape, const std::string& cells) {
  const std::string header =
      "{'descr': '" + type + "', 'fortran_order': False, 'shape': " + shape + ", }\n";
  return std::string("\x93NUMPY\x01") + '\0' + static_cast<char>(header.size()) + '\0' + header +
         cells;
}

const std::string costs = npy("|u1", "(2, 3)", "\x02\x04\x06\x08\x0A\x63");

}  // namespace

BACKEND_TEST_CASE("a raster's cells are written with colons", "[cli][raster]") {
  Shell shell(backend);
  shell.write("r.npy", costs);
  shell.write("pairs.csv", "from,to\n1:1,1:3\n2:2,2:3\n");
  const std::string solve = "$solve r.npy --raster --spacing 3,4 --nodata 99 --verify ";
  CHECK(shell.output_of(solve + R"(--directions -o - | tr -d '"')") ==
        "vertex,distance,direction\n0:0,0,\n0:1,12,3\n0:2,32,3\n1:0,15,1\n1:1,30,0\n1:2,inf,\n");
  CHECK_THAT(shell.output_of(solve + "--source 1:0 --target 0:2 --json"),
             ContainsSubstring(R"("distance":47.0,"path":["1:0","0:0","0:1","0:2"])"));
  CHECK(shell.output_of(solve + "--one-based --pairs pairs.csv -o -") ==
        "source,target,distance\n\"1:1\",\"1:3\",32\n\"2:2\",\"2:3\",inf\n");
  CHECK_THAT(shell.output_of("gzip < r.npy | $solve - --raster --stats"),
             ContainsSubstring("2 x 3 cells, with 8 neighbours"));
}

TEST_CASE("the option --nodata is for the costs, and a source on a barrier is mentioned",
          "[cli][raster]") {
  Shell shell;
  shell.write("r.npy", costs);
  shell.write("labels.npy", npy("|u1", "(2, 3)", {7, 0, 9, 0, 0, 0}));
  shell.write("starts.npy", npy("|i1", "(2, 3)", {0, -1, 5, 0, 0, 0}));
  const std::string solve = "$solve r.npy --raster --spacing 10 ";
  const std::string from_labels = solve + "--source-labels labels.npy ";
  CHECK_THAT(shell.output_of(from_labels + "--starting-costs starts.npy --nodata 0 -o -"),
             ContainsSubstring("\"0:1\",30,") && ContainsSubstring("\"0:2\",5,"));
  shell.check_failure(from_labels + "--nodata 9", 2, "unclear whether 9 is a label");
  shell.check_failure(solve + "--source 0:0,0:1 --nearest --starting-costs starts.npy", 2,
                      "starts.npy: the starting cost of 0:1");
  CHECK_THAT(shell.output_of(solve + "--source 0:0,1:2 --nodata 99 2>&1"),
             ContainsSubstring("on a barrier, as 1:2 does"));
  CHECK_THAT(shell.output_of(solve + "--source 0:0,1:2 2>&1"), !ContainsSubstring("barrier"));
}

TEST_CASE("bad rasters and options that do not suit one are refused", "[cli][raster]") {
  Shell shell;
  const auto check_file = [&](const std::string& content, const std::string& message) {
    shell.write("bad.npy", content);
    shell.check_failure("$solve bad.npy --raster", 2, message);
  };
  check_file("1,2\n3,4\n", "must be a .npy file");
  check_file(costs.substr(0, costs.size() - 1), "after 5 of the 6 bytes");
  check_file(costs + costs, "goes on after");
  check_file(costs.substr(0, 30), "header");
  check_file(npy("<c8", "(1, 1)", "12345678"), "not integers or reals");
  check_file(npy("<U1", "(1, 1)", "1234"), "not integers or reals");
  check_file(npy("|u1", "(2,)", "12"), "2 or 3 dimensions");
  check_file(npy("<f8", "(99999999, 99999999)", ""), "not 99999999 x 99999999");

  shell.write("r.npy", costs);
  shell.check_failure("$solve r.npy", 2, "use --raster");
  shell.check_failure("$solve r.npy --raster --source 2:0", 2, "no cell '2:0'");
  shell.check_failure("$solve r.npy --raster --undirected", 2, "--undirected does not work");
  shell.check_failure("$solve r.npy --raster --arcs", 2, "--arcs does not work");
  shell.check_failure("$solve r.npy --raster -o r.npy", 2, "r.npy");
  shell.check_failure("$solve g.gr --spacing 1,1", 2, "--raster");
  shell.write("small.npy", npy("|b1", "(1, 1)", "\x01"));
  shell.check_failure("$solve r.npy --raster --source-labels small.npy", 2, "has 1 x 1 cells");
}

}  // namespace gpusssp::test
