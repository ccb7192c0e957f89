// Programs as users wrote them for release 646dbd4. Aggregates are also filled in by position, so
// that a new member anywhere but at the end shows here.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include <boost/graph/adjacency_list.hpp>
#include <catch2/catch_template_test_macros.hpp>

#include <gpusssp/boost_graph.hpp>
#include <gpusssp/gpusssp.hpp>

#include "support/backends.hpp"
#include "support/files.hpp"

namespace gpusssp::test {
namespace {

using W = std::uint32_t;
using Vertices = std::vector<Vertex>;
using Distances = std::vector<Distance<W>>;
constexpr Distance<W> far = unreached<W>;

static_assert(std::same_as<Vertex, std::uint32_t> && std::same_as<ArcIndex, std::uint64_t>);
static_assert(std::same_as<Distance<W>, std::uint64_t> && std::same_as<Distance<float>, float>);
static_assert(std::same_as<Summary<float>::Checksum, double> && Weight<Graph<W>::weight_type>);
static_assert(std::derived_from<Error, std::runtime_error> && std::derived_from<InputError, Error>);
static_assert(std::derived_from<OutputError, Error> && std::derived_from<OutOfHostMemory, Error>);
static_assert(std::derived_from<DeviceError, Error> && std::derived_from<Interrupted, Error>);
static_assert(std::derived_from<OutOfDeviceMemory, DeviceError>);
static_assert(std::constructible_from<InputError, const char*> &&
              std::constructible_from<InputError, std::string>);

template <Weight T = W>
Graph<T> five() {
  const std::vector<Arc<T>> arcs{{0, 1, 4}, {1, 2, 3}, {0, 2, 9}, {2, 3, 1}};
  return Graph<T>::from_arcs(5, arcs);
}

/// A user's own format, which overrides what the release had to override.
class CountingWriter : public ResultWriter<W> {
 public:
  CountingWriter() : ResultWriter(five(), {}) {}
  std::size_t written = 0;

