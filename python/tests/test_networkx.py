"""`Graph.from_networkx`, and the backend against NetworkX's own answers."""

import copy
import io
import itertools
import math
import os
import pickle
import random
import subprocess
import sys
import warnings
from collections.abc import Iterator
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import _gpusssp_networkx
from gpusssp import Graph, InputError, Solver

# NetworkX 3.4 announces the return types of 3.5.
pytestmark = pytest.mark.filterwarnings("ignore:(?s).*version 3.5:FutureWarning")

KINDS = [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph]
NODES = [(0, 1), "a", 7, frozenset({2}), 2.5, *range(10, 25)]


def random_graph(kind, connected=True):
    """Large random weights leave no ties, so paths can be compared too."""
    rng, graph = random.Random(7), kind()
    graph.add_nodes_from(NODES)
    ring = zip(NODES, NODES[1:] + NODES[:1], strict=True) if connected else []
    for tail, head in [*ring, *(rng.choices(NODES[1:], k=2) for _ in range(40))]:
        graph.add_edge(tail, head, time=rng.randrange(10**6))
    return graph


@pytest.mark.parametrize("kind", KINDS)
def test_from_networkx_keeps_distances_and_names_edges(kind):
    given = random_graph(kind)
    graph = Graph.from_networkx(given, "time")
    assert (graph.labels.tolist(), graph.edges()) == (NODES, list(given.edges))
    tree = Solver(graph).solve((0, 1), arcs=True)
    expected = nx.single_source_dijkstra_path_length(given, (0, 1), weight="time")
    assert tree.to_frame()["distance"].to_dict() == expected
    for node, distance in expected.items():
        edges = graph.edges(tree.arcs_to(node))
        assert sum(given.edges[edge]["time"] for edge in edges) == distance


def test_parallel_edges_are_not_added_up():
    given = nx.MultiDiGraph([(1, 2, {"weight": 5}), (1, 2, {"weight": 3})])
    graph = Graph.from_networkx(given)
    route = Solver(graph).route(1, 2, arcs=True)
    assert (route.distance, graph.edges(route.arcs)) == (3, [(1, 2, 1)])


def test_no_long_integer_is_rounded_beside_a_real():
    def graphs(weight):
        ends = {"source": [0, 1], "target": [1, 2]}
        mixed = np.array([weight, 0.5], object)
        yield lambda: Graph.from_arcs(3, *ends.values(), [weight, math.inf])
        yield lambda: Graph.from_arcs(2, [0], [1], pd.DataFrame({0: [weight], 1: [0.5]}))
        yield lambda: Graph.from_table(ends | {"weight": mixed})
        yield lambda: Graph.from_table(ends | {"weight": mixed.tolist()})
        yield lambda: Graph.from_table(ends | {"cost": [weight, 1], "reverse_cost": [0.5, 1]})
        yield lambda: Graph.from_networkx(
            nx.DiGraph([(0, 1, {"weight": weight}), (1, 2, {"weight": 0.5})])
        )

    for make in graphs(2**53 + 1):
        with pytest.raises(InputError, match="9007199254740993 stands among reals"):
            make()
    for far in (10**18, 10**18 - 1, sys.maxsize):
        assert {make().weights.flat[0] for make in graphs(far)} == {float(far)}


def test_attributes():
    given = nx.DiGraph([(1, 2, {"time": 4, "toll": 2}), (2, 3, {"toll": 1})])
    nx.set_node_attributes(given, {node: {"x": node, "y": 0} for node in given})
    with pytest.raises(InputError, match=r"no 'time', such as edge \(2, 3\)"):
        Graph.from_networkx(given, "time")
    with pytest.raises(InputError, match="no edge has the attribute 'tool'"):
        Graph.from_networkx(given, None, columns=["tool"])
    with pytest.raises(InputError, match=r"edge \(2, 3\) has the 'time' -1"):
        Graph.from_networkx(given, "time", default=-1)
    graph = Graph.from_networkx(given, "time", default=10, columns=["toll"])
    route = Solver(graph).route(1, 3, sums=["toll"])
    assert (route.distance, route.sums, graph.coordinates[2].tolist()) == (14, {"toll": 3}, [3, 0])
    assert Solver(Graph.from_networkx(nx.empty_graph(2))).solve(0).summary.reached == 1


