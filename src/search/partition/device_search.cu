// A share's search on a GPU: its arrays, and the order of its passes.

#include <algorithm>
#include <exception>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>

#include "device/kernel/launching.cuh"
#include "device/runtime/arena.hpp"
#include "device/runtime/download.hpp"
#include "search/partition/device_passes.cuh"
#include "search/partition/share_search.hpp"
#include "search/searcher.hpp"
#include "search/stepping/search_runner.hpp"
#include "support/instantiate.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace gpusssp::detail::partition {
namespace {

/// Copies of host arrays, which last as long as the search.
class Arrays {
 public:
  template <class T>
  const T* upload(const std::vector<T>& values, const gpu::DeviceContext& device) {
    held_.push_back(gpu::upload(std::as_bytes(std::span(values)), device));
    gpu::synchronize(device.stream);
    return reinterpret_cast<const T*>(held_.back().get());
  }

  [[nodiscard]] std::size_t host_bytes() const {
    std::size_t bytes = 0;
    for (const auto& array : held_) {
      bytes += gpu::bytes_on_host(array);
    }
    return bytes;
  }

 private:
  std::vector<gpu::DeviceArray<std::byte>> held_;
};

template <Weight W>
std::vector<W> heaviest_of_each_row(const ShareRows<W>& rows) {
  std::vector<W> heaviest(rows.offsets.size() - 1);
  for (Vertex tail = 0; tail < heaviest.size(); ++tail) {
    rows.for_each_arc(tail, [&](Vertex /*head*/, W weight) {
      heaviest[tail] = std::max(heaviest[tail], weight);
    });
  }
  return heaviest;
}

/// The row of every `step`-th arc, and then the last row.
std::vector<Vertex> sample_rows(std::span<const ArcIndex> offsets, ArcIndex step) {
  std::vector<Vertex> rows;
  for (Vertex row = 0; row + 1 < offsets.size(); ++row) {
    rows.resize((offsets[row + 1] + step - 1) / step, row);
  }
  rows.push_back(static_cast<Vertex>(offsets.size() - 2));
  return rows;
}

template <Weight W>
class DeviceSearch final : public ShareSearch<W> {
 public:
  using Passes = DevicePasses<W>;
  using Metric = Passes::Metric;
  using Key = Metric::Key;
  using Tally = Passes::Tally;

  /// The device must be current.
  DeviceSearch(const PlacedShare<W>& share, const gpu::SearcherOptions& options,
               bool device_buffers, SolverInfo& info)
      : share_(*share.rows),
        device_buffers_(device_buffers),
        held_(std::make_unique<Held>(options)),
        stream_(held_->device.stream()),
        room_(address(share_.ghosts, share.first_vertices, std::identity()).parcels),
        host_inbox_(device_buffers ? 0 : share.inbox_size()) {
    require_room(share, options.tuning);
    passes_ = held_->estimates.carve([&](gpu::Carver& carver) { return lay_out(share, carver); });
    make_engine(options, info);
    const Stopwatch stopwatch;
    upload_boundary();
    info.upload_ms += stopwatch.elapsed_ms();
  }
  DeviceSearch(const DeviceSearch&) = delete;
  DeviceSearch& operator=(const DeviceSearch&) = delete;

  ~DeviceSearch() override {
    // Freeing on a thread without a device would start CUDA on the first one.
    try {
      const gpu::CurrentDevice current(held_->device.index());
      held_.reset();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): CUDA has shut down
    }
  }

  void with_device(const std::function<void()>& work) override {
    const gpu::CurrentDevice current(held_->device.index());
    work();
  }

  [[nodiscard]] std::size_t peak_device_bytes() const override {
    return held_->device.account().peak_device_bytes + engine().peak_device_bytes();
  }

  [[nodiscard]] std::string memory_notice() const override {
    std::vector<gpu::HostArray> arrays = engine().left_on_host();
    arrays.push_back({"the arcs to other ranks", held_->arrays.host_bytes()});
    return gpu::describe_host_arrays(arrays);
  }

