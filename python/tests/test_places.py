"""Turns, places and the bends of streets, on graphs of any origin."""

import math
import pickle
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import gpusssp
from gpusssp import Graph, InputError, Solver

# From a to c by b, or round by d.
ROWS = {"u": ["a", "b", "b", "d", "c"], "v": ["b", "c", "d", "b", "e"], "w": [1, 2, 4, 8, 16]}
LOOP = Graph.from_table(ROWS, "u", "v", "w")
BAN = [("a", "b", "c", math.inf)]


def test_turns_in_every_form(tmp_path):
    pl = pytest.importorskip("polars")
    table = pd.DataFrame({"penalty": [math.inf], "via": "b", "to_node": "c", "from_node": "a"})
    table.to_csv(tmp_path / "turns.csv")
    for turns in (BAN, table, pl.from_pandas(table), tmp_path / "turns.csv"):
        assert Solver(LOOP.with_turns(turns)).route("a", "c").path == list("abdbc")
    with pytest.raises(InputError, match="the turn a, b, e needs an arc from b to e"):
        LOOP.with_turns([("a", "b", "e", 1)])
    with pytest.raises(InputError, match="unclear which"):
        LOOP.with_turns(table.drop(columns="penalty").assign(banned=True))


def test_every_query_obeys_turns(backend):
    graph = pickle.loads(pickle.dumps(LOOP.with_turns(BAN).with_turns([("b", "c", "e", 0.5)])))
    solver = Solver(graph, backend=backend)
    tree = solver.solve("a", arcs=True)
    assert tree.distances.tolist() == [0, 1, 15, 5, 31.5]
    assert (tree.path_to("e"), tree.arcs_to("e")) == (list("abdbce"), [0, 2, 3, 1, 4])
    trees = solver.solve_each(["e", "a"], predecessors=True)
    assert [each.path_to("c") for each in trees] == [[], list("abdbc")]
    assert solver.loads(["a", "b"], ["c", "c"], [1, 2]).arcs.tolist() == [1, 3, 1, 1, 0]
    solver.set_weights([1, 1, 1, 1, 1])
    assert solver.route("a", "e").distance == 5.5
    assert Solver(graph.without_turns()).route("a", "e").distance == 19
    assert Solver(graph.without_turns(keep_bans=True)).route("a", "e").distance == 31
    with pytest.raises(InputError, match="without_turns"):
        graph.to_scipy()


def like_osmnx():
    """Two streets between 1 and 2, in metres: the faster is the one that bends."""
    graph = nx.MultiDiGraph(crs="EPSG:32633")
    origin = np.array([500_000, 5_000_000])
    for node, x in ((1, 0), (2, 100), (3, 200)):
        graph.add_node(node, x=origin[0] + x, y=origin[1])
    bend = origin + np.array([(0, 0), (0, 50), (100, 50), (100, 0)])
    for ends, points in (((1, 2), bend), ((2, 1), bend[::-1])):
        line = SimpleNamespace(geom_type="LineString", is_empty=False, coords=points)
        graph.add_edge(*ends, time=20, geometry=line)
    graph.add_edges_from([(1, 2), (2, 3), (3, 2)], time=50)
    return Graph.from_networkx(graph, "time"), origin


STREETS, ORIGIN = like_osmnx()
SHOPS = pd.DataFrame(
    ORIGIN + np.array([(25, 53), (75, 46), (150, -5)]), ["p", "q", "r"], ["x", "y"]
)
MATRIX = [[0, 5, 37.5], [5, 0, 32.5], [37.5, 32.5, 0]]


