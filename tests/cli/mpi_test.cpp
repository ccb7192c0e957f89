#include <string>

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "cli/shell.hpp"
#include "support/backends.hpp"

namespace gpusssp::test {
namespace {

/// Open MPI's launcher, allowed to run as root and on few cores, and kept to this machine.
std::string mpirun(const Shell& shell) {
  if (shell.run("command -v mpirun && command -v gpusssp-mpi").status != 0) {
    SKIP("there is no MPI");
  }
  return "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl "
         "self,vader ";
}

}  // namespace

BACKEND_TEST_CASE("several ranks give the output of one process", "[cli][mpi]") {
  Shell shell(backend);
  const std::string launch = mpirun(shell) + GENERATE("-n 2 ", "-n 3 ");
  shell.write("targets", "7\n300\n7\n");
  shell.write("pairs", "1 9\n2 8\n1 7\n3 6\n4 5\n2 8\n");
  REQUIRE(shell.run("gpusssp generate road -n 5000 -o road.gr").status == 0);

  for (const std::string query :
       {"--source 5,1,4,1,9,2,6 --predecessors", "--source 3", "--source 5,1,4 --target 77",
        "--source 5,1,4,2 --targets targets", "--pairs pairs", "--source 5,1 --nearest"}) {
    const std::string command =
        "$solve road.gr " + query +
        " --verify --json -o out.csv >json && sed 's/\"solve_ms[^,]*//' json out.csv";
    CAPTURE(query);
    CHECK((shell.output_of(launch + command) == shell.output_of(command)));
  }
}

TEST_CASE("a rank that fails ends the job and leaves no file", "[cli][mpi]") {
  Shell shell;
  const std::string launch = mpirun(shell);
  // Only the second source, which the second rank takes, has a distance beyond 64 bits.
  shell.write("far.gr", "p sp 4 2\na 2 3 18446744073709551000\na 3 4 18446744073709551000\n");
  shell.check_failure(launch + "-n 2 $solve far.gr --source 0,1 -o out.csv", 2, "too large");
  shell.check_failure(launch + "-n 1 $solve g.gr -o out.csv : -n 1 $solve far.gr -o out.csv", 2,
                      "different graphs");
  CHECK(shell
            .run(launch +
                 "-n 1 $solve g.gr --source 0,1 -o out.csv : "
                 "-n 1 timeout -s KILL 2 $solve g.gr --source 0,1 -o out.csv --repeat 2000000000")
            .status != 0);
  CHECK(shell.output_of("ls -A") == "far.gr\ng.gr\n");
}

TEST_CASE("under a launcher, a program without MPI refuses unless told to work alone", "[cli]") {
  const Shell shell;
  const std::string copy =
      "cp \"$(command -v gpusssp)\" alone && SLURM_STEP_NUM_TASKS=2 ./alone g.gr --backend cpu";
  shell.check_failure(copy, 3, "needs a build with MPI");
  CHECK_THAT(shell.output_of(copy + " --no-mpi"),
             Catch::Matchers::ContainsSubstring("Checksum  19"));
}

}  // namespace gpusssp::test
