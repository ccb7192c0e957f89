#include <string>

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "cli/shell.hpp"
#include "support/backends.hpp"
#include "support/text.hpp"

namespace gpusssp::test {

using Catch::Matchers::ContainsSubstring;
using detail::concat;

BACKEND_TEST_CASE("the partitioned solver passes its tests on several ranks", "[cli][mpi]") {
  const Shell shell(backend);
  const Run run = shell.run(shell.mpirun() + GENERATE("-n 2", "-n 3", "-n 4") +
                            " --timeout 300 partition_tests --order decl " +
                            (backend == Backend::gpu ? "[gpu]" : "[cpu]"));
  CAPTURE(run.out, run.err);
  CHECK(run.status == 0);
}

BACKEND_TEST_CASE("a partitioned graph gives the output of one process", "[cli][mpi]") {
  const Shell shell(backend);
  // Its real weights leave no ties, and so only one tree.
  REQUIRE(shell.run("gpusssp generate neighbours -n 900 --edge-factor 4 --weight-type f64 -o n.gr")
              .status == 0);
  int ranks = 0;
  for (const std::string query :
       {"--source 5,1 --predecessors -o out.csv",
        "--source 5,1,899 --nearest --predecessors -o out.npy",
        "--source 3,900 --one-based --cutoff 700 --reached-only --repeat 2 -o out.csv",
        "--source 5,1,4 --target 777 --paths -o out.csv",
        "--source 5,1 --nearest --target 77 -o out.npy",
        "--source 5,1 --unweighted --weight-type u32 -o out.chk"}) {
    const std::string type = query.ends_with("chk") ? "" : "--weight-type f64 ";
    const std::string command = concat("$solve n.gr --verify --json ", type, query);
    // A checksum of reals depends on the order of addition.
    const std::string results =
        " >json && sed 's/\"checksum.*//; s/\"solve_ms.*//' json && cksum out.* && rm out.*";
    const std::string launch = concat(shell.mpirun(), "-n ", 4 - (ranks++ % 4), ' ');
    CAPTURE(query);
    CHECK(shell.output_of(concat(launch, command, " --partition", results)) ==
          shell.output_of(command + results));
  }
}

TEST_CASE("a partitioned run reports its exchanges, even with more ranks than vertices",
          "[cli][mpi]") {
  Shell shell;
  const std::string command = shell.mpirun() + "-n 4 $solve two.gr --partition --verify";
  shell.write("two.dimacs", "p sp 2 1\na 1 2 4\n");
  REQUIRE(shell.run("gpusssp convert two.dimacs two.gr").status == 0);
  CHECK_THAT(shell.output_of(command), ContainsSubstring("Checksum  4") &&
                                           ContainsSubstring("with 12 bytes in all") &&
                                           ContainsSubstring("hold across the ranks"));
  CHECK_THAT(shell.output_of(command + " --json"),
             ContainsSubstring(R"("ranks":4,"exchanges":)") &&
                 ContainsSubstring(R"("exchanged_bytes":12,)"));
  CHECK_THAT(shell.output_of("$solve two.gr --partition"), ContainsSubstring("Exchanges 0,"));
}

TEST_CASE("a partitioned run keeps a graph's labels, and refuses its zones", "[cli][mpi]") {
  Shell shell;
  const std::string solve = shell.mpirun() + "-n 2 $solve t.gr --partition -o - ";
  shell.write("t.csv", "from,to,time\na,b,4\nb,c,3\n");
  CHECK(shell.output_of("gpusssp convert t.csv t.gr >log && " + solve + "--source b") ==
        "vertex,distance\n\"a\",inf\n\"b\",0\n\"c\",3\n");
  shell.write("z_net.tntp",
              "<NUMBER OF NODES> 3\n<FIRST THRU NODE> 3\n<NUMBER OF LINKS> 2\n<END OF METADATA>\n"
              "~ init_node term_node free_flow_time ;\n1 2 1 ;\n2 3 1 ;\n");
  shell.check_failure("gpusssp convert z_net.tntp t.gr >log && " + solve, 2,
                      "zones, which do not work with --partition");
}

TEST_CASE("verifying finds an estimate that was spoilt between two ranks", "[cli][mpi]") {
  const Shell shell;
  const std::string launch = shell.mpirun() + "-n 2 ";
  const std::string library = "\"$(dirname \"$(command -v gpusssp)\")\"/libfaulty_mpi.so";
  if (shell.run("test -e " + library).status != 0) {
    SKIP("libfaulty_mpi.so is not beside the programs");
  }
  REQUIRE(shell.run("gpusssp convert g.gr five.gr").status == 0);
  const std::string command =
      launch + "env LD_PRELOAD=" + library + " $solve five.gr --partition --verify -o out.csv";
  shell.check_failure(command, 1, "at vertex 3, an arc leads to it at distance 8");
  shell.check_failure(command + " --target 3", 1, "--verify failed for source 0: at vertex 3");
  CHECK(!shell.has("out.csv"));
}

TEST_CASE("partitioning refuses what it cannot do, by name", "[cli]") {
  const Shell shell;
  for (const std::string option :
       {"--targets f", "--pairs f", "--reverse", "--no-through f", "--arcs", "--sum c", "--total f",
        "--k-nearest 2", "--demand f", "--coordinates f", "--no-mpi", "--hierarchy on"}) {
    const std::string name =
        option == "--hierarchy on" ? option : option.substr(0, option.find(' '));
    shell.check_failure("$solve g.gr --partition " + option, 2,
                        name + " does not work with --partition");
  }
  shell.check_failure("$solve - --partition", 2, "standard input");
  shell.check_failure("cp \"$(command -v gpusssp)\" alone && ./alone g.gr --partition", 3,
                      "--partition needs a build with MPI");
}

TEST_CASE("a partitioned job ends with any of its ranks, and leaves no file", "[cli][mpi]") {
  const Shell shell;
  const std::string launch = shell.mpirun() + "--timeout 60 ";
  const std::string command = "$solve r.gr --partition -o out.csv ";
  REQUIRE(shell.run("gpusssp generate road -n 5000 -o r.gr").status == 0);
  // What is wrong for all ranks is said once.
  CHECK(shell.output_of(launch + "-n 3 $solve g.gr --partition -o out.csv 2>&1 | " +
                        "grep -c 'gpusssp convert'") == "1\n");
  shell.check_failure(launch + "-n 1 " + command + ": -n 1 " + command + "--source 1", 2,
                      "different graphs or queries");
  // Only the second rank fails, and does so within the library.
  shell.check_failure(launch + "-n 1 " + command +
                          ": -n 1 gpusssp r.gr --partition -o out.csv --backend gpu --device 99",
                      3, "gpusssp: ");

  const std::string endless = command + "--repeat 2000000000 ";
  const std::string doomed = "-n 1 timeout -s KILL 1.5 " + endless;
  CHECK(shell.run(launch + "-n 2 " + endless + ": " + doomed).status == 137);
  CHECK(shell.run(launch + doomed + ": -n 1 " + endless).status == 137);  // the one that writes
  CHECK(shell.output_of("ls -A") == "g.gr\nr.gr\n");
}

}  // namespace gpusssp::test