def test_places_in_every_form(tmp_path):
    geopandas, pl = map(pytest.importorskip, ("geopandas", "polars"))
    points = geopandas.GeoSeries.from_xy(SHOPS.x, SHOPS.y, crs=STREETS.crs).to_crs(4326)
    degrees = pd.DataFrame({"Latitude": points.y, "Longitude": points.x, "shop id": SHOPS.index})
    degrees.to_csv(tmp_path / "shops.csv", sep=";", decimal=",", index=False)
    solver = Solver(STREETS)
    for places in (
        SHOPS,
        points,
        points.to_frame(),
        degrees,
        pl.from_pandas(degrees),
        STREETS.snap(tmp_path / "shops.csv"),
        STREETS.snap({"id": list("pqr"), "lon": list(points.x), "lat": list(points.y)}),
        STREETS.snap(dict(zip(SHOPS.index, SHOPS.to_numpy(), strict=True))),
        pickle.loads(pickle.dumps(STREETS)).snap(SHOPS),
    ):
        matrix = solver.matrix(places, places)
        np.testing.assert_allclose(matrix.distances, MATRIX, atol=1e-6)
        assert matrix.sources.tolist() == matrix.places.to_frame().index.tolist() == list("pqr")
        np.testing.assert_allclose(matrix.places.metres, [3, 4, 5], atol=1e-6)


def test_places_keep_the_ids_of_a_table():
    geopandas = pytest.importorskip("geopandas")
    table = SHOPS.reset_index(names="customer").assign(post_code=[7, 8, 9])
    points = geopandas.GeoDataFrame(table[["customer", "post_code"]])
    points = points.set_geometry(geopandas.points_from_xy(table.x, table.y), crs=STREETS.crs)
    for places in (table, points):
        assert list(STREETS.snap(places)) == list("pqr")
        assert list(STREETS.snap(places.assign(customer=[3, 1, 2]))) == [3, 1, 2]
        assert list(STREETS.snap(places.assign(customer=[0.5, 1, 2]))) == [0, 1, 2]
        assert list(STREETS.snap(places.assign(customer="same"))) == [0, 1, 2]
        assert list(STREETS.snap(places, columns=["post_code"])) == [7, 8, 9]


def test_a_place_that_is_snapped_again_is_where_it_was(backend):
    ring = Graph.from_arcs(3, [0, 1, 2], [1, 2, 0], [60.0, 60, 60])
    ring = ring.with_coordinates([(8, 47), (8.001, 47.0002), (8.0004, 47.001)])
    places = ring.snap(np.random.default_rng(1).random((50, 2)) / 1000 + (8, 47))
    again = Solver(ring, backend=backend).pairs(places, ring.snap(places.points))
    assert not again.distances.any()


def test_every_query_takes_places(backend):
    solver, shops = Solver(STREETS, backend=backend), STREETS.snap(SHOPS)
    assert solver.route(shops["p"], shops["r"]).path == ["p", 2, "r"]
    assert solver.route_nearest(shops[["p", "q"]], 3).path == ["q", 2, 3]
    assert solver.pairs(shops, [3, 3, 1]).distances.tolist() == [62.5, 57.5, 45]
    assert solver.distance_matrix(shops.take([2])).tolist() == [[45, 25, 25]]
    tree = solver.solve_nearest(shops, predecessors=True)
    assert (tree.nearest_sources.tolist(), tree.path_to(2)) == (list("pqr"), ["q", 2])
    assert solver.catchments(shops, 10).to_frame().to_numpy().tolist() == [
        ["p", 1, 7.5],
        ["q", 2, 7.5],
    ]
    assert solver.totals(shops, {1: 1, 2: 10}, 15).tolist() == [11, 11, 0]
    assert solver.k_nearest(shops, 2).sources[2].tolist() == ["r", "q"]
    demand = pd.DataFrame({"r": [2, 1]}, ["q", "p"])
    loads = solver.loads(shops[["p", "q"]], shops["r"], demand)
    assert STREETS.edges(loads.arcs.nonzero()[0]) == [(1, 2, 0), (2, 3, 0)]
    assert loads.arcs.max() == 3


def test_a_solver_keeps_the_arrays_of_a_graph_with_turns_or_coordinates():
    count = 100_000  # so that freed arrays go back to the system
    chain = Graph(
        np.append(np.arange(count), count - 1), np.arange(1, count), np.full(count - 1, 2)
    )
    chain = chain.with_coordinates(np.column_stack((np.arange(count), np.zeros(count))))
    for graph in (chain, chain.with_turns([(0, 1, 2, 0.5)])):
        assert Solver(graph).route(graph.snap([(7.25, 1)]), 9).distance == 3.5


