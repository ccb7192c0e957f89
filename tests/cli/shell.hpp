#pragma once

#include <string>
#include <string_view>

#include <gpusssp/solver.hpp>

#include "support/files.hpp"

namespace gpusssp::test {

struct Run {
  int status;
  std::string out;
  std::string err;
};

/// Runs commands in a scratch folder that holds `g.gr`, with the folder of `gpusssp` on the PATH:
/// GPUSSSP_BIN_DIR, or that of the running test.
///
/// In `g.gr`, counting from 0: 0>1:4 1>2:3 0>2:9 2>3:1, and vertex 4 is isolated.
class Shell : public ScratchFolder {
 public:
  explicit Shell(Backend backend = Backend::cpu);

  /// `$solve` stands for `gpusssp --backend ...`.
  [[nodiscard]] Run run(std::string_view command) const;
  /// Fails the test unless the command succeeds.
  [[nodiscard]] std::string output_of(std::string_view command) const;
  /// Fails the test unless the command ends with this status and says this.
  void check_failure(std::string_view command, int status, const std::string& message) const;
  [[nodiscard]] bool has(std::string_view name) const;
  /// Open MPI's launcher, allowed to run as root and on few cores, and kept to this machine.
  /// Skips the test without it.
  [[nodiscard]] std::string mpirun() const;

 private:
  Backend backend_;
};

}  // namespace gpusssp::test
