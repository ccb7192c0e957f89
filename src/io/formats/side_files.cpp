#include "io/formats/side_files.hpp"

#include <algorithm>
#include <array>
#include <system_error>
#include <utility>

#include "graph/text_list.hpp"
#include "io/bytes/input_file.hpp"
#include "io/formats/formats.hpp"
#include "io/text/lines.hpp"

namespace gpusssp::detail::io {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// The bytes of each line are a label, in whatever encoding the graph's own file had.
Labels read_labels(const fs::path& path) {
  return read_file(path, [](Input& input) {
    constexpr std::size_t step = std::size_t{1} << 24;
    input.skip(input.peek(byte_order_mark.size()) == byte_order_mark ? byte_order_mark.size() : 0);
    std::string text;
    for (std::string_view part = input.peek(step); !part.empty(); part = input.peek(step)) {
      text += part;
      input.skip(step);
    }
    TextList labels;
    bool all_integers = true;
    for (Lines lines(text); const std::optional line = lines.next();) {
      labels.push_back(*line);
      all_integers = all_integers && is_plain_integer(*line);
    }
    for (std::size_t index = 1; index < labels.size(); ++index) {
      if (!LabelOrder{all_integers}(labels[index - 1], labels[index])) {
        throw LineError(index + 1,
                        message("labels must be distinct and in order, as convert writes them"));
      }
    }
    return Labels(std::move(labels), all_integers);
  });
}

GraphFacts facts_of(Manifest manifest, const fs::path& path) {
  const auto damaged = [&](const std::string& fact) {
    return InputError(concat(path.string(), ": this manifest has no valid ", fact));
  };
  const auto choose = [&](const std::string& fact, const auto& choices) {
    for (const auto choice : choices) {
      if (name_of(choice) == manifest.facts[fact]) {
        return choice;
      }
    }
    throw damaged(fact);
  };
  const std::optional zones = parse<Vertex>(manifest.facts["zones"]);
  if (!zones) {
    throw damaged("zones");
  }
  using enum WeightType;
  return {choose("format", std::array{Format::galois, Format::dimacs, Format::mtx, Format::edges}),
          choose("weight_type", std::array{u32, u64, f32, f64}), *zones,
          manifest.facts["header"] == "true", manifest.facts["gmns"] == "true"};
}

Fingerprint fingerprint_of(const fs::path& path, const std::stop_token& stop,
                           bool ends_only = false) {
  return with_input_file(path, stop, [&](InputFile& file) {
    return ends_only ? Fingerprint::of_ends(std::move(file.input))
                     : Fingerprint::of(std::move(file.input), stop);
  });
}

/// A name that a graph's side files may start with.
struct Stem {
  fs::path path;
  /// The compressor's extension that the graph has gained since, and they perhaps too.
  std::string packed{};

  [[nodiscard]] std::optional<fs::path> find(const char* suffix) const {
    std::error_code absent;
    for (const std::string& extension : {std::string(), packed}) {
      if (fs::path name = path.string() + suffix + extension; fs::exists(name, absent)) {
        return name;
      }
    }
    return std::nullopt;
  }
};

/// The one that has a manifest. A link, like a redirected standard input, leads to another folder.
std::optional<Stem> graph_stem(const fs::path& graph) {
  std::error_code absent;
  const fs::path named = graph == "-" ? "/dev/stdin" : graph;
  if (!fs::is_regular_file(named, absent)) {
    return std::nullopt;
  }
  for (const fs::path& file : {named, fs::canonical(named, absent)}) {
    const std::string extension = file.extension().string();
    const bool is_packed = lower_case(extension) != format_extension(file);
    for (const Stem& stem :
         {Stem{file},
          is_packed ? Stem{fs::path(file).replace_extension(), extension} : Stem{file}}) {
      if (!file.empty() && stem.find(Manifest::suffix)) {
        return stem;
      }
    }
  }
  return std::nullopt;
}

void follow_manifest(SideFiles& side, const fs::path& graph, const Stem& stem,
                     const ReadOptions& options, SideFiles::Reading reading) {
  const fs::path path = stem.find(Manifest::suffix).value_or("");
  const Manifest manifest = Manifest::read(path);
  if (manifest.facts.empty()) {
    return;  // It is that of results.
  }
  const GraphFacts facts = facts_of(manifest, path);
  const bool takes_labels = manifest.side_files.contains(labels_suffix) && !options.labels;
  const bool is_needed = takes_labels || facts.zone_count > 0;
  const bool ends_only = reading == SideFiles::Reading::share && !is_needed;

  // Standard input is opened anew, so that it stays unread.
  if (fingerprint_of(graph == "-" ? "/dev/stdin" : graph, options.stop, ends_only) !=
      (ends_only ? manifest.file_ends : manifest.file)) {
    std::error_code absent;
    const bool is_of_unpacked_namesake = !stem.packed.empty() && fs::exists(stem.path, absent);
    if (is_needed && !is_of_unpacked_namesake) {
      throw InputError(message(
          graph.string(), " has changed since ", path.string(), " was written, so the ",
          facts.zone_count > 0 ? "zones" : "labels",
          " that it had may not fit; convert it again, or remove that file to read it without them",
          facts.zone_count > 0 ? Message() : message(", or name them with ", Option::labels)));
    }
    return;
  }
  side.facts = facts;
  if (takes_labels) {
    const std::optional labels = stem.find(labels_suffix);
    if (!labels || fingerprint_of(*labels, options.stop) != manifest.side_files.at(labels_suffix)) {
      throw InputError(message(graph.string(), ": its labels, ", stem.path.string(), labels_suffix,
                               labels ? ", have changed" : ", are missing",
                               "; convert it again, or name them with ", Option::labels));
    }
    side.labels = read_labels(*labels);
  }
}

}  // namespace

void write_labels(OutputFile& file, const Labels& labels) {
  file.write_rows(labels.size(), [&](std::string& text, std::size_t begin, std::size_t end) {
    for (std::size_t vertex = begin; vertex < end; ++vertex) {
      const std::string label = labels[static_cast<Vertex>(vertex)];
      if (label.find_first_of("\r\n") != std::string::npos ||
          (vertex == 0 && label.starts_with(byte_order_mark))) {
        throw InputError(concat("a file with a label on each line cannot hold ", quote(label)));
      }
      append(text, label, '\n');
    }
  });
}

void GraphFacts::record_in(FileSet& files) const {
  files.record("format", concat(name_of(format)));
  files.record("weight_type", concat(name_of(weight_type)));
  files.record("zones", concat(zone_count));
  if (format == Format::edges) {
    files.record("header", has_header ? "true" : "false");
  }
  if (is_gmns) {
    files.record("gmns", "true");
  }
}

SideFiles SideFiles::of(const fs::path& graph, const ReadOptions& options, Reading reading) {
  SideFiles side;
  if (const std::optional stem = graph_stem(graph)) {
    follow_manifest(side, graph, *stem, options, reading);
  }
  if (options.labels) {
    side.labels = read_labels(*options.labels);
  } else if (const std::optional loose = Stem{graph}.find(labels_suffix); loose && !side.labels) {
    side.notices.push_back(message("no manifest ties ", loose->string(),
                                   " to this graph, so it is used only with ",
                                   Remedy{Option::labels, loose->string()})
                               .text(options.wording));
  }
  return side;
}

}  // namespace gpusssp::detail::io