  void start(std::span<const Vertex> sources) override {
    const Passes passes = passes_;
    gpu::for_each_on_device(passes.vertex_count, stream_, [=] __device__(std::size_t vertex) {
      passes.estimates[vertex] = Metric::unreached;
      passes.is_pending[vertex] = passes.is_visited[vertex] = 0;
    });
    gpu::for_each_on_device(share_.ghosts.size(), stream_, [=] __device__(std::size_t ghost) {
      passes.ghost_estimates[ghost] = Metric::unreached;
      passes.is_unsent[ghost] = 0;
    });
    const auto uploaded = gpu::upload(sources, engine().resources().spilling_context());
    gpu::for_each_on_device(sources.size(), stream_,
                            [=, listed = uploaded.get()] __device__(std::size_t index) {
                              passes.estimates[listed[index]] = 0;
                              passes.is_pending[listed[index]] = 1;
                            });
    gpu::synchronize(stream_);
    standing_ = {.lowest = sources.empty() ? Metric::unreached : 0};
  }

  Statistics advance(const Request<W>& request) override {
    const Key before =
        std::exchange(horizon_, Metric::to_key(request.cutoff.value_or(unreached<W>)));
    const bool has_risen = horizon_ > before;
    if (horizon_ < before) {
      gpu::fill_bytes_async(passes_.is_visited, 0, passes_.vertex_count, stream_);
    }
    const bool has_work = standing_.lowest <= horizon_ || (standing_.has_open != 0 && has_risen);
    const Tally start = has_work ? Tally{} : Tally{standing_.lowest, standing_.has_open};
    gpu::copy_async(passes_.tally, &start, 1, stream_);
    if (!has_work) {
      gpu::synchronize(stream_);
      return {};
    }

    const Passes passes = passes_;
    const Key horizon = horizon_;
    gpu::for_each_on_device(passes.vertex_count, stream_, [=] __device__(Vertex vertex) {
      passes.seed(vertex, has_risen, before);
    });
    const Statistics statistics = run_engine(request);
    gpu::for_each_on_device(passes.vertex_count, stream_,
                            [=] __device__(Vertex vertex) { passes.merge(vertex, horizon); });
    const ArcIndex tiles =
        (passes.crossing_count + Passes::arcs_per_tile - 1) / Passes::arcs_per_tile;
    gpu::for_each_on_device(
        tiles, stream_, [=] __device__(ArcIndex tile) { passes.relax_crossing(tile, horizon); });
    gpu::for_each_on_device(passes.vertex_count, stream_,
                            [=] __device__(Vertex vertex) { passes.retire(vertex, horizon); });
    return statistics;
  }

  Mail<Offer<W>> collect() override {
    const Passes passes = passes_;
    const Key horizon = horizon_;
    gpu::fill_bytes_async(passes.parcel_counts, 0, room_.size(), stream_);
    gpu::for_each_on_device(share_.ghosts.size(), stream_,
                            [=] __device__(Vertex ghost) { passes.collect(ghost, horizon); });
    std::vector<std::uint32_t> counts(room_.size());
    gpu::copy_async(counts.data(), passes.parcel_counts, counts.size(), stream_);
    gpu::synchronize(stream_);

    Mail<Offer<W>> mail{passes.outbox, room_};
    for (std::size_t rank = 0; rank < counts.size(); ++rank) {
      mail.parcels[rank].count = counts[rank];
    }
    return device_buffers_ ? mail : download(std::move(mail));
  }

  Offer<W>* inbox() noexcept override {
    return device_buffers_ ? passes_.inbox : host_inbox_.data();
  }

  void absorb(std::size_t count) override {
    if (!device_buffers_) {
      gpu::copy_async(passes_.inbox, host_inbox_.data(), count, stream_);
    }
    const Passes passes = passes_;
    gpu::for_each_on_device(count, stream_,
                            [=] __device__(std::size_t index) { passes.absorb(index); });
    gpu::synchronize(stream_);  // MPI knows nothing of the stream, and may fill the inbox again.
  }

