// Results on their way from the device, through buffers that are smaller or larger than they are.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "device/runtime/device.hpp"
#include "device/runtime/download.hpp"
#include "device/runtime/parallel_download.hpp"
#include "support/require_gpu.hpp"

namespace gpusssp::test {

namespace gpu = detail::gpu;

TEST_CASE("A download gives the rows end to end, whatever the size of its pieces", "[gpu]") {
  require_gpu();
  using T = std::uint32_t;
  constexpr std::size_t buffer = gpu::Staging::buffer_bytes / sizeof(T);
  const std::size_t length = GENERATE_COPY(std::size_t{7}, buffer / 3, buffer, (2 * buffer) + 1);
  const std::size_t piece_size = GENERATE_COPY(length, std::size_t{1001});
  const std::size_t stride = length + 5;
  const std::size_t rows = 2 + (3 * buffer / length);
  std::vector<T> all(rows * stride);
  std::iota(all.begin(), all.end(), 0);
  std::vector<T> expected = all;
  std::erase_if(expected, [&](T index) { return index % stride >= length; });

  const gpu::CurrentDevice current(0);
  gpu::DeviceResources device(0, std::nullopt);
  const auto array = gpu::upload<T>(all, device.context());
  // One that is dropped halfway gives its buffers to the next.
  std::vector<T> two;
  gpu::Download<T>(array.get() + 1, all.size() - 1, device).append_to(two, 2);
  CHECK(two == std::vector<T>{1, 2});

  gpu::Download<T> download({array.get(), stride}, length, rows, device);
  std::vector<T> taken;
  while (taken.size() < expected.size()) {
    download.append_to(taken, std::min(piece_size, expected.size() - taken.size()));
  }
  CHECK(std::ranges::equal(taken, expected));
}

TEST_CASE("Threads download every element and no more, into any kind of memory", "[gpu]") {
  require_gpu();
  using T = std::uint32_t;
  const std::size_t count = GENERATE(1001U, 4'194'304U, 5'000'011U);
  std::vector<T> all(count);
  std::iota(all.begin(), all.end(), 1);

  const gpu::CurrentDevice current(0);
  gpu::DeviceResources device(0, std::nullopt);
  const auto array = gpu::upload<T>(all, device.context());
  gpu::ParallelDownload download(device.context());
  std::vector<T> pageable(count + 2);
  download.copy(&pageable[1], array.get(), count);
  CHECK(std::equal(all.begin(), all.end(), &pageable[1]));
  CHECK(pageable.front() == 0);
  CHECK(pageable.back() == 0);

  const auto pinned = gpu::allocate_pinned<T>(count);
  download.copy(pinned.get(), array.get(), count);
  CHECK(std::equal(all.begin(), all.end(), pinned.get()));
}

}  // namespace gpusssp::test
