#include "cli/shell.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/text.hpp"

namespace gpusssp::test {

namespace fs = std::filesystem;

Shell::Shell(Backend backend) : backend_(backend) {
  write("g.gr", "p sp 5 4\na 1 2 4\na 2 3 3\na 1 3 9\na 3 4 1\n");
}

Run Shell::run(std::string_view command) const {
  const fs::path programs = fs::absolute(
      environment_or("GPUSSSP_BIN_DIR", fs::read_symlink("/proc/self/exe").parent_path()));
  const ScratchFolder streams;
  const std::string script =
      detail::concat("cd '", path().string(), "' && export PATH='", programs.string(),
                     "':\"$PATH\" solve='gpusssp --backend ",
                     backend_ == Backend::gpu ? "gpu" : "cpu", "' && (", command, ") </dev/null >'",
                     (streams / "out").string(), "' 2>'", (streams / "err").string(), "'");
  const int status =
      std::system(script.c_str());  // NOLINT(bugprone-command-processor): as a user would
  return {WEXITSTATUS(status), contents_of(streams / "out"), contents_of(streams / "err")};
}

std::string Shell::output_of(std::string_view command) const {
  const Run result = run(command);
  CAPTURE(command, result.err);
  REQUIRE(result.status == 0);
  return result.out;
}

void Shell::check_failure(std::string_view command, int status, const std::string& message) const {
  const Run result = run(command);
  CAPTURE(command);
  CHECK(result.status == status);
  CHECK_THAT(result.err, Catch::Matchers::ContainsSubstring(message));
}

std::string Shell::mpirun() const {
  if (run("command -v mpirun && command -v gpusssp-mpi").status != 0) {
    SKIP("there is no MPI");
  }
  return "mpirun --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl "
         "self,vader --mca mpi_yield_when_idle 1 ";
}

bool Shell::has(std::string_view name) const {
  return fs::exists(path() / name);
}

}  // namespace gpusssp::test