  Standing<W> standing(Vertex target) override {
    standing_ = gpu::read_back(passes_.tally, stream_);
    const Key estimate = target == no_vertex ? Metric::unreached
                                             : gpu::read_back(passes_.estimates + target, stream_);
    return {Metric::to_distance(standing_.lowest), Metric::to_distance(estimate),
            standing_.has_open != 0, standing_.first_visits, standing_.revisits};
  }

  void scan_estimates(const std::function<void(std::span<const Distance<W>>)>& visit) override {
    constexpr std::size_t piece_size = 1 << 16;
    gpu::Download<Distance<W>> estimates(as_distances(passes_.estimates), passes_.vertex_count,
                                         held_->device);
    std::vector<Distance<W>> piece;
    for (std::size_t left = passes_.vertex_count; left > 0; left -= piece.size()) {
      piece.clear();
      estimates.append_to(piece, std::min(left, piece_size));
      visit(piece);
    }
  }

  std::vector<Distance<W>> take_estimates() override {
    host_outbox_ = std::vector<Offer<W>>();
    return gpu::download(as_distances(passes_.estimates), passes_.vertex_count, stream_);
  }

 private:
  /// In the order in which they must be made.
  struct Held {
    explicit Held(const gpu::SearcherOptions& options)
        : device(options.device, options.stream, options.device_memory),
          estimates(device.context()) {}

    gpu::DeviceResources device;
    gpu::Arena estimates;
    std::unique_ptr<gpu::Searcher<W>> engine;
    Arrays arrays;
  };

  static Distance<W>* as_distances(Key* keys) { return reinterpret_cast<Distance<W>*>(keys); }

  [[nodiscard]] gpu::Searcher<W>& engine() const { return *held_->engine; }

  /// These must lie on the device, and so come before the engine, which takes what is left.
  [[nodiscard]] static Passes lay_out(const PlacedShare<W>& share, gpu::Carver& carver) {
    const auto take = [&]<class T>(T*& array, std::size_t count) { array = carver.take<T>(count); };
    const std::size_t ghost_count = share.rows->ghosts.size();
    Passes passes{};
    passes.vertex_count = share.rows->vertex_count();
    passes.first_vertex = share.rows->first_vertex;
    passes.rank_count = static_cast<Vertex>(share.first_vertices.size() - 1);
    take(passes.estimates, passes.vertex_count);
    take(passes.trial, passes.vertex_count);
    take(passes.is_pending, passes.vertex_count);
    take(passes.is_visited, passes.vertex_count);
    take(passes.ghost_estimates, ghost_count);
    take(passes.is_unsent, ghost_count);
    take(passes.outbox, ghost_count);
    take(passes.parcel_counts, passes.rank_count);
    take(passes.inbox, share.inbox_size());
    take(passes.tally, 1);
    return passes;
  }

  /// The engine would speak of its own part alone, and advise partitioning.
  void require_room(const PlacedShare<W>& share, const gpu::Tuning& tuning) const {
    gpu::Carver measure(nullptr);
    static_cast<void>(lay_out(share, measure));
    const auto rows = static_cast<Vertex>(share_.engine_offsets().size() - 1);
    const std::size_t needed =
        gpu::footprint(measure.bytes()) +
        gpu::SearchRunner<W>::needs(rows, tuning).device_bytes(gpu::WorkspaceFit::estimates);
    const std::size_t free = held_->device.context().allocator->free_bytes(gpu::driver_bytes);
    if (needed > free) {
      throw OutOfDeviceMemory(
          concat("not enough GPU memory for the estimates of a share's ", share_.vertex_count(),
                 " vertices and their ", share_.ghosts.size(),
                 " neighbours in other shares: ", gpu::whole_mebibytes(needed), " MiB needed, ",
                 free / gpu::mebibyte, " MiB free; use more GPUs"));
    }
  }

