// These run on every rank of whatever job starts them, alone or under a launcher. Each rank makes
// the same whole graph, and holds its own part of an answer to Dijkstra's. No check ends a case
// early, which would leave the other ranks waiting.

#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <memory>
#include <random>
#include <stop_token>
#include <vector>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>

#include <gpusssp/generate.hpp>
#include <gpusssp/partition.hpp>

#include "search/partition/communicator.hpp"
#include "search/partition/cuda_aware.hpp"
#include "search/partition/horizon.hpp"
#include "search/partition/mail.hpp"
#include "support/arcs.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

namespace gpusssp::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

int rank = 0;
int ranks = 1;

struct MpiSession : Catch::EventListenerBase {
  using EventListenerBase::EventListenerBase;

  void testRunStarting(const Catch::TestRunInfo& /*run*/) override {
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  }
  void testRunEnded(const Catch::TestRunStats& /*run*/) override { MPI_Finalize(); }
};
CATCH_REGISTER_LISTENER(MpiSession)

template <Weight W>
GraphShare<W> share_of(const Graph<W>& graph, Vertex first, Vertex end) {
  const std::span all = graph.offsets();
  std::vector<ArcIndex> offsets;
  for (Vertex vertex = first; vertex <= end; ++vertex) {
    offsets.push_back(all[vertex] - all[first]);
  }
  return GraphShare<W>::from_rows(graph.vertex_count(), first, offsets,
                                  graph.heads().subspan(all[first], offsets.back()),
                                  graph.weights().subspan(all[first], offsets.back()));
}

template <Weight W>
PartitionedSolver<W> evenly_shared(const Graph<W>& graph, const SolverOptions& options) {
  const U64 vertices = graph.vertex_count();
  return {MPI_COMM_WORLD,
          share_of(graph, static_cast<Vertex>(vertices * rank / ranks),
                   static_cast<Vertex>(vertices * (rank + 1) / ranks)),
          options};
}

template <Weight W>
void check_queries(const Graph<W>& graph, PartitionedSolver<W>& solver,
                   const std::vector<Vertex>& sources, Vertex target, SolveOptions<W> options) {
  options.predecessors = true;
  Solver<W> dijkstra(graph, {.backend = Backend::cpu});
  const Tree<W> expected = dijkstra.solve_nearest(sources, options);
  const TreeShare<W> share = solver.solve_nearest(sources, options);
  CHECK(std::ranges::equal(
      share.distances,
      std::span(expected.distances).subspan(share.first_vertex, share.distances.size())));
  CHECK(!solver.check_tree(share, options));

  Answer<W> whole;
  whole.sources = sources;
  whole.summary = share.summary;
  solver.gather(share, [&](const Answer<W>& piece) {
    CHECK(piece.first_vertex == whole.row_count);
    whole.append(piece);
  });
  CHECK(whole.predecessors.size() == (rank == 0 ? graph.vertex_count() : 0));
  CHECK((rank != 0 || !check_optimality(graph, whole, options.cutoff)));

  const Route<W> route = solver.route_nearest(sources, target, options);
  CHECK(route.distance == expected.distances[target]);
  const Query query{sources, {&target, 1}, Pairing::nearest, true, true};
  const auto check_row = [&](const Answer<W>& row) {
    CHECK(row.paths.vertices == route.path);
    CHECK(!Verifier<W>(graph).check(query, row, options));
  };
  solver.ask(query, check_row, options);
  options.distances = options.predecessors = false;
  CHECK(!solver.check_route(sources, target, route, options));
}

