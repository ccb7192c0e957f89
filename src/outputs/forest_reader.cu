// The searches leave a forest in device memory, the outputs' kernels work on it there, and only the
// rows that were asked for go to the host. A search that one method leaves goes to the next.

#include "outputs/forest_reader.hpp"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include <gpusssp/error.hpp>

#include "device/runtime/device.hpp"
#include "outputs/gpu_pass.cuh"
#include "outputs/planter.cuh"
#include "query/method.hpp"
#include "support/stopwatch.hpp"

namespace gpusssp::detail::gpu {
namespace {

template <Weight W>
class ForestReader {
 public:
  /// Whatever takes an answer runs with the caller's own device.
  ForestReader(const Job<W>& job, const CurrentDevice& current)
      : job_(job), current_(current), planter_(job, [this](Carver& carver, const Forest& size) {
          for (const auto& pass : passes_) {
            pass->lay_out(carver, size);
          }
        }) {
    for (const Output<W>* output : job.plan.outputs) {
      passes_.push_back(output->gpu_pass(job));
    }
  }

  void read(const TakeAnswer<W>& take, Conclusion<W>& conclusion) {
    const Plan<W>& plan = job_.plan;
    std::vector<std::size_t> first_rows{0};
    for (const Search& search : plan.searches) {
      first_rows.push_back(first_rows.back() + search.targets.size());
    }
    if (std::ranges::none_of(passes_, &Pass<W>::search_by_itself)) {
      read({plan.searches, first_rows, plan.request}, {}, take);
    }
    for (const auto& pass : passes_) {
      pass->conclude(conclusion);
    }
  }

 private:
  using Found = Planted<W>::Found;

  /// What some searches have failed at.
  struct Tried {
    std::uint32_t local_capacity = 0;
    bool tracing = false;
  };

  /// Building a hierarchy is reported apart.
  class Timer {
   public:
    explicit Timer(const Searcher<W>& searcher) : searcher_(&searcher) {}

    /// Since the last call.
    [[nodiscard]] double lap_ms() {
      const double now_ms = stopwatch_.elapsed_ms() - searcher_->hierarchy().build_ms;
      return now_ms - std::exchange(last_ms_, now_ms);
    }

   private:
    const Searcher<W>* searcher_;
    Stopwatch stopwatch_;
    double last_ms_ = -searcher_->hierarchy().build_ms;
  };

  // NOLINTBEGIN(misc-no-recursion): each call has tried more, so there are at most five.
  void read(Errands<W> errands, Tried tried, const TakeAnswer<W>& take) {
    std::size_t local_count = LocalTiers::probes;
    std::size_t spared_count = 4096;
    while (errands.size() > 0) {
      if (errands.request.stop.stop_requested()) {
        throw Interrupted();
      }
      const std::uint32_t capacity = next_capacity(errands, tried);
      const Method method = choose(errands, capacity, tried);
      std::size_t count = 0;
      if (method == Method::local) {
        const Tried next{capacity, tried.tracing};
        count = harvest(planter_.local_trees(errands.first(local_count), capacity), errands, next,
                        take);
        local_count = count == 0 ? LocalTiers::probes : max_batch;
        if (count == 0) {
          // Searches further on may be smaller, so those try again.
          count = std::min(spared_count *= 4, errands.size());
          read(errands.first(count), next, take);
        }
      } else if (method == Method::tracing) {
        count = harvest(planter_.traced_ways(errands.first(max_batch)), errands,
                        {tried.local_capacity, true}, take);
        tried.tracing = count == 0;
      } else {
        count = read_plainly(errands, take);
      }
      errands.pass(count);
    }
  }

  /// Delivers the forest's searches, and among them in order those that it left. Returns how many.
  std::size_t harvest(Planted<W> planted, const Errands<W>& errands, Tried tried,
                      const TakeAnswer<W>& take) {
    ErrandList<W> left;
    Errands<W> rest = errands;
    for (const auto& found : planted.found) {
      if (found.is_left) {
        left.add(rest.searches.front(), rest.first_rows.front(), rest.request.starting_costs);
      }
      rest.pass(1);
    }
    const Errands<W> again = left.with(errands.request);
    if (again.size() == 0) {
      deliver(planted, errands, take);
      return planted.found.size();
    }

    std::vector<Answer<W>> answers;
    deliver(planted, errands, [&](Answer<W>&& answer) { answers.push_back(std::move(answer)); });
    std::size_t next = 0;
    const auto take_finished = [&] {
      for (; next < answers.size() && !planted.found[next].is_left; ++next) {
        take(std::move(answers[next]));
      }
    };
    current_.step_aside(take_finished);
    read(again, tried, [&](Answer<W>&& answer) {
      answer.statistics += answers[next++].statistics;
      take(std::move(answer));
      take_finished();
    });
    return answers.size();
  }
  // NOLINTEND(misc-no-recursion)

  [[nodiscard]] std::uint32_t next_capacity(const Errands<W>& errands, Tried tried) const {
    const Search& first = errands.searches.front();
    // Targets seldom lie side by side.
    const std::size_t least =
        first.sources.size() + (errands.request.cutoff ? 0 : 4 * first.targets.size());
    return LocalTiers(job_.plan.network.vertex_count, job_.searcher.dispatcher().thinness() > 0)
        .after(tried.local_capacity, errands.size(), least);
  }