def test_hops_are_counted_only_where_nothing_else_can_be_meant():
    streets = nx.MultiDiGraph([(1, 2, {"length": "4.5"}), (2, 3, {"length": "5", "name": "Elm"})])
    with pytest.raises(InputError, match=r"they have 'length', 'name'.*weight=None counts hops"):
        Graph.from_networkx(streets)
    for graph in (Graph.from_networkx(streets, None), Graph.from_networkx(nx.path_graph(4))):
        assert (Solver(graph).route(1, 3).distance, graph.notices) == (2, [])
    with pytest.raises(InputError, match=r"no 'weight', such as edge \(2, 3\); default="):
        Graph.from_networkx(nx.Graph([(1, 2, {"weight": 4}), (2, 3)]))


TIME = {"weight": "time"}
ONE, SEVERAL = {"source": "a"}, {"sources": [12, "a", 7]}
PAIR, CUTOFF = ONE | {"target": (0, 1)}, {"cutoff": 700_000}
CALLS = {
    "all_pairs_dijkstra": [TIME | CUTOFF],
    "all_pairs_dijkstra_path": [TIME],
    "all_pairs_dijkstra_path_length": [TIME, {}],
    "all_pairs_shortest_path_length": [{"cutoff": 1.5}],
    "average_shortest_path_length": [TIME, {}],
    "bidirectional_dijkstra": [PAIR | TIME, ONE | {"target": "nowhere"}],
    "center": [TIME],
    "closeness_centrality": [{"distance": "time"}, {"u": 7, "wf_improved": False}],
    "diameter": [TIME],
    "dijkstra_path": [PAIR | TIME, ONE | {"target": "nowhere"}],
    "dijkstra_path_length": [PAIR | TIME, {"source": "nowhere", "target": 7}],
    "eccentricity": [TIME, {"v": (0, 1)}, {"v": [7, "nowhere"]}, {"v": 99}],
    "multi_source_dijkstra": [SEVERAL | TIME, SEVERAL | TIME | {"target": 20}],
    "multi_source_dijkstra_path": [SEVERAL | TIME | CUTOFF],
    "multi_source_dijkstra_path_length": [SEVERAL | TIME, {"sources": []}],
    "periphery": [TIME],
    "radius": [TIME],
    "shortest_path": [TIME, ONE | TIME, PAIR | TIME, {"target": 7} | TIME],
    "shortest_path_length": [{}, ONE, PAIR | TIME, {"target": 7} | TIME],
    "single_source_dijkstra": [ONE | TIME, PAIR | TIME | {"cutoff": 1}],
    "single_source_dijkstra_path": [ONE | TIME],
    "single_source_dijkstra_path_length": [ONE | TIME | CUTOFF],
    "single_source_shortest_path_length": [ONE | {"cutoff": 2}],
    "single_target_shortest_path_length": [{"target": 7}],
    "voronoi_cells": [{"center_nodes": {7, 20}} | TIME],
}


def outcome(name, graph, options, backend):
    try:
        result = getattr(nx, name)(graph, **options, backend=backend)
        return type(result), dict(result) if isinstance(result, Iterator) else result
    except (nx.NetworkXException, ValueError) as error:
        return type(error)


SUBSET = {"sources": [12, "a", 7, 7], "targets": [7, 20, 21, "nowhere"]}
CENTRALITIES = {
    "betweenness_centrality": [{}, {"endpoints": True}, {"k": 5, "seed": 3, "normalized": False}],
    "betweenness_centrality_subset": [SUBSET, SUBSET | {"normalized": True}],
    "edge_betweenness_centrality": [{"normalized": False}, {"k": 5, "seed": 3}],
    "edge_betweenness_centrality_subset": [SUBSET],
    "harmonic_centrality": [{}, {"nbunch": [7, "a"]}, {"sources": [12]}],
}


@pytest.mark.parametrize("name", CENTRALITIES)
def test_centralities_have_networkxs_ties_and_scale(name):
    for graph in (random_graph(kind, connected=False) for kind in KINDS):
        for *_, edge in graph.edges(data=True):
            edge["tenths"] = (1 + edge["time"] % 3) / 10
        for options, weight in itertools.product(CENTRALITIES[name], (None, "tenths")):
            given = options | {"distance" if name == "harmonic_centrality" else "weight": weight}
            expected = getattr(nx, name)(graph, **given, backend="networkx")
            found = getattr(nx, name)(graph, **given, backend="gpusssp")
            assert found == pytest.approx(expected, rel=1e-12), (graph, given)


