#include <algorithm>
#include <cctype>
#include <functional>
#include <iomanip>
#include <iterator>
#include <string>
#include <vector>

#include "cli/report/report.hpp"

namespace gpusssp::cli {
namespace {

/// How much of a table to show when a file has the rest.
constexpr std::uint64_t rows_beside_output = 10;
constexpr std::size_t items_at_each_end = 6;

double ratio(std::uint64_t part, std::uint64_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
}

/// Leaves out the middle of a long list.
template <class T>
std::string abridged(std::span<const T> items, const char* separator, const auto& name_of_item) {
  const auto list = [&](std::span<const T> part) {
    std::string text;
    for (const T& item : part) {
      text += (text.empty() ? "" : separator) + name_of_item(item);
    }
    return text;
  };
  return items.size() <= 3 * items_at_each_end
             ? list(items)
             : list(items.first(items_at_each_end)) + " ... " + list(items.last(items_at_each_end));
}

class TextReport final : public Report {
 public:
  TextReport(const Setting& setting, std::ostream& out)
      : setting_(setting), question_(setting.question), arguments_(question_.arguments), out_(out) {
    print_graph(out, setting.graph);
    field("Device", setting.solver.device_name +
                        (setting.solver.backend == Backend::cpu ? ", on the CPU" : ""));
    if (arguments_.solver.backend == Backend::automatic && setting.solver.backend == Backend::cpu &&
        setting.solver.fallback_reason.empty()) {
      field("", "as a job this small is done before a GPU has started");
    }
    if (setting.processes > 1) {
      field("", "and " + grouped(setting.processes - 1) + " more through MPI");
    }
    if (const std::optional<Sharing>& partition = setting.partition) {
      field("Shares", grouped(setting.processes) + ", and " +
                          fixed(100 * ratio(partition->crossing_arcs, setting.arc_count), 2) +
                          "% of the arcs lead from one to another");
    }
    print_id_base();
    if (arguments_.solver.reverse) {
      field("Reversed", "distances lead to the source, not from it");
    }
    if (arguments_.cutoff) {
      field("Cutoff", *arguments_.cutoff);
    }
    if (const std::size_t count = question_.no_through.size(); count > 0) {
      field("Avoiding", "no path passes the " + grouped(count) + " vertices of --no-through");
    }
    if (arguments_.turns_file) {
      field("Turns", grouped(question_.network->turns.size()) + " from " + *arguments_.turns_file);
    }
    if (!question_.query.places.empty()) {
      print_places(question_.query.places);
    }
  }

  void add(const Finding& finding) override {
    total_ += finding.statistics;
    ++findings_;
    const Circumstances& run = finding.circumstances;
    exchanges_ += run.exchanges;
    exchanged_bytes_ += run.exchanged_bytes;
    peak_device_bytes_ = std::max(peak_device_bytes_, run.peak_device_bytes);
    hierarchy_ = run.hierarchy;
    const Query& query = question_.query;
    const bool is_one_search = query.pairing == Pairing::nearest || query.sources.size() == 1;
    // Lists come last, being of any width.
    std::vector<Column> columns;
    std::ranges::remove_copy_if(finding.table.columns, std::back_inserter(columns),
                                &Column::is_list);
    std::ranges::copy_if(finding.table.columns, std::back_inserter(columns), &Column::is_list);
    if (question_.wants_loads()) {
      print_demand(finding);
    } else if (is_one_search && query.targets.empty()) {
      print_tree(finding);
    } else if (is_one_search && arguments_.target) {
      print_route(finding, columns);
    } else if (query.targets.empty()) {
      columns.resize(1);
      columns.insert(columns.end(), finding.table.totals.begin(), finding.table.totals.end());
      print_rows(columns, 1);
    } else {
      std::erase_if(columns, [&](const Column& column) {
        return column.is_list() && column.meaning == Meaning::vertex && !arguments_.query.paths;
      });
      print_rows(columns, finding.table.row_count);
    }
  }

