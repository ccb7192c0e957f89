#include "device/runtime/resources.hpp"

#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdint>

#include <gpusssp/error.hpp>

#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

std::unique_lock<std::timed_mutex> lock_device(int device, const std::stop_token& stop) {
  static std::array<std::timed_mutex, 64> turns;
  std::unique_lock turn(turns.at(static_cast<std::size_t>(device) % turns.size()), std::defer_lock);
  while (!stop.stop_requested()) {
    if (turn.try_lock_for(std::chrono::milliseconds(10))) {
      return turn;
    }
  }
  throw Interrupted();
}

/// Never overwrites a stop.
void change_signal(Signal& signal, Signal from, Signal to) {
  std::atomic_ref(signal).compare_exchange_strong(from, to);
}

}  // namespace

OwnStream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
  return OwnStream(stream);
}

DeviceResources::DeviceResources(int device, std::optional<cudaStream_t> stream,
                                 std::optional<std::size_t> budget)
    : index_(device),
      own_stream_(stream ? nullptr : make_stream()),
      stream_(stream.value_or(own_stream_.get())),
      account_{.budget = budget},
      signal_(allocate_pinned<Signal>(1)) {}

DeviceResources::~DeviceResources() {
  if (account_.pool != nullptr) {
    cudaStreamSynchronize(stream_);
    cudaMemPoolDestroy(account_.pool);
  }
}

void DeviceResources::recycle_memory() {
  std::uint64_t kept_bytes = 2 * MemoryAccount::most_pooled_bytes;
  if (account_.pool != nullptr || account_.budget || allocator_.free_bytes() < 8 * kept_bytes) {
    return;
  }
  int has_pools = 0;
  check(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, index_),
        "asking about memory pools");
  if (has_pools != 0) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, index_};
    account_.pool_stream = stream_;
    check(cudaMemPoolCreate(&account_.pool, &properties), "making a memory pool");
    check(cudaMemPoolSetAttribute(account_.pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes),
          "making a memory pool");
  }
}

Turn::Turn(DeviceResources& device, const std::stop_token& stop)
    : lock_(lock_device(device.index(), stop)),
      stream_(device.stream()),
      signal_(device.signal_.get()),
      may_stop_(stop.stop_possible()) {
  std::atomic_ref(*signal_).store(Signal::none);
  on_stop_.emplace(stop, RaiseStop{signal_});
}

void Turn::RaiseStop::operator()() const {
  std::atomic_ref(*signal).store(Signal::stop);
}

void Turn::wait(double pause_after_ms) const {
  const Stopwatch stopwatch;
  while (std::isfinite(pause_after_ms) && cudaStreamQuery(stream_) == cudaErrorNotReady) {
    if (stopwatch.elapsed_ms() >= pause_after_ms) {
      change_signal(*signal_, Signal::none, Signal::pause);
      break;
    }
  }
  synchronize(stream_);
  change_signal(*signal_, Signal::pause, Signal::none);
}

}  // namespace gpusssp::detail::gpu