def tiny_graph(rng, weights):
    graph, nodes = rng.choice(KINDS)(), rng.sample(range(8), rng.randrange(1, 9))
    graph.add_nodes_from(nodes)
    for _ in range(rng.randrange(3 * len(nodes))):
        graph.add_edge(*rng.choices(nodes, k=2), time=rng.choice(weights))
    return graph


def random_options(rng, name, nodes):
    some, others = (rng.choices(nodes, k=rng.randrange(len(nodes) + 1)) for _ in range(2))
    if name == "harmonic_centrality":
        return {"distance": "time", "nbunch": rng.choice([None, some]), "sources": others}
    options = TIME | {"normalized": rng.random() < 0.5}
    if name.endswith("subset"):
        return options | {"sources": some, "targets": others}
    options |= {"k": rng.choice([None, len(some) or None]), "seed": 3}
    return options if name.startswith("edge") else options | {"endpoints": rng.random() < 0.5}


@pytest.mark.parametrize(
    ("weights", "is_always_taken"),
    [
        ([1, 2, 3], True),
        ([0.1, 0.2, 0.3, 0.1 + 0.2], True),
        ([0, *[1, 2] * 4], False),
        ([1e-20, 1.0, 2.0], False),
        ([1, 2.5, 1e18], False),
        ([5e-324], False),
    ],
)
def test_centralities_of_random_graphs_are_networkxs_or_declined(weights, is_always_taken):
    rng, taken = random.Random(1), 0
    for name in list(CENTRALITIES) * 20:
        graph = tiny_graph(rng, weights)
        options = random_options(rng, name, list(graph))
        try:
            found = getattr(nx, name)(graph, **options, backend="gpusssp")
        except NotImplementedError:
            assert not is_always_taken or options.get("k")  # which needs NetworkX 3.6
            continue
        taken += 1
        expected = getattr(nx, name)(graph, **options, backend="networkx")
        assert found == pytest.approx(expected, 1e-12, nan_ok=True), (name, graph.adj, options)
    assert taken > 0


@pytest.mark.parametrize("weight", [0, 1e-20])
def test_declines_betweenness_with_a_loop_that_adds_nothing(weight):
    graph = nx.DiGraph([(0, 1, {"time": 1}), (1, 1, {"time": weight})])
    with pytest.raises(NotImplementedError):
        nx.betweenness_centrality(graph, **TIME, backend="gpusssp")


@pytest.mark.parametrize("name", sorted(set(_gpusssp_networkx.FUNCTIONS) - set(CENTRALITIES)))
def test_the_backend_agrees_with_networkx(name):
    for graph in (random_graph(kind, connected) for kind in KINDS for connected in (True, False)):
        for options in CALLS[name]:
            expected = outcome(name, graph, options, "networkx")
            assert outcome(name, graph, options, "gpusssp") == expected, (graph, options)


def test_results_come_nearest_first():
    graph = random_graph(nx.DiGraph)
    ours = nx.single_source_dijkstra(graph, 7, weight="time", backend="gpusssp")
    order = list(nx.single_source_dijkstra_path_length(graph, 7, **TIME))
    assert list(map(list, ours)) == [order, order]


def test_paths_over_weights_of_zero():
    graph = nx.DiGraph()
    graph.add_nodes_from(range(4))
    nx.add_path(graph, [3, 2, 1, 0], weight=0)
    assert nx.single_source_dijkstra_path(graph, 3, backend="gpusssp")[0] == [3, 2, 1, 0]


def test_results_have_networkxs_types():
    graph = nx.Graph([(0, 1, {"weight": 0.5})])
    lengths = nx.single_source_dijkstra_path_length(graph, 0, backend="gpusssp")
    assert repr(lengths) == "{0: 0, 1: 0.5}"
    for weight in (2, 2.0, 2**60 + 1):
        graph[0][1]["weight"] = weight
        lengths = nx.single_source_dijkstra_path_length(graph, 0, backend="gpusssp")
        assert repr(lengths) == repr({0: 0, 1: weight})


def attributes(graph, tail, head):
    return graph[tail][head][0] if graph.is_multigraph() else graph[tail][head]


def swap_heads(graph):
    """Leaves every degree, and every row of weights, as it was."""
    graph.remove_edges_from([(1, 2), (5, 6)])
    graph.add_edges_from([(1, 6), (5, 2)], time=2)


