#include <string>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "cli/shell.hpp"

namespace gpusssp::test {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

TEST_CASE("asking for --help or --version succeeds", "[cli]") {
  const Shell shell;
  CHECK_THAT(shell.output_of("gpusssp --help"), ContainsSubstring("--source"));
  CHECK_THAT(shell.output_of("gpusssp generate --help"), ContainsSubstring("kronecker"));
  CHECK_THAT(shell.output_of("gpusssp --version"), StartsWith("gpusssp 0."));
}

TEST_CASE("info describes a graph", "[cli]") {
  Shell shell;
  shell.write("odd.gr", "p sp 4 4\na 1 2 9\na 1 2 0\na 2 2 3\na 1 3 1\n");
  CHECK_THAT(shell.output_of("gpusssp info odd.gr"), ContainsSubstring("4 vertices, 4 arcs"));
  CHECK_THAT(
      shell.output_of("gpusssp info odd.gr --json"),
      StartsWith(R"({"format":"dimacs","directed":true,"labelled":false,"vertices":4,"arcs":4,)"
                 R"("weight_type":"u32","min_weight":0,"max_weight":9,"zero_weights":1,)"
                 R"("max_out_degree":3,"isolated_vertices":1,"self_loops":1,"parallel_arcs":1,)"));
}

TEST_CASE("convert keeps the answers and the labels", "[cli]") {
  Shell shell;
  shell.write("towns.csv", "Oslo,Bern,4\nBern,Rome,5\n");
  const std::string name = GENERATE("out.gr", "out.dimacs", "out.mtx");
  CHECK_THAT(shell.run("gpusssp convert towns.csv " + name).err,
             ContainsSubstring(name + ".labels"));
  CHECK(shell.output_of("$solve " + name + " --source Oslo -o -") ==
        shell.output_of("$solve towns.csv --source Oslo -o -"));
}

TEST_CASE("a converted GMNS network still keeps its zones apart from its nodes", "[cli]") {
  Shell shell;
  shell.write("link.csv", "from_node_id,to_node_id,length\n1,2,4\n2,3,5\n");
  shell.write("od.csv", "o_zone_id,d_zone_id\n1,2\n");
  const std::string name = GENERATE("out.gr", "out.csv");
  REQUIRE(shell.run("gpusssp convert link.csv " + name).status == 0);
  shell.check_failure("$solve " + name + " --pairs od.csv", 2, "zones are not the nodes");
}

TEST_CASE("graph500 is generated with real weights", "[cli]") {
  const Shell shell;
  CHECK_THAT(shell.output_of("gpusssp generate graph500 --scale 4 -o g.mtx"),
             ContainsSubstring("f32"));
  shell.check_failure("gpusssp generate graph500 --weight-type u32 -o g.mtx", 2,
                      "real weight type");
}

TEST_CASE("a generated graph can be piped into the solver", "[cli]") {
  const std::string kind =
      GENERATE("grid", "road", "kronecker --simple", "uniform", "raster", "voxels", "neighbours");
  const std::string format = GENERATE("galois", "dimacs");
  CHECK_THAT(Shell().output_of("gpusssp generate " + kind + " --scale 8 --to " + format +
                               " -o - | $solve - --verify"),
             ContainsSubstring("256 vertices") && ContainsSubstring(format));
}

}  // namespace gpusssp::test