/// Many weights are zero, others so heavy that 32 bits overflow, and reals lose small addends.
template <Weight W>
void check_random_graph(Backend backend, unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](U64 bound) { return static_cast<Vertex>(random() % bound); };
  const Vertex vertices = 1 + below(seed % 3 == 0 ? 6 : 400);
  const Vertex reach = seed % 2 == 0 ? vertices : 8;
  Arcs<W> arcs(below(U64{6} * vertices));
  for (Arc<W>& arc : arcs) {
    const Vertex kind = below(8);
    const Vertex weight = kind < 2 ? 0 : below(kind == 7 || seed % 5 == 0 ? U64{1} << 32 : 100);
    arc.tail = below(vertices);
    arc.head = (arc.tail + (4 * vertices) + below(reach) - 3) % vertices;
    arc.weight = std::is_integral_v<W> ? static_cast<W>(weight) : static_cast<W>(weight / 7.0);
  }
  const Graph<W> graph = make_graph(vertices, arcs);

  // Random bounds leave some shares empty.
  std::vector<Vertex> bounds{0, vertices};
  for (int other = 1; other < ranks; ++other) {
    bounds.push_back(below(4) == 0 ? bounds[below(bounds.size())] : below(vertices));
  }
  std::ranges::sort(bounds);
  PartitionedSolver<W> solver(MPI_COMM_WORLD, share_of(graph, bounds[rank], bounds[rank + 1]),
                              {.backend = backend});
  CAPTURE(seed, bounds, weight_type_of<W>);
  check_queries<W>(graph, solver, {below(vertices)}, below(vertices), {});
  check_queries<W>(graph, solver, {below(vertices), below(vertices), below(vertices)},
                   below(vertices), {.cutoff = below(150)});
}

/// 0 > 1, and a ring of zero weights through all the others, which `entered` joins to vertex 1.
Graph<U32> zero_ring(bool entered) {
  Arcs<U32> arcs{{0, 1, 5}};
  for (const auto& [tail, head] :
       {std::pair<Vertex, Vertex>{2, 7}, {7, 3}, {3, 5}, {5, 4}, {4, 6}, {6, 2}}) {
    arcs.push_back({tail, head, 0});
    arcs.push_back({head, tail, 0});
  }
  if (entered) {
    arcs.push_back({1, 5, 2});
  }
  return make_graph(8, arcs);
}

template <class T>
void set(std::vector<T>& array, const TreeShare<U32>& tree, Vertex vertex,
         std::type_identity_t<T> value) {
  if (vertex - tree.first_vertex < array.size()) {
    array[vertex - tree.first_vertex] = value;
  }
}

std::string text_of(const std::optional<Difference>& difference) {
  return difference ? std::to_string(difference->vertex) + ": " + difference->cause : "nothing";
}

}  // namespace

BACKEND_TEST_CASE("shares of random graphs give Dijkstra's answers", "[partition]") {
  // Ranks that share a core or a GPU wait for their turns, so each size of job takes a few graphs.
  const unsigned seeds = backend == Backend::gpu ? 5 : 10;
  for (unsigned seed = seeds * (ranks - 1); seed < seeds * ranks; ++seed) {
    check_random_graph<U32>(backend, seed);
    check_random_graph<U64>(backend, seed + 100);
    check_random_graph<float>(backend, seed + 200);
    check_random_graph<double>(backend, seed + 300);
  }
}

BACKEND_TEST_CASE("a cycle of zero weights across shares becomes a tree", "[partition]") {
  const Graph<U32> graph = zero_ring(true);
  PartitionedSolver<U32> solver = evenly_shared(graph, {.backend = backend});
  check_queries<U32>(graph, solver, {0}, 2, {});
  check_queries<U32>(graph, solver, {2, 4}, 7, {});
  check_queries<U32>(graph, solver, {0}, 2, {.cutoff = 7});
  check_queries<U32>(graph, solver, {0}, 2, {.cutoff = 6});
}

BACKEND_TEST_CASE("an exchange may be larger than an inbox", "[partition]") {
  const auto vertices = static_cast<Vertex>(ranks * (detail::partition::items_per_step + 5));
  Arcs<U32> arcs;
  for (Vertex head = 1; head < vertices; ++head) {
    arcs.push_back({0, head, 3});
  }
  const Graph<U32> graph = make_graph(vertices, arcs);
  PartitionedSolver<U32> solver = evenly_shared(graph, {.backend = backend});
  const TreeShare<U32> tree = solver.solve(0, {.distances = false});
  CHECK(tree.summary.checksum == 3 * arcs.size());
  CHECK(solver.traffic().bytes == 12 * solver.partition().crossing_arcs);
  check_queries<U32>(graph, solver, {0}, vertices - 1, {});
}

