// Times the reading of graph files on 1, 2, 4, ... threads, and watches the memory that it takes.
// Each read has a process of its own, so that none inherits a warm heap.

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <thread>
#include <variant>

#include "benchmarks.hpp"
#include "timing.hpp"
#include "workload.hpp"

namespace gpusssp::bench {
namespace {

namespace fs = std::filesystem;

struct Sample {
  double seconds = 0;
  double cpu_seconds = 0;
  double peak_bytes = 0;
  double graph_bytes = 0;
};

/// Resident memory, less mapped files.
double private_bytes() {
  double size = 0;
  double resident = 0;
  double shared = 0;
  std::ifstream("/proc/self/statm") >> size >> resident >> shared;
  return (resident - shared) * static_cast<double>(::sysconf(_SC_PAGESIZE));
}

Sample measure(const fs::path& path, unsigned threads) {
  Sample sample;
  std::jthread watcher([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      sample.peak_bytes = std::max(sample.peak_bytes, private_bytes());
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  });
  std::unique_ptr<AnyGraph> loaded;
  sample.seconds =
      wall_ms([&] { loaded = std::make_unique<AnyGraph>(read(path, threads)); }) / 1000;
  sample.cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  watcher.request_stop();
  watcher.join();
  const auto size_of = [](const auto& graph) {
    return graph.offsets().size_bytes() + graph.heads().size_bytes() + graph.weights().size_bytes();
  };
  sample.graph_bytes = static_cast<double>(std::visit(size_of, *loaded));
  return sample;
}

/// If the child throws, it ends as the program would, and says why.
Sample measure_in_child(const fs::path& path, unsigned threads) {
  std::array<int, 2> ends{};
  Sample sample;
  const pid_t child = ::pipe(ends.data()) == 0 ? ::fork() : -1;
  if (child == 0) {
    sample = measure(path, threads);
    std::_Exit(::write(ends[1], &sample, sizeof(sample)) < 0 ? 1 : 0);
  }
  ::close(ends[1]);
  if (child < 0 || ::read(ends[0], &sample, sizeof(sample)) <= 0) {
    throw std::runtime_error("a run failed");
  }
  ::close(ends[0]);
  ::waitpid(child, nullptr, 0);
  return sample;
}

}  // namespace

void time_loading(const Arguments& arguments) {
  Table::row("file", "MB", "threads", "seconds", "MB/s", "MB/CPU_s", "peak/CSR");
  const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
  for (const fs::path path : arguments.graphs) {
    const double megabytes = static_cast<double>(fs::file_size(path)) / 1e6;
    for (unsigned doubled = 1; doubled < 2 * cores; doubled *= 2) {
      const unsigned threads = std::min(doubled, cores);
      const auto run = [&] { return measure_in_child(path, threads); };
      const Sample sample = median_of(arguments.repeats, run, &Sample::seconds);
      Table::row(path.filename().string(), megabytes, threads, sample.seconds,
                 megabytes / sample.seconds, megabytes / sample.cpu_seconds,
                 sample.peak_bytes / sample.graph_bytes);
    }
  }
}

}  // namespace gpusssp::bench
