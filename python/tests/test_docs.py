"""Runs the examples of each page, in order, and checks what they find."""

import re
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from matplotlib import pyplot

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def run(tmp_path, monkeypatch):
    def run_page(name):
        variables = {}
        for code in re.findall(r"```python\n(.*?)```", (DOCS / name).read_text(), re.DOTALL):
            if "torch" not in code:
                exec(code, variables)
        return variables

    monkeypatch.chdir(tmp_path)
    pyplot.switch_backend("agg")
    yield run_page
    pyplot.close("all")


def test_python(run):
    found = run("python.md")
    assert (found["route"].distance, found["route"].sums) == (60, {"km": 80})
    assert found["loads"].arcs.tolist() == [125, 0, 120, 100]
    assert Path("towns.png").read_bytes().startswith(b"\x89PNG")


def test_scipy(run, monkeypatch):
    monkeypatch.setattr("sklearn.manifold._isomap.shortest_path", None)  # so that it is put back
    assert run("scipy.md")["distances"].tolist() == [[0, 2, 5], [np.inf, 0, 3]]


def test_networkx(run):
    found = run("networkx.md")
    assert found["closeness"][0, 0] == pytest.approx(399 / (100 * 400 * 19))
    assert found["graph"].edges(found["route"].arcs) == [("a", "b", 1)]


def test_recipes(run):
    found = run("recipes.md")
    G, home, route, jobs = (found[name] for name in ("G", "home", "route", "jobs"))
    times = nx.single_source_dijkstra_path_length(G, home, weight="travel_time")
    assert route.distance == min(times[hospital] for hospital in found["hospitals"])
    assert found["access"][home] == sum(n for node, n in jobs.items() if times[node] <= 600) > 0
    # The gap, again, from NetworkX's paths under the final travel times.
    nx.set_edge_attributes(G, dict(zip(G.edges, found["times"], strict=True)), "now")
    zones = found["zones"]
    rows = (nx.single_source_dijkstra_path_length(G, zone, weight="now") for zone in zones)
    least = np.sum(found["trips"] * [[row[zone] for zone in zones] for row in rows])
    assert 1 - 1e-3 < least / (found["times"] @ found["flows"]) < 1