EDITS = {
    "weight": lambda graph: attributes(graph, 1, 2).update(time=50),
    "no weight": lambda graph: attributes(graph, 1, 2).clear(),
    "new edge": lambda graph: graph.add_edge(0, 2, time=1),
    "parallel edge": lambda graph: graph.add_edge(0, 1, time=1),
    "removed edge": lambda graph: graph.remove_edge(1, 2),
    "other heads": swap_heads,
    "new node": lambda graph: graph.add_node(12),
    "removed node": lambda graph: graph.remove_node(2),
}
VIEWS = {
    "itself": lambda graph: graph,
    "subgraph": lambda graph: graph.subgraph(range(20)),
    "undirected": lambda graph: graph.to_undirected(as_view=True),
    "filtered": lambda graph: nx.subgraph_view(graph, filter_node=lambda node: node != 7),
    "shallow copy": copy.copy,
}
QUESTIONS = [
    ("single_source_dijkstra_path_length", {"source": 0} | TIME),
    ("single_source_dijkstra_path_length", {"source": 0, "cutoff": 4} | TIME),
    ("single_source_shortest_path_length", {"source": 0, "cutoff": 2}),
    ("shortest_path_length", {"target": 3} | TIME),
    ("dijkstra_path_length", {"source": 0, "target": 3} | TIME),
    ("closeness_centrality", {"distance": "time"}),
    ("voronoi_cells", {"center_nodes": {0}} | TIME),
]


def ring(kind):
    graph = nx.cycle_graph(12, kind)
    nx.set_edge_attributes(graph, 2, "time")
    return graph


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_is_seen(view, edit):
    for kind, (name, options) in itertools.product(KINDS, QUESTIONS):
        graph = ring(kind)
        seen = view(graph)
        outcome(name, seen, options, "gpusssp")
        edit(graph)
        assert outcome(name, seen, options, "gpusssp") == outcome(name, seen, options, "networkx")


def test_a_view_follows_its_filter():
    hidden = set()
    view = nx.subgraph_view(nx.cycle_graph(9), filter_node=lambda node: node not in hidden)
    assert nx.shortest_path_length(view, 0, 2, backend="gpusssp") == 2
    hidden.add(1)
    assert nx.shortest_path_length(view, 0, 2, backend="gpusssp") == 7


def test_an_edit_between_two_items_of_an_iterator_is_seen():
    def congest(backend):
        graph = random_graph(nx.DiGraph)
        for _, paths in nx.all_pairs_dijkstra_path(graph, weight="time", backend=backend):
            for tail, head in itertools.pairwise(paths[7]):
                graph[tail][head]["time"] += 300_000
        return list(graph.edges(data="time"))

    assert congest("gpusssp") == congest("networkx")


def test_a_weight_that_was_declined_can_be_mended():
    graph = nx.DiGraph([(0, 1, {"weight": -1})])
    with pytest.raises(NotImplementedError):
        nx.dijkstra_path_length(graph, 0, 1, backend="gpusssp")
    graph[0][1]["weight"] = 3
    assert nx.dijkstra_path_length(graph, 0, 1, backend="gpusssp") == 3


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, nx.Graph.copy, lambda graph: pickle.loads(pickle.dumps(graph))]
)
def test_a_copy_goes_its_own_way(duplicate):
    graph = ring(nx.DiGraph)
    assert nx.dijkstra_path_length(graph, 0, 2, "time", backend="gpusssp") == 4
    twin = duplicate(graph)
    twin[0][1]["time"] = 9
    assert nx.dijkstra_path_length(twin, 0, 2, "time", backend="gpusssp") == 11
    assert nx.dijkstra_path_length(graph, 0, 2, "time", backend="gpusssp") == 4


def test_a_pickled_graph_loads_without_gpusssp():
    class OnlyNetworkx(pickle.Unpickler):
        def find_class(self, module, name):
            assert module.split(".")[0] in ("builtins", "networkx")
            return super().find_class(module, name)

    graph = nx.path_graph(5)
    assert nx.diameter(graph, backend="gpusssp") == 4
    assert nx.utils.graphs_equal(OnlyNetworkx(io.BytesIO(pickle.dumps(graph))).load(), graph)


@pytest.fixture
def solvers(monkeypatch):
    """Puts the backend first, and lists the solvers that it makes."""
    made = []

    def make(*arguments, **options):
        made.append(Solver(*arguments, **options))
        return made[-1]

    monkeypatch.setattr("gpusssp._networkx.converted.Solver", make)
    monkeypatch.setattr(nx.config.backend_priority, "algos", ["gpusssp"])
    return made


def grid():
    return nx.convert_node_labels_to_integers(nx.grid_2d_graph(60, 60))


