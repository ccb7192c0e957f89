"""Coordinates, pictures and GeoJSON."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from matplotlib.figure import Figure

import gpusssp
from gpusssp import Graph, InputError, Solver

PLACES = {"d": (3, 0), "c": (2, 1), "b": (1, 1), "a": (0, 0)}
STREET = Graph.from_table(
    {"u": ["c", "a", "b"], "v": ["d", "b", "c"], "w": [1, 2, 4]}, "u", "v", "w", directed=False
)
MAP = STREET.with_coordinates(PLACES)


def draw(*results, graph=MAP, **options):
    ax = gpusssp.draw(graph, *results, ax=Figure().subplots(), **options)
    ax.figure.draw_without_rendering()
    return ax


def x_ranges(lines):
    return [sorted(segment[:, 0].tolist()) for segment in lines.get_segments()]


def test_coordinates_in_every_form():
    expected = [[0, 0], [1, 1], [2, 1], [3, 0]]
    nodes = pd.DataFrame(PLACES | {"elsewhere": (9, 9)}, ["lon", "lat"]).T
    polars = pl.from_pandas(nodes.reset_index())
    for graph in (
        MAP,
        STREET.with_coordinates(expected),
        STREET.with_coordinates(nodes, x="lon", y="lat"),
        STREET.with_coordinates(polars, x="lon", y="lat", label="index"),
    ):
        assert graph.coordinates.tolist() == expected
    with pytest.raises(InputError, match="'d' has no coordinates"):
        STREET.with_coordinates(nodes[1:], x="lon", y="lat")
    with pytest.raises(InputError, match="shape"):
        STREET.with_coordinates(expected[1:])
    with pytest.raises(InputError, match="with_coordinates"):
        draw(graph=STREET)


def test_coordinates_from_files(tmp_path):
    rows, dimacs = tmp_path / "places.csv", tmp_path / "places.co"
    rows.write_text("id,lon,lat\n" + "".join(f"{k},{x},{y}\n" for k, (x, y) in PLACES.items()))
    assert STREET.with_coordinates(rows).coordinates.tolist() == MAP.coordinates.tolist()
    dimacs.write_text("p aux sp co 2\nv 2 -73500000 41000000\nv 1 0 250000\n")
    graph = Graph([0, 1, 1], [1], [1]).with_coordinates(str(dimacs))
    assert graph.coordinates.tolist() == [[0, 0.25], [-73.5, 41]]


def test_draws_a_route():
    solver = Solver(MAP)
    [line] = draw(solver.route("d", "b"), solver.route("a", "d", cutoff=1)).lines
    assert line.get_xydata().tolist() == [[3, 0], [2, 1], [1, 1]]


def test_draws_catchments():
    _, lines, sources = draw(Solver(MAP).solve_nearest(["a", "d"])).collections
    assert x_ranges(lines) == [[2, 3], [2, 3], [0, 1], [0, 1]]
    colours = [tuple(colour) for colour in lines.get_colors()]
    assert colours[0] == colours[1] != colours[2] == colours[3]
    assert sources.get_offsets().tolist() == [[0, 0], [3, 0]]


def test_draws_bands():
    tree = Solver(MAP).solve("a")
    lines = draw(tree, bands=[2, 6]).collections[1]
    assert x_ranges(lines) == [[0, 1], [0, 1], [1, 2], [1, 2]]
    assert lines.norm(lines.get_array()).tolist() == [0, 0, 255, 255]
    assert draw(tree).collections[1].get_array().max() == 7
    with pytest.raises(InputError, match="rising"):
        draw(tree, bands=[6, 2])


def test_draws_loads():
    lines = draw(Solver(MAP).loads(["a", "b"], ["c", "c"], [1, 2])).collections[1]
    assert (x_ranges(lines), list(lines.get_linewidths())) == ([[0, 1], [1, 2]], [2, 6])


def test_degrees_of_longitude_shrink():
    oslo = STREET.with_coordinates(MAP.coordinates / 1000 + np.array([10, 60]))
    assert (draw(graph=oslo).get_aspect(), draw().get_aspect()) == (pytest.approx(2, 1e-3), 1)


def test_geojson():
    solver = Solver(MAP)
    collection = gpusssp.to_geojson(
        MAP,
        solver.route("a", "b", sums="w"),
        solver.pairs(["c", "a"], ["c", "d"], paths=True, cutoff=3),
        solver.solve("d", cutoff=1),
        solver.catchments(["a"], 0),
        solver.loads(["d"], ["c"], [2.5]),
    )
    features = json.loads(json.dumps(collection, allow_nan=False))["features"]
    assert [(*each["geometry"].values(), each["properties"]) for each in features] == [
        ("LineString", [[0, 0], [1, 1]], {"source": "a", "target": "b", "distance": 2, "w": 2}),
        ("LineString", [[2, 1], [2, 1]], {"source": "c", "target": "c", "distance": 0}),
        ("Point", [2, 1], {"vertex": "c", "source": "d", "distance": 1}),
        ("Point", [3, 0], {"vertex": "d", "source": "d", "distance": 0}),
        ("Point", [0, 0], {"vertex": "a", "source": "a", "distance": 0}),
        ("LineString", [[3, 0], [2, 1]], {"arc": 0, "from": "d", "to": "c", "load": 2.5}),
    ]


def test_geojson_takes_only_degrees():
    metres = STREET.with_coordinates(PLACES | {"d": (480_000, 6_670_000)})
    with pytest.raises(InputError, match='"d" lies at 480000, 6670000'):
        gpusssp.to_geojson(metres, Solver(metres).route("a", "b"))


def test_geojson_of_no_path_has_no_features():
    assert gpusssp.to_geojson(MAP, Solver(MAP).route("a", "d", cutoff=1))["features"] == []
