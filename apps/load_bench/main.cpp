// Times the reading of graph files on 1, 2, 4, ... threads, and watches the memory that it takes.
// Each read has a process of its own, so that none inherits a warm heap.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <span>
#include <stdexcept>
#include <string>
#include <thread>
#include <variant>

#include <gpusssp/read.hpp>

namespace {

namespace fs = std::filesystem;

constexpr std::size_t runs = 5;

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
  const auto start = std::chrono::steady_clock::now();
  const gpusssp::GraphFile file = gpusssp::read_graph_file(path, {.threads = threads});
  sample.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  sample.cpu_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  watcher.request_stop();
  watcher.join();
  const auto size_of = [](const auto& graph) {
    return graph.offsets().size_bytes() + graph.heads().size_bytes() + graph.weights().size_bytes();
  };
  sample.graph_bytes = static_cast<double>(std::visit(size_of, file.graph));
  return sample;
}

Sample median_of_fresh_runs(const fs::path& path, unsigned threads, std::span<Sample> shared) {
  for (Sample& sample : shared) {
    if (::fork() == 0) {
      sample = measure(path, threads);
      std::_Exit(0);
    }
    if (int status = 0; ::wait(&status) < 0 || status != 0) {
      throw std::runtime_error("a run failed");
    }
  }
  std::ranges::sort(shared, {}, &Sample::seconds);
  return shared[shared.size() / 2];
}

template <class... Cells>
void print_row(const std::string& name, const Cells&... cells) {
  std::cout << std::left << std::setw(24) << name << std::right << std::fixed
            << std::setprecision(2);
  ((std::cout << std::setw(12) << cells), ...);
  std::cout << '\n' << std::flush;
}

void benchmark(const fs::path& path, std::span<Sample> shared) {
  const double megabytes = static_cast<double>(fs::file_size(path)) / 1e6;
  const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
  for (unsigned doubled = 1; doubled < 2 * cores; doubled *= 2) {
    const unsigned threads = std::min(doubled, cores);
    const Sample sample = median_of_fresh_runs(path, threads, shared);
    print_row(path.filename(), megabytes, threads, sample.seconds, megabytes / sample.seconds,
              megabytes / sample.cpu_seconds, sample.peak_bytes / sample.graph_bytes);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2 || argv[1][0] == '-') {
    std::cerr << "usage: gpusssp-load-bench GRAPH...\n";
    return 2;
  }
  void* const shared = ::mmap(nullptr, runs * sizeof(Sample), PROT_READ | PROT_WRITE,
                              MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) {
    throw std::bad_alloc();
  }
  print_row("file", "MB", "threads", "seconds", "MB/s", "MB/CPU s", "peak/CSR");
  for (const char* path : std::span(argv + 1, argv + argc)) {
    benchmark(path, {static_cast<Sample*>(shared), runs});
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "gpusssp-load-bench: " << error.what() << '\n';
  return 1;
}
