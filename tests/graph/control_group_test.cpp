#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>

#include <catch2/catch_test_macros.hpp>

#include "support/control_group.hpp"
#include "support/files.hpp"

namespace gpusssp::test {
namespace {

constexpr std::uint64_t unlimited = std::numeric_limits<std::uint64_t>::max();

/// A stand-in for /proc and /sys.
class Machine {
 public:
  Machine(const std::string& mounts, const std::string& groups) {
    write("proc/self/mountinfo", "22 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n" + mounts);
    write("proc/self/cgroup", groups);
  }

  void write(const std::string& name, const std::string& contents) {
    std::filesystem::create_directories((root_ / name).parent_path());
    root_.write(name, contents);
  }

  [[nodiscard]] std::uint64_t limit() const {
    return detail::control_group_memory_limit(root_.path());
  }

 private:
  ScratchFolder root_;
};

}  // namespace

TEST_CASE("the memory limit is the lowest of a version 2 group and its ancestors", "[memory]") {
  Machine machine("30 22 0:26 / /sys/fs/cgroup rw shared:4 master:1 - cgroup2 cgroup2 rw\n",
                  "0::/slurm/job:7/step_0/task_0\n");
  machine.write("sys/fs/cgroup/slurm/job:7/step_0/memory.max", "max\n");
  machine.write("sys/fs/cgroup/slurm/job:8/memory.max", "10\n");
  CHECK(machine.limit() == unlimited);
  machine.write("sys/fs/cgroup/slurm/job:7/memory.max", "8000000000\n");
  CHECK(machine.limit() == 8'000'000'000);
  machine.write("sys/fs/cgroup/slurm/job:7/step_0/task_0/memory.max", "500\n");
  CHECK(machine.limit() == 500);
  machine.write("sys/fs/cgroup/memory.max", "400\n");
  CHECK(machine.limit() == 400);
}

TEST_CASE("the memory limit of version 1 is that of the memory controller's group", "[memory]") {
  Machine machine(
      "31 22 0:27 / /cgroup/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
      "32 22 0:28 / /cgroup/memory rw - cgroup cgroup rw,blkio,memory\n"
      "33 22 0:29 / /cgroup/unified rw - cgroup2 cgroup2 rw\n",
      "5:cpu,cpuacct:/other\n4:blkio,memory:/slurm/job_7/step_0\n0::/\n");
  machine.write("cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  machine.write("cgroup/memory/other/memory.limit_in_bytes", "10\n");
  machine.write("cgroup/memory/slurm/job_7/memory.limit_in_bytes", "2000\n");
  machine.write("cgroup/memory/slurm/job_7/step_0/memory.limit_in_bytes", "3000\n");
  CHECK(machine.limit() == 2000);
}

TEST_CASE("a container's mount may start below the root group", "[memory]") {
  Machine machine("32 22 0:28 /docker/abc /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n",
                  "4:memory:/docker/abc\n");
  machine.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "700\n");
  machine.write("sys/fs/cgroup/memory/inner/memory.limit_in_bytes", "600\n");
  CHECK(machine.limit() == 700);
  machine.write("proc/self/cgroup", "4:memory:/docker/abc/inner\n");
  CHECK(machine.limit() == 600);
  machine.write("proc/self/cgroup", "4:memory:/elsewhere\n");
  CHECK(machine.limit() == unlimited);
}

TEST_CASE("without /proc there is no memory limit to find", "[memory]") {
  CHECK(detail::control_group_memory_limit(ScratchFolder().path()) == unlimited);
}

}  // namespace gpusssp::test