  void finish(double write_ms) override {
    if (!is_shown(rows_)) {
      out_ << "  and " << grouped(rows_ - rows_beside_output) << " more\n";
    }
    out_ << (rows_ > 0 ? "\n" : "");
    if (const std::optional<Sharing>& partition = setting_.partition) {
      field("Exchanges", grouped(exchanges_) + ", with " + grouped(exchanged_bytes_) +
                             " bytes in all" +
                             (partition->device_buffers ? ", from device buffers" : ""));
    }
    if (arguments_.verify && setting_.partition) {
      field("Verified", "the optimality conditions hold across the ranks");
    } else if (arguments_.verify && question_.has_turns_or_places()) {
      field("Verified", std::string("the distances are ") +
                            (hierarchy_.rounds_reals ? "within rounding of" : "equal to") +
                            " the CPU backend's, with the same turns and places");
      if (const std::vector parts = question_.unchecked(); !parts.empty()) {
        field("Unchecked", abridged<std::string>(parts, ", ", std::identity()));
      }
    } else if (arguments_.verify) {
      field("Verified", std::string(hierarchy_.rounds_reals ? "within rounding of" : "equal to") +
                            " Boost.Graph's Dijkstra, and the optimality conditions hold");
      if (question_.wants_loads()) {
        field("", "flow is conserved at each vertex, and costs what shortest paths do");
      }
    }
    if (arguments_.stats) {
      print_statistics();
    }
    print_times(write_ms);
    if (arguments_.output && !is_standard_output(*arguments_.output)) {
      field("Wrote", *arguments_.output);
    } else if (!arguments_.output && question_.wants_loads()) {
      out_ << "\nFor the loads themselves, add -o loads.csv\n";
    } else if (!arguments_.output && !arguments_.total_file && question_.query.targets.empty()) {
      out_ << "\nFor the distances themselves, add -o distances.csv\n";
    }
  }

 private:
  void field(std::string_view caption, std::string_view value) {
    print_field(out_, caption, value);
  }

  [[nodiscard]] std::string id(Vertex vertex) const {
    return vertex == no_vertex ? "none" : question_.ids.id_of(vertex);
  }

  void print_places(std::span<const Landing> landings) {
    const auto farthest = std::ranges::max_element(landings, {}, &Landing::metres);
    double sum = 0;
    for (const Landing& landing : landings) {
      sum += landing.metres;
    }
    field("Places", grouped(landings.size()) + ", on average " +
                        fixed(sum / static_cast<double>(landings.size()), 1) +
                        " m from their streets; the farthest is " +
                        question_.network->place_ids[farthest - landings.begin()] + ", at " +
                        fixed(farthest->metres, 1) + " m");
    field("", arguments_.snapped_file ? *arguments_.snapped_file + " has where each landed"
                                      : "--snapped FILE.csv writes where each landed");
  }

  void print_id_base() {
    const bool file_counts_from_one =
        setting_.graph.format.value_or(Format::galois) != Format::galois;
    if (question_.ids.labels() != nullptr) {
      field("Ids", "the file's labels");
    } else if (question_.ids.base() == 0 && file_counts_from_one) {
      field("Ids", "from 0, so 0 is the file's vertex 1; --one-based counts as the file does");
    } else {
      field("Ids", "from " + id(0));
    }
  }

  [[nodiscard]] std::string heading_of(const Column& column) const {
    if (column.width != 0) {
      return question_.query.sum_names.at(column.first);
    }
    return column.array == "max_distance" ? "farthest" : column.heading;
  }

  [[nodiscard]] std::string text_of(const Column& column, std::size_t row) const {
    if (column.meaning == Meaning::vertex) {
      return column.is_list()
                 ? abridged(list_at<Vertex>(column, row), arguments_.solver.reverse ? " < " : " > ",
                            [&](Vertex vertex) { return id(vertex); })
                 : id(vertex_at(column, row));
    }
    if (column.is_list()) {
      return abridged(list_at<ArcIndex>(column, row), ", ",
                      [](ArcIndex arc) { return std::to_string(arc); });
    }
    const std::optional value = value_at(column, row);
    if (value && column.array == "reached") {
      return grouped(std::get<std::uint64_t>(*value));
    }
    return value ? exact(*value) : "inf";
  }

  /// The first row's value. Columns that lie side by side share a caption.
  void print_column(const Column& column, const std::string& remark = "") {
    const bool is_alone = column.width == 0;
    std::string caption = is_alone ? heading_of(column) : std::string(column.array);
    caption.front() = static_cast<char>(std::toupper(caption.front()));
    field(is_alone || column.first == 0 ? caption : "",
          (is_alone ? "" : heading_of(column) + " = ") + text_of(column, 0) + remark);
  }

  void print_sources(const Finding& finding) {
    if (question_.query.pairing == Pairing::nearest) {
      field("Sources", "the nearest of " + grouped(finding.sources.size()));
    } else {
      field("Source", id(finding.sources.front()));
    }
  }

  void print_tree(const Finding& finding) {
    print_sources(finding);
    const std::string of_all = " of " + grouped(question_.ids.vertex_count()) + " vertices";
    for (const Column& total : finding.table.totals) {
      print_column(total, total.array == "reached" ? of_all : "");
    }
  }

  void print_route(const Finding& finding, std::span<const Column> columns) {
    print_sources(finding);
    for (const Column& column : columns.subspan(1)) {
      if (column.meaning == Meaning::distance && !value_at(column, 0)) {
        print_column(column, " (unreached)");
        return;
      }
      print_column(column);
    }
    if (const std::uint64_t length = columns.back().offsets.back();
        length > 3 * items_at_each_end) {
      field("", grouped(length) + " vertices; --json lists them all");
    }
  }

