// Output that is too long for one piece, and so is formatted and written on other threads.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <numeric>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <gpusssp/error.hpp>
#include <gpusssp/results.hpp>

#include "io/bytes/output_file.hpp"
#include "io/bytes/write_queue.hpp"
#include "support/arcs.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using detail::append;
using detail::io::OutputFile;
using detail::io::WriteQueue;
using W = std::uint32_t;

constexpr Vertex vertex_count = 40'000;

/// Too long for Catch2 to print.
bool holds(const std::filesystem::path& path, const std::string& expected) {
  return contents_of(path) == expected;
}

Answer<W> tree_from(Vertex source) {
  Answer<W> tree;
  tree.row_count = vertex_count;
  tree.sources = {source};
  tree.distances.resize(vertex_count);
  std::iota(tree.distances.begin(), tree.distances.end(), source);
  return tree;
}

}  // namespace

TEST_CASE("pieces are written in order, and few wait at a time", "[io]") {
  constexpr std::size_t pieces = 1000;
  std::string written;
  std::string expected;
  std::atomic<std::size_t> done = 0;
  std::size_t most_ahead = 0;
  WriteQueue queue([&](std::string_view bytes) {
    std::this_thread::yield();
    written += bytes;
    ++done;
  });
  for (std::size_t piece = 0; piece < pieces; ++piece) {
    std::string bytes = std::to_string(piece) + ' ';
    expected += bytes;
    if (piece % 3 == 0) {
      queue.push(bytes);
    } else {
      queue.push([bytes](std::string& text) { text += bytes; });
    }
    most_ahead = std::max(most_ahead, piece + 1 - done);
  }
  queue.finish();
  CHECK(written == expected);
  CHECK(most_ahead <= 64);
}

TEST_CASE("the first row that fails ends a file", "[io]") {
  const ScratchFolder folder;
  {
    OutputFile file(folder / "out.txt");
    const auto format = [](std::string& text, std::size_t begin, std::size_t /*end*/) {
      if (begin > 0) {
        throw InputError(begin < 60'000 ? "early" : "late");
      }
      text += "fine";
    };
    CHECK_THROWS_WITH(file.write_rows(10'000'000, format), "early");
    CHECK_THROWS_WITH(file.commit(), "early");
  }
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a full disk or a stop request ends a long output well before its end", "[io]") {
  const ScratchFolder folder;
  const std::string name = GENERATE("out.csv", "out.npy");
  const Graph<W> graph = make_graph<W>(vertex_count, {});
  const Answer<W> tree = tree_from(0);
  const std::vector<Vertex> sources(1000);
  const auto write_many = [&](const std::stop_token& stop) {
    ResultWriter writer(folder / name, graph, {.stop = stop});
    for (std::size_t added = 0; added < sources.size(); ++added) {
      writer.add(table_of({sources}, tree, vertex_count));
    }
  };
  const std::stop_source stop;
  stop.request_stop();
  CHECK_THROWS_AS(write_many(stop.get_token()), Interrupted);
  CHECK(std::filesystem::is_empty(folder.path()));
  std::filesystem::create_symlink("/dev/full", folder / name);
  CHECK_THROWS_WITH(write_many({}), ContainsSubstring("No space left"));
}

TEST_CASE("long outputs have every row in its place", "[io]") {
  const ScratchFolder folder;
  constexpr Vertex trees = 7;
  const Graph<W> graph = make_graph<W>(vertex_count, {});
  const std::vector<Vertex> sources(trees);
  ResultWriter csv(folder / "out.csv", graph);
  ResultWriter npy(folder / "out.npy", graph, {.npy_uint64 = true});
  std::string text = "source,vertex,distance\n";
  std::string values;
  for (Vertex source = 0; source < trees; ++source) {
    Answer<W> tree = tree_from(source);
    for (Vertex vertex = 0; vertex < vertex_count; ++vertex) {
      if (source % 2 == 1 && vertex % (source + 1) != 1) {
        tree.distances[vertex] = unreached<W>;
      } else {
        append(text, source, ',', vertex, ',', source + vertex, '\n');
      }
    }
    values.append(reinterpret_cast<const char*>(tree.distances.data()),
                  std::size_t{8} * vertex_count);
    Table table = table_of({sources}, tree, vertex_count);
    npy.add(table);
    table.reached_only = true;
    csv.add(table);
  }
  csv.commit();
  npy.commit();
  CHECK(holds(folder / "out.csv", text));
  CHECK(holds(folder / "out.npy", contents_of(folder / "out.npy").substr(0, 128) + values));
}

TEST_CASE("many small answers keep their paths and sums, and GeoJSON its commas", "[io]") {
  const ScratchFolder folder;
  constexpr std::size_t answers = 9000;
  const Graph<W> graph = make_graph<W>(4, {});
  const std::array<Place, 4> places{{{0, 0}, {1, 0}, {2, 0}, {3, 0}}};
  ResultWriter csv(folder / "out.csv", graph);
  ResultWriter map(folder / "out.geojson", graph, {.places = places});
  const std::array<Vertex, 2> targets{2, 3};
  const Query query{.targets = targets, .paths = true, .sum_names = {"toll"}};
  std::string text = "source,target,distance,path,toll\n";
  std::string json = R"({"type":"FeatureCollection","features":[)";
  for (std::size_t index = 0; index < answers; ++index) {
    const auto via = static_cast<Vertex>(1 + (index % 2));
    Answer<W> answer;
    answer.row_count = 2;
    answer.sources = {0};
    answer.distances = {unreached<W>, index};
    answer.sums = {0, static_cast<double>(via)};
    answer.paths = {{0, 0, 3}, {0, via, 3}, {}};
    Table table = table_of(query, answer, 4);
    table.reached_only = true;
    csv.add(table);
    map.add(table);
    append(text, "0,3,", index, ",\"[0,", via, ",3]\",", via, '\n');
    append(json, index == 0 ? "\n" : ",\n",
           R"({"type":"Feature","geometry":{"type":"LineString","coordinates":[[0,0],[)", via,
           R"(,0],[3,0]]},"properties":{"source":0,"target":3,"distance":)", index,
           R"(,"path":[0,)", via, R"(,3],"toll":)", via, "}}");
  }
  csv.commit();
  map.commit();
  CHECK(holds(folder / "out.csv", text));
  CHECK(holds(folder / "out.geojson", json + "\n]}\n"));
}

}  // namespace gpusssp::test