 private:
  void write_tree(const Tree<W>& /*tree*/) override { written += ids().vertex_count(); }
  void write_pair(VertexPair /*pair*/, Distance<W> /*distance*/) override { ++written; }
  void commit_files() override { written += layout().count; }
};

}  // namespace

TEMPLATE_TEST_CASE("released: graphs of each weight type", "[release]", std::uint32_t,
                   std::uint64_t, float, double) {
  const Graph<TestType> owner = five<TestType>();
  const auto graph = Graph<TestType>::view(owner.offsets(), owner.heads(), owner.weights());
  CHECK((graph.vertex_count() == 5 && graph.arc_count() == 4 && !graph.labels()));
  CHECK(AnyGraph(graph).index() == static_cast<std::size_t>(weight_type_of<TestType>));
  const Tree<TestType> tree = Solver(graph).solve(0);
  CHECK(tree.distances == std::vector<Distance<TestType>>{0, 4, 7, 8, unreached<TestType>});
  CHECK_FALSE(check_optimality(graph, tree));
  const GenerateOptions options{100, 3, 9, true, 1};
  CHECK(generate_graph<TestType>(GraphKind::uniform, options).arc_count() == 300);
}

TEST_CASE("released: labels and ids", "[release]") {
  const Labels numbers = Labels::from_integers({50, 40, 30, 20, 10});
  CHECK((numbers.size() == 5 && numbers.all_integers() && numbers[1] == "20"));
  CHECK((numbers.find("30") == 2U && five().with_labels(numbers).index_of(40) == 3));
  const Graph<W> named = five().with_labels(Labels::from_texts({"e", "d", "c", "b", "a"}));
  CHECK((named.label(1) == "b" && named.index_of("c") == 2));
  CHECK((VertexIds(named).labels() == named.labels().get() && !VertexIds(named).all_integers()));
  const VertexIds ids(five(), IdBase::one);
  CHECK((ids.vertex_count() == 5 && ids.base() == 1 && ids.id_of(0) == "1"));
  CHECK((ids.index_of("5") == 4 && !ids.find("0")));
  CHECK((name_of(WeightType::f32) == "f32" && name_of(Format::metis) == "metis"));
}

BACKEND_TEST_CASE("released: trees", "[release]") {
  const Mechanisms mechanisms{true, true, true, true, false};
  Solver<W> first(five(), SolverOptions{backend, 0, false, std::nullopt, mechanisms});
  Solver<W> solver = std::move(first);
  const Vertices sources{0, 2};
  std::size_t heard = 0;
  const Solver<W>::Options options{
      true, true, 7, 2.0, std::stop_token(), [&](std::size_t done, std::size_t) { heard = done; }};
  const Tree<W> tree = solver.solve(0, options);
  CHECK((tree.distances == Distances{0, 4, 7, far, far} && tree.sources == Vertices{0}));
  CHECK((tree.predecessors[0] == no_vertex && tree.path_to(2) == Vertices{0, 1, 2}));
  CHECK((tree.reached(2) && !tree.reached(3) && heard == 1));
  CHECK((tree.summary.reached == 3 && tree.summary.max_distance == 7));
  CHECK(solver.solve_nearest(sources).nearest_sources == Vertices{0, 0, 2, 2, no_vertex});
  Distances checksums;
  solver.solve_each(sources, [&](Tree<W>&& each) { checksums.push_back(each.summary.checksum); },
                    {.distances = false});
  CHECK(checksums == Distances{19, 1});

  Distances distances(5);
  Vertices predecessors(5);
  Vertices nearest(5);
  CHECK(solver.solve_into(1, {.distances = distances}).summary.reached == 3);
  CHECK(distances == Distances{far, 0, 3, 4, far});
  solver.solve_nearest_into(sources, TreeArrays<W>{distances, predecessors, nearest}, {});
  CHECK((distances[3] == 1 && predecessors[1] == 0 && nearest[3] == 2));
  distances.resize(10);
  CHECK(solver.solve_each_into(sources, {distances}, {.cutoff = 7}).size() == 2);
  CHECK(distances == Distances{0, 4, 7, far, far, far, far, 0, 1, far});

  const SolverInfo& info = solver.info();
  CHECK((info.backend == backend && !info.device_name.empty() && info.fallback_reason.empty()));
  CHECK((info.upload_ms >= 0 && info.prepare_ms >= 0 && solver.vertex_count() == 5));
  CHECK((solver.peak_device_bytes() > 0) == (backend == Backend::gpu));
}

BACKEND_TEST_CASE("released: routes, matrices and pairs", "[release]") {
  Solver solver(five(), {.backend = backend});
  const Vertices sources{0, 2};
  const Route<W> route = solver.route(0, 3);
  CHECK((route.distance == 8 && route.path == Vertices{0, 1, 2, 3}));
  CHECK(solver.route_nearest(sources, 3, {}).path == Vertices{2, 3});
  Distances found;
  const Solver<W>::Sink<Route<W>> keep = [&](Route<W>&& each) { found.push_back(each.distance); };
  solver.route_each(sources, 1, keep);
  solver.distance_matrix(sources, Vertices{3}, [&](DistanceRow<W>&& row) {
    found.insert(found.end(), {row.source, row.distances.at(0)});
  });
  CHECK(found == Distances{4, far, 0, 8, 2, 1});
  const PairDistances<W> pairs = solver.pair_distances(std::vector<VertexPair>{{0, 3}, {0, 4}});
  CHECK((pairs.distances == Distances{8, far} && pairs.statistics.size() == 1));
  CHECK(Solver(five(), {.backend = backend, .reverse = true}).route(3, 1).path ==
        Vertices{3, 2, 1});

  const std::stop_source stop;
  stop.request_stop();
  CHECK_THROWS_AS(solver.solve(0, {.stop = stop.get_token()}), Interrupted);
  CHECK_THROWS_AS(solver.solve(5), InputError);
}

TEST_CASE("released: devices", "[release]") {
  const std::optional<std::string> reason = why_gpu_unusable(gpu_count());
  CHECK(reason);
  CHECK(Solver(five(), {Backend::automatic}).info().fallback_reason.empty() == !why_gpu_unusable());
  CHECK_THROWS_AS(Solver(DeviceGraphView<W>{{}, {}, {}}, {.backend = Backend::cpu}), Error);
}

TEST_CASE("released: results that users fill in", "[release]") {
  const Statistics made{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  CHECK((made.solve_ms == 1 && made.copy_ms == 2 && made.rounds == 3 && made.relaxations == 4));
  CHECK((made.extracted == 5 && made.extracted_from_levels == 6 && made.entries_merged == 7));
  CHECK((made.heap_levels == 8 && made.heap_rebuilds == 9));
  CHECK((made.push_sweeps == 10 && made.pull_sweeps == 11));
  const Mechanisms on{};
  CHECK((on.heap_levels && on.local_hops && on.adaptive_window && on.heavy_arc_deferral &&
         on.pulling));
  CHECK(DistanceRow<W>{1, {2}, made}.statistics.rounds == 3);

  Tree<W> tree{{0}, {0, 4, 7, 8, far}, {}, {}, Summary<W>{4, 8, 19}, made};
  Verifier verifier(five(), false);
  CHECK_FALSE(verifier.check_tree(tree, {}));
  CHECK_FALSE(verifier.check_distances(Vertices{0}, Vertices{2}, Distances{7}));
  CHECK_FALSE(verifier.check_route(Vertices{1}, 3, Route<W>{4, {1, 2, 3}, made}));
  tree.distances[3] = 9;
  const Difference difference = check_optimality(five(), tree, 100).value_or(Difference{0, ""});
  CHECK((difference.vertex == 3 && !difference.cause.empty()));
}

TEST_CASE("released: reading and writing graphs", "[release]") {
  ScratchFolder folder;
  const auto table = folder.write("t.csv", "km,to,from\n4,Bern,Oslo\n");
  const ReadOptions options{Format::edges,
                            Direction::undirected,
                            false,
                            WeightType::u64,
                            {"from", "to", "km"},
                            true,
                            std::nullopt,
                            2,
                            std::stop_token(),
                            [](std::uint64_t, std::uint64_t) {}};
  const GraphFile file = read_graph_file(table, options);
  CHECK((file.format == Format::edges && file.direction == Direction::undirected));
  CHECK(std::get<Graph<std::uint64_t>>(file.graph).arc_count() == 2);
  CHECK(GraphFile{five(), Format::pace, Direction::directed, {"a"}}.notices.size() == 1);

  CHECK((output_format("a.gr") == Format::galois && output_format("a.mtx") == Format::mtx));
  const std::vector<std::string> notices =
      write_graph(folder / "out", file.graph, WriteOptions{Format::dimacs, std::stop_token()});
  CHECK(notices.size() == 1);
  const auto graph =
      read_graph<float>(folder / "out", {.unweighted = true, .labels = folder / "out.labels"});
  CHECK((graph.label(1) == "Oslo" && graph.weights()[0] == 1));
  CHECK_THROWS_AS(write_graph(folder / "absent/a.gr", five()), OutputError);

  const VertexIds ids(five());
  const QueryFile<Vertex> vertices = read_vertices(folder.write("q", "p aux sp ss 1\ns 2\n"), ids);
  CHECK((vertices.entries == Vertices{1} && vertices.is_dimacs));
  CHECK((read_pairs(folder.write("q", "0 3\n"), ids).entries.at(0) == VertexPair{0, 3}));
}

TEST_CASE("released: writing results", "[release]") {
  const ScratchFolder folder;
  CHECK((result_format("a.npy") == ResultFormat::npy && result_format("-") == ResultFormat::csv));
  CHECK(result_format("a.chk") == ResultFormat::chk);
  const Tree<W> tree = Solver(five()).solve(2, {.predecessors = true});
  const ResultLayout layout{ResultLayout::Content::trees,
                            1,
                            std::nullopt,
                            true,
                            true,
                            false,
                            IdBase::one,
                            false,
                            "g",
                            "q",
                            std::stop_token()};
  auto writer = ResultWriter<W>::open(folder / "out.csv", five(), layout);
  CHECK(writer->needs_distances());
  writer->add(tree);
  writer->commit();
  CHECK(contents_of(folder / "out.csv") ==
        "source,vertex,distance,predecessor\n3,1,inf,\n3,2,inf,\n3,3,0,\n3,4,1,3\n3,5,inf,\n");

  writer =
      ResultWriter<W>::open(folder / "out.csv", five(),
                            {.content = ResultLayout::Content::pairs, .targets_per_source = 1});
  writer->add({0, 3}, 8);
  writer->commit();
  CHECK(contents_of(folder / "out.csv") == "source,target,distance\n0,3,8\n");

  CountingWriter own;
  own.add(tree);
  own.commit();
  CHECK(own.written == 6);
}

TEST_CASE("released: Boost.Graph's graphs", "[release]") {
  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property,
                        boost::property<boost::edge_weight_t, int>>
      graph(2);
  add_edge(0, 1, 6, graph);
  const auto weight = get(boost::edge_weight, graph);
  CHECK(from_boost_graph(graph, weight).arc_count() == 2);
  CHECK(from_boost_graph(graph, weight, get(boost::vertex_index, graph)).weights()[1] == 6);
}

}  // namespace gpusssp::test