  void print_demand(const Finding& finding) {
    const DemandTotals totals = total_demand(question_.query.demand, finding.table);
    field("Demand", exact(totals.all) + " in " + grouped(finding.table.row_count) + " pairs");
    field("Unserved", finding.unserved.empty()
                          ? "none"
                          : exact(totals.unserved) + " in " + grouped(finding.unserved.size()) +
                                " pairs with no path");
    field("Cost", exact(totals.cost) + ", the sum of demand x distance");
  }

  [[nodiscard]] bool is_shown(std::uint64_t row_number) const {
    return !arguments_.output || row_number <= rows_beside_output;
  }

  void print_rows(std::span<const Column> columns, std::size_t count) {
    const auto print = [&](const auto& entry_of) {
      for (const Column& column : columns) {
        out_ << ' ' << std::right << std::setw(15) << entry_of(column);
      }
      out_ << '\n';
    };
    if (rows_ == 0) {
      out_ << '\n';
      print([&](const Column& column) { return heading_of(column); });
    }
    for (std::size_t row = 0; row < count && is_shown(rows_ + row + 1); ++row) {
      print([&](const Column& column) {
        return (column.is_list() ? "  " : "") + text_of(column, row);
      });
    }
    rows_ += count;
  }

  void print_statistics() {
    if (setting_.solver.backend == Backend::cpu) {
      field("Stats", "the CPU backend keeps none");
      return;
    }
    if (arguments_.raster.is_given) {
      field("Visits", grouped(total_.rounds) + " to tiles");
    } else {
      print_graph_statistics();
    }
    field("Memory", fixed(ratio(peak_device_bytes_, 1'000'000), 1) + " MB on the device at most" +
                        (setting_.partition ? ", for any one rank" : ""));
  }

  void print_graph_statistics() {
    field("Rounds", grouped(total_.rounds) + ", with " + grouped(total_.push_sweeps) +
                        " push and " + grouped(total_.pull_sweeps) + " pull sweeps");
    field("Relaxed", grouped(total_.relaxations) + " arcs, " +
                         fixed(ratio(total_.relaxations, findings_ * setting_.arc_count), 2) +
                         " per arc of the graph");
    field("Heap", grouped(total_.heap_levels) + " levels, " + grouped(total_.entries_sunk) +
                      " entries sunk, " + grouped(total_.merges) + " merges, " +
                      grouped(total_.heap_rebuilds) + " rebuilds");
    field("Extracted", grouped(total_.extracted) + " entries, " +
                           fixed(100 * ratio(total_.extracted_from_levels, total_.extracted), 0) +
                           "% from sorted levels");
    field("Hierarchy", hierarchy_.in_use
                           ? grouped(hierarchy_.levels) + " levels, and a core of " +
                                 grouped(hierarchy_.core_vertices) + " vertices and " +
                                 grouped(hierarchy_.core_arcs) + " arcs"
                           : "none");
  }

  void print_times(double write_ms) {
    const bool on_gpu = setting_.solver.backend == Backend::gpu;
    std::string times = "read " + duration(setting_.graph.read_ms);
    const auto add_time = [&](bool applies, const char* step, double milliseconds) {
      if (applies) {
        times += std::string(", ") + step + ' ' + duration(milliseconds);
      }
    };
    add_time(!question_.query.places.empty(), "snap",
             question_.network ? question_.network->snap_ms : 0);
    add_time(on_gpu, "upload", setting_.solver.upload_ms);
    add_time(true, "prepare", setting_.solver.prepare_ms);
    add_time(hierarchy_.build_ms > 0, "hierarchy", hierarchy_.build_ms);
    add_time(true, "solve", total_.solve_ms);
    add_time(on_gpu, "copy back", total_.copy_ms);
    add_time(arguments_.output.has_value(), "write", write_ms);
    field("Time", times);
    if (const std::optional repeat = arguments_.repeat) {
      field("", "each solve is the median of " + grouped(*repeat));
    }
  }

  Setting setting_;
  const Question& question_;
  const SolveArguments& arguments_;
  std::ostream& out_;
  Statistics total_;
  HierarchyInfo hierarchy_;
  std::uint64_t findings_ = 0;
  std::uint64_t rows_ = 0;
  std::uint64_t exchanges_ = 0;
  std::uint64_t exchanged_bytes_ = 0;
  std::size_t peak_device_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Report> make_text_report(const Setting& setting, std::ostream& out) {
  return std::make_unique<TextReport>(setting, out);
}

}  // namespace gpusssp::cli