def test_small_jobs_on_a_large_graph_stay_with_networkx(solvers):
    graph, scattered = grid(), nx.Graph((node, node + 1) for node in range(0, 4000, 2))
    for source in range(50):
        assert nx.dijkstra_path_length(graph, source, source + 1) == 1
        assert len(nx.single_source_dijkstra_path_length(graph, source, cutoff=0)) == 1
    assert len(dict(nx.all_pairs_dijkstra_path_length(graph, cutoff=1))) == 3600
    assert len(dict(nx.all_pairs_dijkstra_path_length(scattered))) == 4000
    assert len(nx.closeness_centrality(scattered, distance="weight")) == 4000
    assert nx.eccentricity(nx.path_graph(30))[0] == 29
    graph.add_node("apart")
    with pytest.raises(nx.NetworkXError):
        nx.diameter(graph)
    assert not solvers


def test_large_jobs_are_taken(solvers):
    assert nx.radius(nx.path_graph(601)) == 300
    assert len(solvers) == 1
    assert nx.closeness_centrality(nx.cycle_graph(601, nx.DiGraph))[0] == pytest.approx(2 / 601)
    assert len(solvers) == 2
    assert nx.eccentricity(grid(), range(40), weight="weight")[0] == 118
    assert len(solvers) == 3


def test_a_loop_of_whole_searches_moves_over(solvers):
    graph = grid()
    for source in range(20):
        assert nx.shortest_path_length(graph, source, weight="weight")[0] == source
        assert len(solvers) == (source >= 8)


def test_a_graph_that_keeps_changing_is_seldom_converted(solvers):
    graph = grid()
    for weight in range(1, 41):
        graph[0][1]["weight"] = graph[0][60]["weight"] = weight
        assert nx.single_source_dijkstra_path_length(graph, 0)[1] == weight
    assert 1 <= len(solvers) <= 5


def test_the_solver_stays_until_the_graph_changes(solvers, monkeypatch):
    monkeypatch.setattr(nx.config.backends.gpusssp, "min_work", 0)
    graph = nx.path_graph(5)
    assert [nx.dijkstra_path_length(graph, 0, target) for target in (3, 4)] == [3, 4]
    assert len(solvers) == 1
    graph.add_edge(0, 4, weight=0.5)
    assert nx.dijkstra_path_length(graph, 0, 4) == 0.5


def test_small_jobs_do_not_import_the_package():
    code = (
        "import sys, networkx as nx; nx.config.backend_priority.algos = ['gpusssp']\n"
        "assert nx.diameter(nx.path_graph(600)) == 599 and 'gpusssp' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_forked_worker_stays_with_networkx(solvers):
    assert nx.radius(nx.path_graph(601)) == 300
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # of forking beside threads
        child = os.fork()
    if child == 0:
        try:
            os._exit(nx.radius(nx.path_graph(601)) != 300 or len(solvers) != 1)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0


@pytest.mark.parametrize(
    ("value", "weight", "expected"),
    [
        (1, lambda *_: 3, 6),
        (-1, "weight", -2),
        (Fraction(1, 3), "weight", Fraction(2, 3)),
        (2**70 + 1, "weight", 2**71 + 2),
        (float("inf"), "weight", float("inf")),
    ],
)
def test_declines_what_it_cannot_do(solvers, monkeypatch, value, weight, expected):
    monkeypatch.setattr(nx.config.backends.gpusssp, "min_work", 0)
    graph = nx.DiGraph([(0, 1, {"weight": value}), (1, 2, {"weight": value})])
    assert (nx.dijkstra_path_length(graph, 0, 2, weight), solvers) == (expected, [])
    with pytest.raises(NotImplementedError):
        nx.dijkstra_path_length(graph, 0, 2, weight, backend="gpusssp")


def test_declines_integers_that_reals_would_round():
    graph = nx.DiGraph(
        [(0, 1, {"weight": 2**52 + 1}), (1, 2, {"weight": 2**52}), (2, 0, {"weight": 0.5})]
    )
    with pytest.raises(NotImplementedError):
        nx.dijkstra_path_length(graph, 0, 2, backend="gpusssp")


def test_the_extras_stay_optional():
    extras = {"matplotlib", "networkx", "pandas", "polars", "pyarrow", "tqdm"}
    for module, unwanted in (("gpusssp", extras), ("networkx", {"gpusssp"})):
        code = f"import sys, {module}; sys.exit(', '.join({unwanted} & set(sys.modules)) or 0)"
        subprocess.run([sys.executable, "-c", code], check=True)
