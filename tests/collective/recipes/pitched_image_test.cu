// Pitched 2D data, read and written through CCCL's iterators, on the caller's stream.

#include <gpusssp/collective/copy_if.cuh>
#include <gpusssp/collective/sort.cuh>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <numeric>
#include <vector>

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <catch2/catch_test_macros.hpp>

#include "collective/support.cuh"

namespace gpusssp::test {
namespace {

namespace cg = cooperative_groups;

constexpr int threads = 256;

struct PitchedOffset {
  Count width;
  Count pitch;  // In elements.

  __host__ __device__ Count operator()(Count i) const { return (i / width * pitch) + (i % width); }
};

/// Runs over an image row by row, and steps over the padding.
auto pixels_of(int* image, Count width, std::size_t pitch_bytes) {
  const PitchedOffset offset{.width = width,
                             .pitch = static_cast<Count>(pitch_bytes / sizeof(int))};
  return thrust::make_permutation_iterator(
      image, thrust::make_transform_iterator(thrust::counting_iterator<Count>(0), offset));
}

using Pixels = decltype(pixels_of(nullptr, 0, 0));

__global__ void keep_bright(Pixels in, Count count, int threshold, Pixels out, Count* scratch) {
  __shared__ collective::CopyIfStorage<int, threads> storage;
  const auto is_bright = [=](int pixel) { return pixel >= threshold; };
  collective::copy_if(cg::this_grid(), storage, in, count, out, is_bright, scratch);
}

__global__ void sort_pixels(Pixels keys, Pixels values, Count count, Pixels spare_keys,
                            Pixels spare_values) {
  __shared__ collective::SortStorage<int, threads> storage;
  collective::sort_by_key(cg::this_grid(), storage, keys, values, count, spare_keys, spare_values);
}

/// A stream that does not wait for the default one, so that work put elsewhere would race with it.
class Stream {
 public:
  Stream() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    stream_.reset(stream);
  }

  [[nodiscard]] cudaStream_t get() const { return stream_.get(); }

 private:
  std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)> stream_{nullptr, cudaStreamDestroy};
};

constexpr Count width = 333;
constexpr Count height = 101;
constexpr Count area = width * height;

class Image {
 public:
  Image(const std::vector<int>& pixels, const Stream& stream) : stream_(stream.get()) {
    void* data = nullptr;
    check(cudaMallocPitch(&data, &pitch_, row_bytes, height));
    data_.reset(static_cast<int*>(data));
    REQUIRE(pitch_ > row_bytes);
    check(cudaMemcpy2DAsync(data, pitch_, pixels.data(), row_bytes, row_bytes, height,
                            cudaMemcpyHostToDevice, stream_));
  }

  [[nodiscard]] Pixels pixels() const { return pixels_of(data_.get(), width, pitch_); }

  [[nodiscard]] std::vector<int> to_host() const {
    std::vector<int> host(area);
    check(cudaMemcpy2DAsync(host.data(), row_bytes, data_.get(), pitch_, row_bytes, height,
                            cudaMemcpyDeviceToHost, stream_));
    check(cudaStreamSynchronize(stream_));
    return host;
  }

 private:
  static constexpr std::size_t row_bytes = width * sizeof(int);

  cudaStream_t stream_;
  std::size_t pitch_ = 0;
  std::unique_ptr<int, cudaError_t (*)(void*)> data_{nullptr, cudaFree};
};

TEST_CASE("copy_if moves pixels between pitched images", "[recipe][gpu]") {
  require_gpu();
  constexpr int threshold = 100;
  const int blocks = resident_blocks(keep_bright, threads);
  const DeviceVector<Count> scratch(collective::copy_if_scratch_size(blocks));
  const auto pixels = random_numbers(area, 255);
  std::vector expected(area, -1);

  const Stream stream;
  const Image in(pixels, stream);
  const Image out(expected, stream);
  enqueue(stream.get(), keep_bright, blocks, threads, in.pixels(), area, threshold, out.pixels(),
          scratch.data());
  const auto actual = out.to_host();

  std::ranges::copy_if(pixels, expected.begin(), [](int pixel) { return pixel >= threshold; });
  require_equal(actual, expected);
}

TEST_CASE("sort_by_key sorts one pitched image by another", "[recipe][gpu]") {
  require_gpu();
  const auto pixels = random_numbers(area, 255);
  std::vector<int> order(area);
  std::iota(order.begin(), order.end(), 0);

  const Stream stream;
  const Image keys(pixels, stream);
  const Image values(order, stream);
  const Image spare_keys(order, stream);
  const Image spare_values(pixels, stream);
  enqueue(stream.get(), sort_pixels, resident_blocks(sort_pixels, threads), threads, keys.pixels(),
          values.pixels(), area, spare_keys.pixels(), spare_values.pixels());
  const auto actual = values.to_host();

  std::ranges::stable_sort(order, {}, [&](int i) { return pixels[i]; });
  require_equal(actual, order);
  CHECK(std::ranges::is_sorted(keys.to_host()));
}

}  // namespace
}  // namespace gpusssp::test
