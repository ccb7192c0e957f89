#include <string>

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "cli/shell.hpp"
#include "support/backends.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// Makes `./alone`, which has no `gpusssp-mpi` beside it.
constexpr const char* without_mpi = "cp \"$(command -v gpusssp)\" alone && ";

}  // namespace

BACKEND_TEST_CASE("several ranks give the output of one process", "[cli][mpi]") {
  Shell shell(backend);
  const std::string launch = shell.mpirun() + GENERATE("-n 2 ", "-n 3 ");
  shell.write("targets", "7\n300\n7\n");
  shell.write("pairs", "1 9\n2 8\n1 7\n3 6\n4 5\n2 8\n");
  REQUIRE(shell.run("gpusssp generate road -n 5000 -o road.gr").status == 0);

  for (const std::string query :
       {"--source 5,1,4,1,9,2,6 --predecessors", "--source 3", "--source 5,1,4 --target 77",
        "--source 5,1,4,2 --targets targets", "--pairs pairs", "--source 5,1 --nearest"}) {
    // Whether a hierarchy is built depends on timing, and shows in the JSON.
    const std::string command =
        "$solve road.gr --hierarchy off " + query +
        " --verify --json -o out.csv >json && sed 's/\"solve_ms[^,]*//' json out.csv";
    CAPTURE(query);
    CHECK((shell.output_of(launch + command) == shell.output_of(command)));
  }
}

BACKEND_TEST_CASE("pairs keep all their columns, also where a rank has none", "[cli][mpi]") {
  Shell shell(backend);
  shell.write("t.csv", "from,to,time,km\nb,c,3,30\na,b,4,10\nd,a,1,1\n");
  shell.write("pairs", "b c\na d\nb b\na c\n");
  CHECK(shell.output_of(shell.mpirun() + "-n 3 $solve t.csv --columns from,to,time --pairs pairs " +
                        "--paths --arcs --sum km --verify -o -") ==
        R"(source,target,distance,path,arcs,km
"b","c",3,"[""b"",""c""]","[0]",30
"a","d",inf,"[]","[]",inf
"b","b",0,"[""b""]","[]",0
"a","c",7,"[""a"",""b"",""c""]","[1,0]",40
)");
  shell.check_failure(shell.mpirun() + "-n 1 $solve g.gr --source 0,1 --k-nearest 1 : " +
                          "-n 1 $solve g.gr --source 0,1 --k-nearest 2",
                      2, "different graphs or queries");
}

TEST_CASE("a rank that fails ends the job and leaves no file", "[cli][mpi]") {
  Shell shell;
  const std::string launch = shell.mpirun();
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

TEST_CASE("ranks share the work under a launcher that tells them only their rank", "[cli][mpi]") {
  const Shell shell;
  const std::string command = "$solve g.gr --source 0,1,2 -o -";
  CHECK(shell.output_of(shell.mpirun() + "-n 2 env -u OMPI_COMM_WORLD_SIZE " + command) ==
        shell.output_of(command));
}

TEST_CASE("as one of several, a program without MPI refuses unless told to work alone", "[cli]") {
  const std::string variables =
      GENERATE("OMPI_COMM_WORLD_SIZE=2", "PMI_SIZE=2", "PMI_PORT=localhost:1 PMI_ID=1",
               "PMI_PORT=localhost:1 PMI_ID=0 MPI_LOCALNRANKS=2", "PMIX_RANK=1", "PALS_RANKID=3",
               "PALS_RANKID=0 PALS_LOCAL_SIZE=2", "SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1",
               "SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=0 PMIX_RANK=0",
               "SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=0 SLURM_TASK_PID=$$ SLURM_PTY_PORT=1 exec");
  const Shell shell;
  const std::string command = without_mpi + ("sh -c '" + variables + " ./alone g.gr --backend cpu");
  shell.check_failure(command + "'", 3, "needs a build with MPI");
  CHECK_THAT(shell.output_of(command + " --no-mpi'"), ContainsSubstring("Checksum  19"));
}

TEST_CASE("a process that may be the only one needs no MPI", "[cli]") {
  const std::string variables =
      GENERATE("SLURM_NTASKS=4", "SLURM_STEP_NUM_TASKS=4", "SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0",
               "OMPI_COMM_WORLD_SIZE=1 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=1", "PMI_SIZE=1",
               "PMI_PORT=localhost:1 PMI_ID=0 MPI_LOCALNRANKS=1", "PMIX_RANK=0", "PALS_RANKID=0");
  CHECK_THAT(Shell().output_of(without_mpi + variables + " ./alone g.gr --backend cpu"),
             ContainsSubstring("Checksum  19"));
}

TEST_CASE("in an interactive Slurm shell, only a further launcher makes several", "[cli]") {
  Shell shell;
  shell.write("session", R"(
      export SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=0 SLURM_TASK_PID=$$ SLURM_PTY_PORT=1 PMI_SIZE=4
      try() { "$@" g.gr --backend cpu >/dev/null 2>&1; echo "$1: $?" >>statuses; }
      srun() { sh -c 'SLURM_TASK_PID=$$ "$@"; exit' task "$@" </dev/null; }
      mpiexec() { MPI_LOCALNRANKS=4 "$@"; }
      try ./alone
      try gpusssp
      try srun ./alone
      try mpiexec ./alone)");
  // script(1) gives the session a terminal.
  CHECK(shell.output_of(without_mpi +
                        std::string("script -qc 'sh session' /dev/null && cat statuses")) ==
        "./alone: 0\ngpusssp: 0\nsrun: 3\nmpiexec: 3\n");
}

}  // namespace gpusssp::test