  void make_engine(gpu::SearcherOptions options, SolverInfo& info) {
    const auto bytes_of = [](const auto&... arrays) {
      return (gpu::footprint(std::span(arrays).size_bytes()) + ...);
    };
    const ShareRows<W>& crossing = share_.crossing;
    options.stream = stream_;
    options.hierarchy = Hierarchy::off;
    options.reserved_bytes =
        bytes_of(crossing.offsets, crossing.heads, crossing.weights, share_.ghosts) +
        gpu::footprint(share_.vertex_count() * sizeof(W)) +
        gpu::footprint(crossing.offsets.size() * sizeof(Vertex)) +
        gpu::footprint(((crossing.heads.size() / Passes::arcs_per_span) + 2) * sizeof(Vertex));
    if (options.device_memory) {
      *options.device_memory -= held_->device.account().device_bytes;
    }
    held_->engine = std::make_unique<gpu::Searcher<W>>(
        CsrArrays<W>{share_.engine_offsets(), share_.inner.heads, share_.inner.weights}, options);
    info = engine().info();
  }

  /// These are only read, which a kernel can do over the bus if the device is full.
  void upload_boundary() {
    const auto upload = [&](const auto& values) {
      return held_->arrays.upload(values, engine().resources().spilling_context());
    };
    std::vector<ArcIndex> first_ghosts(room_.size() + 1, share_.ghosts.size());
    std::ranges::transform(room_, first_ghosts.begin(), &Parcel::start);
    passes_.first_ghosts = upload(first_ghosts);
    passes_.crossing_count = share_.crossing.heads.size();
    passes_.crossing_tails = upload(share_.border.members());
    passes_.crossing_offsets = upload(share_.crossing.offsets);
    passes_.first_rows = upload(sample_rows(share_.crossing.offsets, Passes::arcs_per_span));
    passes_.heaviest_inner = upload(heaviest_of_each_row(share_.inner));
    passes_.ghosts = upload(share_.ghosts);
    passes_.crossing_heads = upload(share_.crossing.heads);
    passes_.crossing_weights = upload(share_.crossing.weights);
  }

  Statistics run_engine(Request<W> request) {
    request.estimates = request.destination.distances = as_distances(passes_.trial);
    request.distances = true;
    const Search search{};
    Statistics statistics;
    held_->engine->run({&search, 1}, request,
                       [&](const Answer<W>& answer) { statistics = answer.statistics; });
    return statistics;
  }

  Mail<Offer<W>> download(Mail<Offer<W>> mail) {
    std::size_t total = 0;
    for (const Parcel& parcel : mail.parcels) {
      total += parcel.count;
    }
    host_outbox_.reserve(share_.ghosts.size());  // Growing would hold it twice.
    host_outbox_.resize(total);
    std::size_t start = 0;
    for (Parcel& parcel : mail.parcels) {
      gpu::copy_async(host_outbox_.data() + start, mail.items + parcel.start, parcel.count,
                      stream_);
      parcel.start = std::exchange(start, start + parcel.count);
    }
    gpu::synchronize(stream_);
    mail.items = host_outbox_.data();
    return mail;
  }

  const Share<W>& share_;
  bool device_buffers_;
  std::unique_ptr<Held> held_;
  cudaStream_t stream_;
  /// In the outbox, for each rank.
  std::vector<Parcel> room_;
  Passes passes_{};
  std::vector<Offer<W>> host_inbox_;
  std::vector<Offer<W>> host_outbox_;

  Key horizon_ = 0;
  /// After the last exchange.
  Tally standing_;
};

}  // namespace

template <Weight W>
std::unique_ptr<ShareSearch<W>> make_device_search(const PlacedShare<W>& share,
                                                   const SolverOptions& options,
                                                   bool device_buffers, SolverInfo& info) {
  const gpu::CurrentDevice current(options.device);
  return std::make_unique<DeviceSearch<W>>(share, gpu::SearcherOptions::of(options), device_buffers,
                                           info);
}

#define GPUSSSP_INSTANTIATE(W)                                 \
  template std::unique_ptr<ShareSearch<W>> make_device_search( \
      const PlacedShare<W>&, const SolverOptions&, bool, SolverInfo&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::partition
