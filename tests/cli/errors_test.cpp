#include <string>

#include <catch2/catch_test_macros.hpp>

#include "cli/shell.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp::test {

TEST_CASE("bad arguments give status 2 and the cause", "[cli]") {
  const Shell shell;
  shell.check_failure("gpusssp", 2, "no graph");
  shell.check_failure("$solve g.gr --frobnicate", 2, "--frobnicate");
  shell.check_failure("$solve g.gr --source 5", 2, "ids run from 0 to 4");
  shell.check_failure("$solve g.gr --source 0,,1", 2, "no vertex ''");
  shell.check_failure("$solve g.gr --target 0 --one-based", 2, "ids run from 1 to 5");
  shell.check_failure("$solve g.gr --cutoff=-1", 2, "--cutoff");
  shell.check_failure("$solve g.gr --cutoff nan", 2, "--cutoff");
  shell.check_failure("$solve g.gr --delta 0", 2, "delta");
  shell.check_failure("$solve g.gr --repeat 0", 2, "--repeat");
  shell.check_failure("$solve g.gr --device-memory 8Q", 2, "--device-memory");
  shell.check_failure("$solve g.gr --device-memory=-1", 2, "--device-memory");
  shell.check_failure("$solve g.gr --pairs p --source 1", 2, "excludes");
  shell.check_failure("$solve g.gr --directed --undirected", 2, "excludes");
  shell.check_failure("$solve g.gr --json -o -", 2, "standard output");
  shell.check_failure("$solve g.gr -o out.xlsx", 2, ".csv, .npy, .chk or .geojson");
  shell.check_failure("$solve g.gr --nearest -o out.chk", 2, "--nearest");
  shell.check_failure("$solve - --sources -", 2, "only one file");
  shell.check_failure("gpusssp --unweighted info g.gr", 2, "before a subcommand");
  shell.check_failure("echo 1 2 | $solve - --one-based", 2, "labels");
}

TEST_CASE("bad input gives status 2, the file and the line", "[cli]") {
  Shell shell;
  shell.write("bad.gr", "p sp 2 1\na 1 2 -3\n");
  shell.check_failure("$solve bad.gr", 2, "bad.gr, line 2: the weight '-3' is negative");
  shell.check_failure("$solve absent.gr", 2, "absent.gr: No such file");
  shell.check_failure("gzip <g.gr | head -c 40 | $solve -", 2,
                      "standard input: the gzip data is cut off");
  CHECK(shell.run("$solve bad.gr --unweighted").status == 0);
}

TEST_CASE("an output never replaces an input", "[cli]") {
  Shell shell;
  shell.write("g.csv", "1,2,3\n");
  shell.check_failure("$solve g.csv -o ./g.csv", 2, "overwrite");
  shell.check_failure("gpusssp convert g.gr g.gr", 2, "overwrite");
  CHECK(contents_of(shell / "g.csv") == "1,2,3\n");
}

TEST_CASE("a failure of the machine gives status 3", "[cli]") {
  const Shell shell;
  shell.check_failure("CUDA_VISIBLE_DEVICES= gpusssp g.gr --backend gpu", 3, "gpusssp: ");
  shell.check_failure("$solve g.gr -o absent/out.csv", 3, "cannot write absent/out.csv");
  shell.check_failure("$solve g.gr -o - >/dev/full", 3, "No space left");
  shell.check_failure("$solve g.gr --json >/dev/full", 3, "standard output");
  shell.check_failure("ulimit -f 8; gpusssp generate grid -n 10000 -o big.gr", 3, "File too large");
  CHECK(shell.output_of("ls -A") == "g.gr\n");
}

TEST_CASE("a small budget gives a notice, and one below the estimates an error", "[cli][gpu]") {
  require_gpu();
  const Shell shell(Backend::gpu);
  REQUIRE(shell.run("gpusssp generate grid -n 250000 -o big.gr").status == 0);
  const Run spilled = shell.run("$solve big.gr --device-memory 10M --verify");
  CHECK(spilled.status == 0);
  CHECK(spilled.err.find("left on the host: the arcs (8 MiB)") != std::string::npos);
  shell.check_failure(
      "$solve big.gr --device-memory 0.002GiB", 3,
      " MiB needed, 2 MiB free; several GPUs can share a graph through --partition");
}

TEST_CASE("a header that claims too much is refused under a 1 GB memory cap", "[cli]") {
  Shell shell;
  shell.write("arcs.gr", "p sp 4000000000 999999999999\na 1 2 3\na 2 3 4\n");
  shell.write("vertices.gr", "p sp 4000000000 1\na 1 2 3\n");
  shell.check_failure("ulimit -v 1000000; $solve arcs.gr", 2, "declares 999999999999 arcs");
  shell.check_failure("ulimit -v 1000000; $solve vertices.gr", 3, "needs 32000 MB of memory");
}

}  // namespace gpusssp::test
