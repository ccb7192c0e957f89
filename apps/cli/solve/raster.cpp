// --raster: the input is an array of costs, and other arrays may give the sources.

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <gpusssp/raster.hpp>

#include "cli/commands.hpp"
#include "cli/solve/delivery.hpp"
#include "cli/solve/sharing.hpp"
#include "cli/solve/startup.hpp"

namespace gpusssp::cli {
namespace {

std::string describe_shape(const Raster& raster) {
  std::string text;
  for (const std::size_t extent : raster.shape()) {
    text += (text.empty() ? "" : " x ") + grouped(extent);
  }
  return text + " cells";
}

/// The first of the sources at which `values` has a barrier.
std::optional<Vertex> first_barrier(std::span<const Vertex> sources,
                                    const std::vector<double>& values) {
  const auto found = std::ranges::find_if(values, [](double value) { return std::isinf(value); });
  return found == values.end()
             ? std::nullopt
             : std::optional(sources[static_cast<std::size_t>(found - values.begin())]);
}

/// What --source-labels and --starting-costs say.
class SourceArrays {
 public:
  /// The question then refers to this.
  SourceArrays(const RasterArguments& arguments, const Raster& costs, Question& question) {
    Query& query = question.query;
    const auto read = [&](const std::string& path) {
      Raster raster = read_raster(path, {});
      if (raster.shape() != costs.shape()) {
        throw InputError(path + ": it has " + describe_shape(raster) + ", and the costs have " +
                         describe_shape(costs));
      }
      return raster;
    };
    if (arguments.labels_file) {
      query.sources = cells_ = labels_.emplace(read(*arguments.labels_file)).marked_cells();
      if (cells_.empty()) {
        throw InputError(*arguments.labels_file + ": none of its cells is positive");
      }
      if (const std::optional nodata = arguments.options.nodata;
          nodata && has_label(*labels_, cells_.size(), *nodata)) {
        throw InputError(*arguments.labels_file + ": it is unclear whether " + exact(*nodata) +
                         " is a label, as --nodata is for the costs; write 0 where no source is, " +
                         "and give the sources other labels");
      }
    }
    if (arguments.starts_file) {
      query.starting_costs = starts_ = read(*arguments.starts_file).values_at(query.sources);
      if (const std::optional source = first_barrier(query.sources, starts_)) {
        throw InputError(*arguments.starts_file + ": the starting cost of " +
                         question.ids.id_of(*source) + " must be finite and not negative");
      }
    }
  }

  /// That of each row's nearest source, if the sources have labels.
  [[nodiscard]] std::vector<double> labels_of(const Answer<double>& answer) const {
    return labels_ ? labels_->values_at(answer.nearest_sources) : std::vector<double>();
  }

 private:
  [[nodiscard]] static bool has_label(const Raster& labels, std::size_t count, double label) {
    return Raster(labels.costs(), labels.shape(), {.nodata = label}).marked_cells().size() != count;
  }

  std::optional<Raster> labels_;
  std::vector<Vertex> cells_;
  std::vector<double> starts_;
};

}  // namespace

void solve_raster(const SolveArguments& arguments, const Ranks& ranks,
                  const std::stop_token& stop) {
  BackendChoice backend(arguments, ranks);
  const Clock::time_point start = Clock::now();
  const Raster raster = read_raster(arguments.graph.path, arguments.raster.options);
  const GraphDescription description{
      .name = arguments.graph.path,
      .size = describe_shape(raster) + ", with " + grouped(raster.steps().size()) + " neighbours",
      .read_ms = milliseconds_since(start)};

  Question question(arguments, VertexIds(raster, arguments.layout.base));
  const SourceArrays sources(arguments.raster, raster, question);
  if (const std::span given = question.query.sources;
      const std::optional source = first_barrier(given, raster.values_at(given))) {
    question.notices.push_back("a source that lies on a barrier, as " +
                               question.ids.id_of(*source) + " does, reaches no other cell");
  }
  const SolveOptions<double> options = question.options<double>(stop);
  agree_on(question, ranks, raster.shape(), raster.options().spacing,
           std::span(static_cast<const char*>(raster.costs().first),
                     std::size_t{raster.vertex_count()} * raster.costs().type.bytes));
  Solver solver(raster, backend.options_for(question.query, raster.vertex_count()));
  mention_handicaps(solver, ranks);

  const ArcIndex step_count = ArcIndex{raster.vertex_count()} * raster.steps().size();
  Delivery delivery({question, description, solver.info(), step_count, ranks.size()}, raster, ranks,
                    stop);
  std::optional<RasterVerifier> verifier;
  if (arguments.verify) {
    verifier.emplace(raster, arguments.solver.reverse);
  }
  Worker<double> worker(solver, question, options,
                        [&](const Query& query, const Result<double>& result) {
                          return verifier->check(query, result.answer, options);
                        });
  share(ranks, question, worker, [&](const Result<double>& result) {
    delivery.add(result, [&] {
      const std::vector labels = sources.labels_of(result.answer);
      const Column column{"label", Meaning::number, std::span(labels), "labels"};
      delivery.write_rows(result.answer, {&column, labels.empty() ? 0U : 1U});
    });
  });
  delivery.finish();
}

}  // namespace gpusssp::cli