BACKEND_TEST_CASE("a road needs few exchanges, and a short route fewer", "[partition]") {
  const auto graph = generate_graph<U32>(GraphKind::road, {.vertex_count = 40'000});
  PartitionedSolver<U32> solver = evenly_shared(graph, {.backend = backend});
  CHECK(solver.solve(0).summary.reached == graph.vertex_count());
  const Traffic whole = solver.traffic();
  CHECK((ranks == 1 ? whole.exchanges == 0 : whole.exchanges > 0 && whole.exchanges < 40));
  CHECK(solver.route(0, 1).path.back() == 1);
  CHECK(solver.traffic().exchanges <= whole.exchanges);
  CHECK(solver.traffic().bytes <= whole.bytes / 4);
}

TEST_CASE("the horizon widens in quiet, and falls back before a flood", "[partition][cpu]") {
  detail::partition::Horizon<U32> horizon(8, 1000, 1 << 20);
  const auto after = [&](const detail::partition::Standing<U32>& standing) {
    return horizon.move(standing) ? horizon.value() : 0;
  };
  CHECK(after({.lowest = 5, .first_visits = 1}) == 5 + 16);
  CHECK(after({.lowest = 6, .first_visits = 9, .offers = 500}) == 6 + 32);
  CHECK(after({.lowest = 7, .first_visits = 400, .offers = 9000}) == 7 + 2);
  CHECK(after({.lowest = 8, .first_visits = 9000, .offers = 20'000}) == 8 + 4);
  CHECK(after({.lowest = 9, .revisits = 9000}) == 12);
  CHECK(after({.lowest = 999, .first_visits = 1}) == 1000);
  CHECK(after({.lowest = 1001}) == 0);
}

BACKEND_TEST_CASE("estimates that the horizon has left behind are taken up again", "[partition]") {
  // The horizon widens on the long way in, and falls back at the first hub.
  const Vertex vertices = 1 << 13;
  Arcs<U32> arcs = arcs_of(generate_graph<U32>(GraphKind::kronecker, {.vertex_count = vertices}));
  const Vertex inside = arcs[arcs.size() / 2].head;
  arcs.push_back({vertices, vertices + 1, 1000});
  arcs.push_back({vertices + 1, inside, 1000});
  const Graph<U32> graph = make_graph(vertices + 2, arcs);
  PartitionedSolver<U32> solver = evenly_shared(graph, {.backend = backend});
  check_queries<U32>(graph, solver, {vertices}, 77, {});
}

BACKEND_TEST_CASE("a sum that overflows is an error only where it is wanted", "[partition]") {
  const auto check = [&]<Weight W>(W huge) {
    const Graph<W> graph = make_graph<W>(6, {{0, 5, huge}, {5, 1, huge}, {1, 4, 1}, {0, 3, 1}});
    PartitionedSolver<W> solver = evenly_shared(graph, {.backend = backend});
    CHECK_THROWS_WITH(solver.solve(0), ContainsSubstring("vertex 1 is too large"));
    CHECK_THROWS_WITH(solver.solve(0, {.distances = false}), ContainsSubstring("vertex 1 is too"));
    CHECK_THROWS_WITH(solver.route(0, 4), ContainsSubstring("vertex 4 is too large"));
    CHECK(solver.route(0, 5).distance == huge);
    CHECK(solver.route(0, 2).path.empty());
    CHECK(solver.solve(0, {.cutoff = huge}).summary.reached == 3);

    const Graph<W> other = make_graph<W>(4, {{0, 3, huge}, {3, 1, huge}, {0, 1, 1}});
    CHECK(evenly_shared(other, {.backend = backend}).solve(0).summary.reached == 3);
  };
  check(std::numeric_limits<U64>::max() - 1);
  check(std::numeric_limits<float>::max());
  check(std::numeric_limits<double>::max());
}

TEST_CASE("the check across ranks finds each kind of fault", "[partition][cpu]") {
  PartitionedSolver<U32> solver = evenly_shared(zero_ring(true), {.backend = Backend::cpu});
  const std::vector<Vertex> source{0};
  const TreeShare<U32> right = solver.solve_nearest(source, {.predecessors = true});
  const auto after = [&](const auto& spoil) {
    TreeShare<U32> tree = right;
    spoil(tree);
    return text_of(solver.check_tree(tree));
  };
  using Tree = TreeShare<U32>&;
  CHECK(after([](Tree) {}) == "nothing");
  CHECK_THAT(after([](Tree t) { set(t.distances, t, 0, 1); }),
             ContainsSubstring("0: it is a source"));
  CHECK_THAT(after([](Tree t) { set(t.distances, t, 7, 8); }),
             ContainsSubstring("7: an arc leads"));
  CHECK_THAT(after([](Tree t) { set(t.distances, t, 7, unreached<U32>); }),
             ContainsSubstring("7: an arc leads"));
  CHECK_THAT(after([](Tree t) { set(t.predecessors, t, 5, 3); }), ContainsSubstring("2: no path"));
  CHECK_THAT(after([](Tree t) { set(t.nearest_sources, t, 1, 1); }),
             ContainsSubstring("1: no path"));
  CHECK_THAT(after([](Tree t) { ++t.summary.checksum; }), ContainsSubstring("the summary"));
  CHECK_THAT(text_of(solver.check_tree(right, {.cutoff = 6})),
             ContainsSubstring("beyond the cutoff"));

  const auto route = [&](U64 distance, std::vector<Vertex> path) {
    return text_of(solver.check_route(source, 3, {distance, std::move(path), {}}));
  };
  CHECK(route(7, {0, 1, 5, 3}) == "nothing");
  CHECK_THAT(route(8, {0, 1, 5, 3}), ContainsSubstring("its distance is 7, not 8"));
  CHECK_THAT(route(unreached<U32>, {}), ContainsSubstring("its distance is 7"));
  CHECK_THAT(route(7, {1, 5, 3}), ContainsSubstring("from a source"));
  CHECK_THAT(route(7, {0, 1, 3}), ContainsSubstring("1: the path leaves it"));

  // The ring's vertices vouch for each other, but nothing leads there.
  PartitionedSolver<U32> apart = evenly_shared(zero_ring(false), {.backend = Backend::cpu});
  const TreeShare<U32> distances = solver.solve(0);
  CHECK_THAT(text_of(apart.check_tree(distances)), ContainsSubstring("2: no path of length 7"));
}

BACKEND_TEST_CASE("one rank's failure ends the call on all, and not the solver", "[partition]") {
  const Graph<U32> graph = zero_ring(true);
  PartitionedSolver<U32> solver = evenly_shared(graph, {.backend = backend});
  const bool is_last = rank == ranks - 1;
  const std::string others = "rank " + std::to_string(ranks - 1) + " has failed";

  const std::stop_source stop;
  if (is_last) {
    stop.request_stop();
  }
  CHECK_THROWS_WITH(solver.solve(0, {.stop = stop.get_token()}), is_last ? "interrupted" : others);
  CHECK_THROWS_WITH(solver.solve(is_last ? 8 : 0), ContainsSubstring(is_last ? "outside" : others));
  CHECK_THROWS_WITH(evenly_shared(graph, {.backend = backend, .reverse = is_last}),
                    ContainsSubstring(is_last ? "reverse does not work" : others));
  CHECK_THROWS_WITH(
      solver.gather(solver.solve(0), [](const Tree<U32>&) { throw OutputError("full"); }),
      rank == 0 ? "full" : "rank 0 has failed");
  CHECK_THROWS_WITH(solver.check_tree(solver.solve(0, {.distances = false})),
                    ContainsSubstring("needs its distances"));
  CHECK_THROWS_WITH(PartitionedSolver<U32>(MPI_COMM_WORLD, share_of(graph, 0, 3)),
                    ContainsSubstring("do not follow one another"));
  CHECK_THROWS_WITH(solver.route(0, 2, {.delta = is_last ? -1 : 1}),
                    ContainsSubstring(is_last ? "delta" : others));
  // The others are in the middle of their callbacks by then.
  const std::vector<Vertex> sources{0, 1};
  const auto fail_or_check = [&](const Answer<U32>& tree) {
    if (is_last) {
      throw OutputError("full");
    }
    static_cast<void>(solver.check_tree(tree));
  };
  CHECK_THROWS_WITH(solver.ask({sources}, fail_or_check), is_last ? "full" : others);
  if (ranks > 1) {
    CHECK_THROWS_WITH(solver.solve(rank), ContainsSubstring("different queries"));
  }
  check_queries<U32>(graph, solver, {0}, 2, {});
}

TEST_CASE("the ranks refuse by name what they cannot answer", "[partition][cpu]") {
  PartitionedSolver<U32> solver = evenly_shared(zero_ring(true), {.backend = Backend::cpu});
  const std::vector<Vertex> two{0, 1};
  const std::vector<double> values(8);
  const auto refuses = [&](const Query& query, const std::string& name) {
    CHECK_THROWS_WITH(solver.ask(query, nullptr), ContainsSubstring(name + " does not work with"));
  };
  refuses({two, two}, "more than one target");
  refuses({two, two, Pairing::pairs}, "pairs");
  refuses({.sources = two, .reached_only = true}, "reached_only");
  refuses({.sources = two, .vertex_values = values}, "vertex_values");
  refuses({.sources = two, .pairing = Pairing::nearest, .k_nearest = 2}, "k_nearest");

  std::vector<U64> reached;
  solver.ask({two}, [&](const Answer<U32>& tree) { reached.push_back(tree.summary.reached); });
  CHECK(reached == std::vector<U64>{8, 7});
}

TEST_CASE("a parcel may lie beyond what an int can count", "[partition][cpu]") {
  constexpr std::size_t far = std::size_t{1} << 31;
  const auto outbox = std::make_unique_for_overwrite<char[]>(far + 1);  // and all but untouched
  outbox[far] = static_cast<char>('a' + rank);
  std::string inbox(ranks, '?');
  detail::partition::Communicator(MPI_COMM_WORLD)
      .exchange<char>({outbox.get(), std::vector(ranks, detail::partition::Parcel{far, 1})},
                      inbox.data(), [&](std::size_t count) { CHECK(count == inbox.size()); });
  CHECK(inbox.front() == 'a');
  CHECK(inbox.back() == 'a' + ranks - 1);
}

TEST_CASE("the solver keeps to the caller's communicator", "[partition][cpu]") {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  const Vertex size = (ranks + 1 - (rank % 2)) / 2;
  const Vertex place = rank / 2;
  const bool entered = rank % 2 == 0;
  PartitionedSolver<U32> solver(
      half, share_of(zero_ring(entered), 8 * place / size, 8 * (place + 1) / size),
      {.backend = Backend::cpu});
  MPI_Comm_free(&half);
  CHECK(solver.solve(0).summary.reached == (entered ? 8U : 2U));
}

TEST_CASE("each rank keeps within its budget of device memory", "[partition][gpu]") {
  require_gpu();
  const auto graph =
      generate_graph<U32>(GraphKind::uniform, {.vertex_count = 1 << 16, .edge_factor = 128});
  const std::size_t budget = std::size_t{32} << 20;
  PartitionedSolver<U32> solver =
      evenly_shared(graph, {.backend = Backend::gpu, .device_memory = budget});
  CHECK(!solver.check_tree(solver.solve(0)));
  CHECK(solver.peak_device_bytes() <= budget);
  CHECK((ranks > 4 || !solver.memory_notice().empty()));
  CHECK_THROWS_WITH(evenly_shared(graph, {.backend = Backend::gpu, .device_memory = 1 << 16}),
                    ContainsSubstring(" MiB needed, 0 MiB free; use more GPUs"));
}

TEST_CASE("a variable overrules what MPI says of device buffers", "[partition][cpu]") {
  const auto with = [](const char* place) {
    ::setenv("GPUSSSP_MPI_BUFFERS", place, 1);
    return detail::partition::use_device_buffers();
  };
  const std::string before = environment_or("GPUSSSP_MPI_BUFFERS", "");
  CHECK(with("device"));
  CHECK(!with("host"));
  CHECK_THROWS_WITH(with("gpu"), ContainsSubstring("must be host or device, not gpu"));
  with(before.c_str());
}

}  // namespace gpusssp::test
