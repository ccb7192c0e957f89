"""Runs the Python and the commands of each page, and follows its links. tests/docs runs the C++."""

import os
import re
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from matplotlib import pyplot

import gpusssp

PROJECT = Path(__file__).parents[2]
DOCS = PROJECT / "docs"
PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]

# A command that names one of these needs the reader's own file, or a graph of gigabytes.
NOT_AT_HAND = re.compile(r"\b(USA-road|streets\.csv|kron\.gr --)")


def blocks(page, language):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    return [text for name, text in fenced if name == language]


def commands(page):
    """Each with the output that follows it, if it stands behind a prompt."""
    for block in blocks(page, "") + blocks(page, "sh"):
        if block.startswith("$ "):
            found = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)
        else:
            found = [(line, None) for line in re.findall(r"^gpusssp .*", block, re.MULTILINE)]
        yield from ((line, shown) for line, shown in found if not NOT_AT_HAND.search(line))


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(PROJECT / "data")
    monkeypatch.chdir(tmp_path)
    installed = Path(gpusssp.__file__).parents[1] / "bin", Path(sys.executable).parent
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, installed)), prepend=os.pathsep)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!https:)([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(commands(page))], ids=lambda page: page.name
)
def test_commands(page):
    """`cat` of a new file shows an input. In an output, "..." stands for anything."""
    # An input may also stand in a block of its own, behind its name and a colon.
    for name, text in re.findall(r"`(\w+\.\w+)`:\n\n```\n(.*?)```", page.read_text(), re.DOTALL):
        Path(name).write_text(text)
    for line, shown in commands(page):
        if line.startswith("cat ") and not Path(line[4:]).exists():
            Path(line[4:]).write_text(shown)
        small = re.sub(r"--scale \d+", "--scale 10", line)
        done = subprocess.run(small, shell=True, capture_output=True, text=True)
        assert done.returncode == 0, f"{line}\n{done.stderr}"
        if shown is not None:
            pattern = ".*".join(map(re.escape, shown.split("...")))
            assert re.fullmatch(pattern, done.stdout, re.DOTALL), f"{line}\n{done.stdout}"


@pytest.fixture
def run():
    def run_page(name, without="torch"):
        variables = {}
        for code in blocks(DOCS / name, "python"):
            if without not in code:
                exec(code, variables)
        return variables

    pyplot.switch_backend("agg")
    yield run_page
    pyplot.close("all")


def test_readme(run):
    found = run("../README.md")
    assert found["route"].distance == found["distances"][0, 42] == 39


def test_python(run, monkeypatch):
    monkeypatch.setattr("sklearn.manifold._isomap.shortest_path", None)  # so that it is put back
    found = run("python.md")
    assert (found["route"].distance, found["route"].sums) == (60, {"km": 80})
    assert found["loads"].arcs.tolist() == [125, 0, 120, 100]
    assert Path("towns.png").read_bytes().startswith(b"\x89PNG")
    assert found["closeness"][0, 0] == pytest.approx(399 / (100 * 400 * 19))
    assert found["distances"].tolist() == [[0, 2, 5], [np.inf, 0, 3]]
    assert found["shifted"].tolist() == [0, 4, -1]


def test_rasters(run):
    found = run("rasters.md")
    assert found["surface"].distances.tolist() == [[0, 12, 32], [15, 30, np.inf]]
    assert found["nearest"].nearest_sources.tolist() == [[7, 9, 9], [7, 9, -1]]
    assert found["walk"].distance == found["access"].distances[367, 167] < 360
    assert Path("clinics.png").read_bytes().startswith(b"\x89PNG")


def test_planning(run):
    Path("roads.csv").write_text(blocks(DOCS / "planning.md", "")[0])
    found = run("planning.md")
    assert found["counted"].arcs.tolist() == [1.5] * 4
    assert found["found"].selected["selected"].loads.arcs == pytest.approx([6, 6, 0, 0])
    assert found["mixed"].classes["lorries"].loads.arcs == pytest.approx([0, 0, 2, 2])
    G, home, route, jobs = (found[name] for name in ("G", "home", "route", "jobs"))
    times = nx.single_source_dijkstra_path_length(G, home, weight="travel_time")
    assert route.distance == min(times[hospital] for hospital in found["hospitals"])
    assert found["access"][home] == sum(n for node, n in jobs.items() if times[node] <= 600) > 0
    # The gap, again, from NetworkX's paths under the final travel times.
    before, change = found["before"], found["after"].loads - found["before"].loads
    nx.set_edge_attributes(G, dict(zip(G.edges, before.times, strict=True)), "now")
    zones = found["zones"]
    rows = (nx.single_source_dijkstra_path_length(G, zone, weight="now") for zone in zones)
    least = np.sum(found["trips"] * [[row[zone] for zone in zones] for row in rows])
    assert 1 - 1e-4 < least / (before.times @ before.loads.arcs) < 1
    assert change.arcs[found["busiest"]] == -before.loads.arcs.max()
    assert Path("closure.png").exists()


def test_maps(run):
    found = run("maps.md", without="pyvrp")
    assert found["route"].distance == pytest.approx(found["matrix"].distances[0, 1])


def test_delivery_tours(run):
    pytest.importorskip("pyvrp")
    found = run("maps.md")
    plan, tours = found["plan"], found["tours"]
    assert plan.is_feasible()
    assert {stop for tour in tours for stop in tour.targets} == set(found["places"].ids)
    assert sum(tour.distances.round().sum() for tour in tours) == plan.duration()