  [[nodiscard]] Method choose(const Errands<W>& errands, std::uint32_t capacity, Tried tried) {
    Dispatcher<W>& dispatcher = job_.searcher.dispatcher();
    const auto method_if = [&](bool has_hierarchy) {
      return choose_method(errands.searches, errands.request,
                           {.has_hierarchy = has_hierarchy,
                            .may_stay_local = capacity > 0,
                            .may_trace = !tried.tracing});
    };
    dispatcher.prepare_for(errands.request);
    if (!dispatcher.has_hierarchy_for(errands.request) && method_if(false) != Method::local &&
        method_if(true) == Method::tracing) {
      dispatcher.foresee_paths(errands.size(), errands.request.stop);
    }
    return method_if(dispatcher.has_hierarchy_for(errands.request));
  }

  /// By the searcher's own methods. Returns how many it has answered.
  std::size_t read_plainly(Errands<W> errands, const TakeAnswer<W>& take) {
    const std::size_t count = errands.size();
    job_.memory.local_searches.rest();  // which makes room, if that is short
    if (!job_.plan.reads_trees) {
      double spent_ms = timer_.lap_ms();
      job_.searcher.run(errands.searches, errands.request, [&](Answer<W>&& answer) {
        answer.statistics.solve_ms += std::exchange(spent_ms, 0);
        current_.step_aside([&] { take(std::move(answer)); });
      });
      static_cast<void>(timer_.lap_ms());
      return count;
    }
    if (job_.plan.has_targets() && count_targets(errands.searches) <= max_walked_targets * count) {
      planter_.single_paths(Errands(errands), [&](Planted<W>& planted) {
        deliver(planted, errands, take);
        errands.pass(planted.found.size());
      });
      return count;
    }
    Planted<W> planted = planter_.whole_trees(errands);
    deliver(planted, errands, take);
    return planted.found.size();
  }

  /// Runs the passes, and gives an answer for each search, even if it is left.
  void deliver(Planted<W>& planted, const Errands<W>& errands, const TakeAnswer<W>& take) {
    const std::size_t count = planted.found.size();
    if (count == 0) {
      return;
    }
    std::vector<std::size_t> first_rows(count);
    for (std::size_t search = 0; search < count; ++search) {
      first_rows[search] =
          planted.found[search].is_left ? Forest::left_for_later : errands.first_rows[search];
    }
    planted.forest.search_count = count;
    planted.forest.searches = errands.searches.data();
    planted.forest.first_rows = first_rows.data();
    for (const auto& pass : passes_) {
      pass->run(planted.forest, planted.distances);
    }
    synchronize(job_.resources.stream());

    const double solve_ms = timer_.lap_ms() / static_cast<double>(count);
    for (std::span<const Found> rest = planted.found; !rest.empty();) {
      const Stopwatch stopwatch;
      const std::span answers = fetch_some(rest);
      const double copy_ms = stopwatch.elapsed_ms() / static_cast<double>(answers.size());
      current_.step_aside([&] {
        for (Answer<W>& answer : answers) {
          answer.statistics.solve_ms = solve_ms;
          answer.statistics.copy_ms = copy_ms;
          take(std::move(answer));
        }
      });
      rest = rest.subspan(answers.size());
    }
    static_cast<void>(timer_.lap_ms());
  }

  /// The first few answers. A small one costs less than changing devices and reading the clock.
  [[nodiscard]] std::span<Answer<W>> fetch_some(std::span<const Found> all) {
    constexpr std::size_t most_answers = 32;
    constexpr std::size_t enough_rows = 512;  // so that they stay in the first cache
    answers_.resize(std::max(answers_.size(), std::min(all.size(), most_answers)));
    std::size_t count = 0;
    for (std::size_t rows = 0; count < std::min(all.size(), most_answers) && rows < enough_rows;) {
      const Found& found = all[count];
      Answer<W>& answer = answers_[count++];
      answer.clear();
      answer.row_count = found.row_count;
      answer.summary += found.summary;
      answer.statistics = found.statistics;
      for (const auto& pass : passes_) {
        pass->read(answer);
      }
      rows += job_.plan.reads_rows ? found.row_count : 0;
    }
    return std::span(answers_).first(count);
  }

  /// No method takes more at once, and this keeps the host's work for each batch in proportion.
  static constexpr std::size_t max_batch = 4096;

  const Job<W>& job_;
  const CurrentDevice& current_;
  Timer timer_{job_.searcher};
  Planter<W> planter_;
  std::vector<std::unique_ptr<Pass<W>>> passes_;
  std::vector<Answer<W>> answers_;
};

}  // namespace

template <Weight W>
void read_forests(const Job<W>& job, const TakeAnswer<W>& take, Conclusion<W>& conclusion) {
  const CurrentDevice current(job.resources.index());
  const auto rest = [](const Job<W>* done) {
    done->searcher.dispatcher().rest();
    done->memory.local_searches.rest();
    done->memory.arenas.rest();
  };
  const std::unique_ptr<const Job<W>, decltype(rest)> rest_at_the_end(&job, rest);
  ForestReader<W>(job, current).read(take, conclusion);
}

#define GPUSSSP_INSTANTIATE(W) \
  template void read_forests(const Job<W>&, const TakeAnswer<W>&, Conclusion<W>&);
GPUSSSP_FOR_EACH_WEIGHT(GPUSSSP_INSTANTIATE)

}  // namespace gpusssp::detail::gpu
