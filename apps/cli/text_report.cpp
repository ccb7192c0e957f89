#include <algorithm>
#include <iomanip>
#include <string>
#include <vector>

#include "report.hpp"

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
    for (const T item : part) {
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
  TextReport(const Setting& setting, std::ostream& out) : setting_(setting), out_(out) {
    print_graph(out, setting.graph);
    field("Device", setting.solver.device_name +
                        (setting.solver.backend == Backend::cpu ? ", on the CPU" : ""));
    if (setting.processes > 1) {
      field("", "and " + grouped(setting.processes - 1) + " more through MPI");
    }
    if (const std::optional<Sharing>& partition = setting.partition) {
      field("Shares", grouped(setting.processes) + ", and " +
                          fixed(100 * ratio(partition->crossing_arcs, setting.arc_count), 2) +
                          "% of the arcs lead from one to another");
    }
    print_id_base();
    if (setting.arguments.reverse) {
      field("Reversed", "distances lead to the source, not from it");
    }
    if (setting.arguments.cutoff) {
      field("Cutoff", *setting.arguments.cutoff);
    }
    if (const std::size_t count = setting.question.no_through.size(); count > 0) {
      field("Avoiding", "no path passes the " + grouped(count) + " vertices of --no-through");
    }
  }

  void add(const Finding& finding) override {
    total_ += finding.statistics;
    ++findings_;
    exchanges_ += finding.exchanges;
    exchanged_bytes_ += finding.exchanged_bytes;
    peak_device_bytes_ = finding.peak_device_bytes;
    hierarchy_ = finding.hierarchy;
    const Question& question = setting_.question;
    const bool is_one_search = question.is_nearest() || question.query.sources.size() == 1;
    if (question.kind == Question::Kind::loads) {
      print_demand(finding);
    } else if (question.kind == Question::Kind::trees && is_one_search) {
      print_tree(finding);
    } else if (question.kind == Question::Kind::routes && is_one_search) {
      print_route(finding);
    } else if (question.kind == Question::Kind::trees) {
      print_tree_row(finding);
    } else {
      print_pairs(finding);
    }
  }

  void finish(double write_ms) override {
    const SolveArguments& arguments = setting_.arguments;
    if (!is_shown(rows_)) {
      out_ << "  and " << grouped(rows_ - rows_beside_output) << " more\n";
    }
    out_ << (rows_ > 0 ? "\n" : "");
    if (const std::optional<Sharing>& partition = setting_.partition) {
      field("Exchanges", grouped(exchanges_) + ", with " + grouped(exchanged_bytes_) +
                             " bytes in all" +
                             (partition->device_buffers ? ", from device buffers" : ""));
    }
    if (arguments.verify && setting_.partition) {
      field("Verified", "the optimality conditions hold across the ranks");
    } else if (arguments.verify) {
      field("Verified", std::string(hierarchy_.rounds_reals ? "within rounding of" : "equal to") +
                            " Boost.Graph's Dijkstra, and the optimality conditions hold");
      if (arguments.demand_file) {
        field("", "flow is conserved at each vertex, and costs what shortest paths do");
      }
    }
    if (arguments.stats) {
      print_statistics();
    }
    print_times(write_ms);
    if (arguments.output && !is_standard_output(*arguments.output)) {
      field("Wrote", *arguments.output);
    } else if (!arguments.output && setting_.question.kind == Question::Kind::loads) {
      out_ << "\nFor the loads themselves, add -o loads.csv\n";
    } else if (!arguments.output && !arguments.total_file &&
               setting_.question.kind == Question::Kind::trees) {
      out_ << "\nFor the distances themselves, add -o distances.csv\n";
    }
  }

 private:
  using Cells = std::vector<std::string>;

  void field(std::string_view label, std::string_view value) { print_field(out_, label, value); }

  [[nodiscard]] std::string id(Vertex vertex) const {
    return vertex == no_vertex ? "none" : setting_.ids.id_of(vertex);
  }

  void print_id_base() {
    const bool file_counts_from_one = setting_.graph.format != Format::galois;
    if (setting_.ids.labels() != nullptr) {
      field("Ids", "the file's labels");
    } else if (setting_.ids.base() == 0 && file_counts_from_one) {
      field("Ids", "from 0, so 0 is the file's vertex 1; --one-based counts as the file does");
    } else {
      field("Ids", "from " + id(0));
    }
  }

  void print_sources(const Finding& finding) {
    if (setting_.question.is_nearest()) {
      field("Sources", "the nearest of " + grouped(finding.sources.size()));
    } else {
      field("Source", id(finding.sources.front()));
    }
  }

  void print_tree(const Finding& finding) {
    print_sources(finding);
    field("Reached",
          grouped(finding.reached) + " of " + grouped(setting_.ids.vertex_count()) + " vertices");
    field("Farthest", exact(finding.max_distance));
    field("Checksum", exact(finding.checksum));
    if (setting_.arguments.total_file) {
      field("Total", exact(finding.total));
    }
  }

  void print_tree_row(const Finding& finding) {
    Cells header{"source", "reached", "farthest", "checksum"};
    Cells cells{id(finding.sources.front()), grouped(finding.reached), exact(finding.max_distance),
                exact(finding.checksum)};
    if (setting_.arguments.total_file) {
      header.emplace_back("total");
      cells.push_back(exact(finding.total));
    }
    table_row(header, cells);
  }

  void print_demand(const Finding& finding) {
    const DemandTotals totals = total_demand(setting_.question.query.demand, finding);
    field("Demand", exact(totals.all) + " in " + grouped(finding.pair_count) + " pairs");
    field("Unserved", finding.unserved.empty()
                          ? "none"
                          : exact(totals.unserved) + " in " + grouped(finding.unserved.size()) +
                                " pairs with no path");
    field("Cost", exact(totals.cost) + ", the sum of demand x distance");
  }

  void print_route(const Finding& finding) {
    print_sources(finding);
    field("Target", id(finding.pair(0).target));
    const std::optional<Number> distance = finding.distance(0);
    field("Distance", distance ? exact(*distance) : "inf (unreached)");
    if (!distance) {
      return;
    }
    const std::vector<std::string>& names = setting_.question.sum_names;
    for (std::size_t column = 0; column < names.size(); ++column) {
      field(column == 0 ? "Sums" : "", names[column] + " = " + exact(finding.sums[column]));
    }
    const std::span path = finding.paths->vertices_of(0);
    field("Path", path_text(path));
    if (setting_.arguments.arcs) {
      field("Arcs", arcs_text(finding.paths->arcs_of(0)));
    }
    if (path.size() > 3 * items_at_each_end) {
      field("", grouped(path.size()) + " vertices; --json lists them all");
    }
  }

  [[nodiscard]] std::string path_text(std::span<const Vertex> path) const {
    return abridged(path, setting_.arguments.reverse ? " < " : " > ",
                    [&](Vertex vertex) { return id(vertex); });
  }

  [[nodiscard]] std::string arcs_text(std::span<const ArcIndex> arcs) const {
    return abridged(arcs, ", ", [](ArcIndex arc) { return std::to_string(arc); });
  }

  void print_pairs(const Finding& finding) {
    const std::vector<std::string>& names = setting_.question.sum_names;
    std::size_t index = 0;
    for (; index < finding.pair_count && is_shown(rows_ + 1); ++index) {
      const std::optional<Number> distance = finding.distance(index);
      Cells header{"source", "target", "distance"};
      Cells cells{id(finding.pair(index).source), id(finding.pair(index).target),
                  distance ? exact(*distance) : "inf"};
      for (std::size_t column = 0; column < names.size(); ++column) {
        header.push_back(names[column]);
        cells.push_back(exact(finding.sums[(index * names.size()) + column]));
      }
      if (setting_.arguments.paths) {
        header.emplace_back("path");
        cells.push_back("  " + path_text(finding.paths->vertices_of(index)));
      }
      if (setting_.arguments.arcs) {
        header.emplace_back("arcs");
        cells.push_back("  " + arcs_text(finding.paths->arcs_of(index)));
      }
      table_row(header, cells);
    }
    rows_ += finding.pair_count - index;
  }

  [[nodiscard]] bool is_shown(std::uint64_t row_number) const {
    return !setting_.arguments.output || row_number <= rows_beside_output;
  }

  void table_row(const Cells& header, const Cells& cells) {
    const auto print = [&](const Cells& row) {
      for (const std::string& cell : row) {
        out_ << ' ' << std::right << std::setw(15) << cell;
      }
      out_ << '\n';
    };
    if (++rows_ == 1) {
      out_ << '\n';
      print(header);
    }
    if (is_shown(rows_)) {
      print(cells);
    }
  }

  void print_statistics() {
    if (setting_.solver.backend == Backend::cpu) {
      field("Stats", "the CPU backend keeps none");
      return;
    }
    field("Rounds", grouped(total_.rounds) + ", with " + grouped(total_.push_sweeps) +
                        " push and " + grouped(total_.pull_sweeps) + " pull sweeps");
    field("Relaxed", grouped(total_.relaxations) + " arcs, " +
                         fixed(ratio(total_.relaxations, findings_ * setting_.arc_count), 2) +
                         " per arc of the graph");
    field("Heap", grouped(total_.heap_levels) + " levels, " + grouped(total_.entries_merged) +
                      " entries merged, " + grouped(total_.heap_rebuilds) + " rebuilds");
    field("Extracted", grouped(total_.extracted) + " entries, " +
                           fixed(100 * ratio(total_.extracted_from_levels, total_.extracted), 0) +
                           "% from merged levels");
    field("Hierarchy", hierarchy_.in_use
                           ? grouped(hierarchy_.levels) + " levels, and a core of " +
                                 grouped(hierarchy_.core_vertices) + " vertices and " +
                                 grouped(hierarchy_.core_arcs) + " arcs"
                           : "none");
    field("Memory", fixed(ratio(peak_device_bytes_, 1'000'000), 1) + " MB on the device at most" +
                        (setting_.partition ? ", for any one rank" : ""));
  }

  void print_times(double write_ms) {
    const bool on_gpu = setting_.solver.backend == Backend::gpu;
    std::string times = "read " + duration(setting_.graph.read_ms);
    const auto add_time = [&](bool applies, const char* step, double milliseconds) {
      if (applies) {
        times += std::string(", ") + step + ' ' + duration(milliseconds);
      }
    };
    add_time(on_gpu, "upload", setting_.solver.upload_ms);
    add_time(true, "prepare", setting_.solver.prepare_ms);
    add_time(hierarchy_.build_ms > 0, "hierarchy", hierarchy_.build_ms);
    add_time(true, "solve", total_.solve_ms);
    add_time(on_gpu, "copy back", total_.copy_ms);
    add_time(setting_.arguments.output.has_value(), "write", write_ms);
    field("Time", times);
    if (const std::optional repeat = setting_.arguments.repeat) {
      field("", "each solve is the median of " + grouped(*repeat));
    }
  }

  Setting setting_;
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