def test_places_leave_the_hierarchy_alone(gpu):
    solver = Solver(STREETS, hierarchy="on")
    solver.matrix(SHOPS, SHOPS)
    built = solver.hierarchy.build_ms
    solver.matrix(SHOPS + 1, SHOPS - 1)
    assert solver.hierarchy.build_ms == built > 0


def test_bad_places_are_named():
    street = Graph.from_arcs(2, [0], [1], [[1, 1]]).with_coordinates([(8, 47), (8.01, 47)])
    for places, cause in (
        ({"home": (47, 8)}, "'home' .* from the nearest street.* swapped"),
        ({"home": (8, 48)}, "'home' .* 111195 m .*max_metres"),
        ({"home": (8, math.nan)}, "'home' has no coordinates"),
        (pd.DataFrame({"id": [7, 7], "lon": [8, 8.01], "lat": 47}), "two different places .* 7"),
        (pd.DataFrame({"a": [8], "b": [47]}), "unclear which"),
    ):
        with pytest.raises(InputError, match=cause):
            street.snap(places)
    assert street.snap([(8, 48)], max_metres=math.inf).points[0] == pytest.approx([8, 47], 1e-4)
    with pytest.raises(InputError, match="not places"):
        Solver(street).betweenness(street.snap([(8, 47)]))
    with pytest.raises(InputError, match="with_coordinates"):
        Solver(LOOP).solve_nearest(SHOPS)


def drawn(*results):
    return gpusssp.draw(STREETS, *results, ax=Figure().subplots())


@pytest.mark.parametrize("reverse", [False, True])
def test_pictures_follow_the_bends(reverse):
    solver, shops = Solver(STREETS, reverse=reverse), STREETS.snap(SHOPS)
    [line] = drawn(solver.route(shops["q"], shops["r"])).lines
    expected = [[75, 50], [100, 50], [100, 0], [150, 0]]
    np.testing.assert_allclose(line.get_xydata() - ORIGIN, expected[:: -1 if reverse else 1])
    for result in (
        solver.loads([1], [2], [1]),
        solver.pairs([1], [2], paths=True),
        solver.solve_nearest(shops["p"]),
    ):
        assert max(map(len, drawn(result).collections[1].get_segments())) == 4


def test_geojson_follows_the_bends():
    geopandas, shapely = map(pytest.importorskip, ("geopandas", "shapely"))
    edges = geopandas.GeoDataFrame(
        {"u": [1], "v": [2], "w": [4]},
        geometry=[shapely.LineString([(2, 0), (2, 1), (0, 1), (0, 0)])],
    )
    graph = Graph.from_table(edges, "u", "v", "w", directed=False)
    graph = graph.with_coordinates({1: (0, 0), 2: (2, 0)}, projected=True)
    solver, place = Solver(graph), graph.snap({"p": (1, 1.5)})
    results = solver.route(2, place), solver.loads([1], [2], [1]), solver.solve(2, arcs=True), place
    features = gpusssp.to_geojson(graph, *results, streets=True)["features"]
    whole = [[0, 0], [0, 1], [2, 1], [2, 0]]
    lines = [each["geometry"]["coordinates"] for each in features]
    assert lines == [[[2, 0], [2, 1], [1, 1]], whole, whole[::-1], [1, 1]]
    assert features[0]["properties"] == {"source": 2, "target": "p", "distance": 2}
    moved = graph.with_coordinates({1: (50, 50), 2: (52, 50)})
    [line] = gpusssp.to_geojson(moved, Solver(moved).route(1, 2))["features"]
    assert line["geometry"]["coordinates"] == [[50, 50], [52, 50]]


def test_places_where_vertices_belong_are_named_as_such():
    solver = Solver(Graph.from_arcs(2, [0], [1], [1]))
    with pytest.raises(InputError, match=r"graph\.snap"):
        solver.route((8.5, 47.4), 1)
    with pytest.raises(InputError, match="not a table or places"):
        solver.betweenness(pd.DataFrame({"lon": [8.5], "lat": [47.4]}))
