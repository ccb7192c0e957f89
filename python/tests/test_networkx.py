"""`Graph.from_networkx`, and the backend against NetworkX's own answers."""

import copy
import pickle
import random
import subprocess
import sys
from collections.abc import Iterator
from fractions import Fraction

import networkx as nx
import pytest

import _gpusssp_networkx
from gpusssp import Graph, InputError, Solver

pytestmark = pytest.mark.filterwarnings("ignore:Note. conversions to backend graphs")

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


def test_attributes():
    given = nx.DiGraph([(1, 2, {"time": 4, "toll": 2}), (2, 3, {"toll": 1})])
    nx.set_node_attributes(given, {node: {"x": node, "y": 0} for node in given})
    with pytest.raises(InputError, match=r"no 'time', such as edge \(2, 3\)"):
        Graph.from_networkx(given, "time")
    with pytest.raises(InputError, match="no edge has the attribute 'tool'"):
        Graph.from_networkx(given, columns=["tool"])
    with pytest.raises(InputError, match=r"edge \(2, 3\) has the 'time' -1"):
        Graph.from_networkx(given, "time", default=-1)
    graph = Graph.from_networkx(given, "time", default=10, columns=["toll"])
    route = Solver(graph).route(1, 3, sums=["toll"])
    assert (route.distance, route.sums, graph.coordinates[2].tolist()) == (14, {"toll": 3}, [3, 0])
    assert Graph.from_networkx(given).notices == ["2 edge(s) have no 'weight', and weigh 1"]
    assert Solver(Graph.from_networkx(nx.empty_graph(2))).solve(0).summary.reached == 1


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
        return dict(result) if isinstance(result, Iterator) else result
    except (nx.NetworkXException, ValueError) as error:
        return type(error)


@pytest.mark.parametrize("name", _gpusssp_networkx.FUNCTIONS)
def test_the_backend_agrees_with_networkx(name):
    for graph in (random_graph(kind, connected) for kind in KINDS for connected in (True, False)):
        for options in CALLS[name]:
            expected = outcome(name, graph, options, "networkx")
            assert outcome(name, graph, options, "gpusssp") == expected, (graph, options)


def test_results_come_nearest_first():
    graph = random_graph(nx.DiGraph)
    ours = nx.single_source_dijkstra(graph, 7, weight="time", backend="gpusssp")
    assert list(map(list, ours)) == list(map(list, nx.single_source_dijkstra(graph, 7, **TIME)))


def test_paths_over_weights_of_zero():
    graph = nx.DiGraph()
    graph.add_nodes_from(range(4))
    nx.add_path(graph, [3, 2, 1, 0], weight=0)
    assert nx.single_source_dijkstra_path(graph, 3, backend="gpusssp")[0] == [3, 2, 1, 0]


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


def test_takes_only_work_that_is_worth_it(solvers):
    small, large = nx.path_graph(30), nx.path_graph(2000)
    assert nx.eccentricity(small)[0] == 29
    assert nx.single_source_shortest_path_length(large, 0)[1999] == 1999
    assert not solvers
    for source in range(60):
        assert len(nx.single_source_shortest_path_length(large, source, cutoff=0)) == 1
    assert len(solvers) == 1
    assert nx.radius(nx.path_graph(401)) == 200
    assert len(solvers) == 2


def test_the_solver_stays_until_the_graph_changes(solvers, monkeypatch):
    monkeypatch.setattr(nx.config.backends.gpusssp, "min_work", 0)
    graph = nx.path_graph(5)
    assert [nx.dijkstra_path_length(graph, 0, target) for target in (3, 4)] == [3, 4]
    assert len(solvers) == 1
    for twin in (pickle.loads(pickle.dumps(graph)), copy.deepcopy(graph)):
        assert nx.dijkstra_path_length(twin, 0, 4) == 4
    graph.add_edge(0, 4, weight=0.5)
    assert nx.dijkstra_path_length(graph, 0, 4) == 0.5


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


def test_the_extras_stay_optional():
    extras = {"matplotlib", "networkx", "pandas", "polars", "pyarrow", "tqdm"}
    for module, unwanted in (("gpusssp", extras), ("networkx", {"gpusssp"})):
        code = f"import sys, {module}; sys.exit(', '.join({unwanted} & set(sys.modules)) or 0)"
        subprocess.run([sys.executable, "-c", code], check=True)
