"""Betweenness and centrality within a radius, against igraph."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from gpusssp import Graph, InputError, Solver, read_graph

igraph = pytest.importorskip("igraph")

SHARED = Path(os.environ.get("GPUSSSP_SHARED_DIR", Path(__file__).parents[3] / "shared"))
COUNT = 150


def random_graphs(weighing, directed):
    """With hubs, loops, parallel arcs, islands and many ties."""
    rng = np.random.default_rng(4)
    tails, heads = rng.integers(0, COUNT - 5, 500), (rng.random(500) ** 3 * 140).astype(int)
    weights = {
        "whole": rng.integers(1, 4, 500),
        "tenths": rng.integers(1, 6, 500) / 10,
        "real": rng.random(500) + 0.01,
    }[weighing]
    theirs = igraph.Graph(COUNT, np.column_stack((tails, heads)).tolist(), directed)
    both = weights if directed else np.column_stack((weights, weights))
    return Graph.from_arcs(COUNT, tails, heads, both), theirs, weights


@pytest.mark.parametrize("directed", [True, False])
@pytest.mark.parametrize("weighing", ["whole", "tenths", "real"])
@pytest.mark.parametrize("part", ["all", "cutoff", "subset"])
def test_it_agrees_with_igraph(backend, weighing, directed, part):
    graph, theirs, weights = random_graphs(weighing, directed)
    given = {
        "all": {},
        "cutoff": {"cutoff": 3.5 if weighing == "whole" else 0.65},
        "subset": {"sources": list(range(0, COUNT, 3)), "targets": list(range(20, 60))},
    }[part]
    found = Solver(graph, backend=backend).betweenness(**given)
    pairs = 1 if directed else 2
    assert_allclose(found.vertices / pairs, theirs.betweenness(weights=weights, **given), 1e-12)
    assert_allclose(found.arcs / pairs, theirs.edge_betweenness(weights=weights, **given), 1e-12)


@pytest.mark.parametrize("name", ["rome99.gr", "netscience.mtx", "wiki-Vote.txt.gz"])
def test_real_graphs_agree_with_igraph(backend, name):
    if not (SHARED / "graphs" / name).exists():
        pytest.skip("no shared graphs")
    offsets, heads, weights = read_graph(SHARED / "graphs" / name).to_csr()
    count = len(offsets) - 1
    tails = np.repeat(np.arange(count), np.diff(offsets).astype(int))
    theirs = igraph.Graph(count, np.column_stack((tails, heads)).tolist(), True)
    given = {"sources": list(range(0, count, 40))}
    found = Solver(Graph(offsets, heads, weights), backend=backend).betweenness(**given)
    assert_allclose(found.vertices, theirs.betweenness(weights=weights.tolist(), **given), 1e-11)
    assert_allclose(found.arcs, theirs.edge_betweenness(weights=weights.tolist(), **given), 1e-11)


def test_labels_weights_and_closures(backend):
    streets = pd.DataFrame({"from": list("abac"), "to": list("bdcd"), "km": [1, 1, 1, 1]})
    solver = Solver(Graph.from_table(streets), backend=backend)
    found = solver.betweenness(source_weights={"a": 10}, target_weights={"d": 3, "b": 1})
    assert found.to_frame()["betweenness"].to_dict() == {"a": 0, "b": 15, "c": 15, "d": 0}
    assert found.arcs.tolist() == [25, 15, 15, 15]
    solver.set_weights(closed=streets["to"] == "c")
    assert solver.betweenness(["a"]).arcs.tolist() == [2, 1, 0, 0]
    assert not solver.betweenness([]).arcs.any()
    assert not solver.betweenness(targets=[]).arcs.any()
    for bad in ({"sample": 0}, {"seed": -1}, {"source_weights": {"a": -1}}, {"targets": ["x"]}):
        with pytest.raises(InputError):
            solver.betweenness(**bad)


def test_a_sample_follows_its_seed_and_estimates_the_whole(backend):
    solver = Solver(random_graphs("real", False)[0], backend=backend)
    first, again, other = (solver.betweenness(sample=50, seed=seed).arcs for seed in (1, 1, 2))
    assert first.tobytes() == again.tobytes() != other.tobytes()
    whole = solver.betweenness().arcs
    assert first.sum() == pytest.approx(whole.sum(), rel=0.15)
    assert solver.betweenness(sample=COUNT + 1).arcs.tobytes() == whole.tobytes()


def test_closeness_and_harmonic_centrality_within_radii(backend):
    graph, theirs, weights = random_graphs("real", True)
    radii, decays = [0.5, 1.2], ["none", "distance", "inverse"]
    totals = Solver(graph, backend=backend).totals(
        range(COUNT), np.ones(COUNT), radii, decay=decays
    )
    for radius, (count, lengths, harmonic) in zip(radii, totals.transpose(1, 2, 0), strict=True):
        given = {"mode": "out", "cutoff": radius, "weights": weights}
        assert_allclose(harmonic, theirs.harmonic_centrality(normalized=False, **given), 1e-12)
        with np.errstate(invalid="ignore"):
            assert_allclose((count - 1) / lengths, theirs.closeness(**given), 1e-12)


def test_totals_of_a_table(backend):
    streets = {"from": ["a", "b"], "to": ["b", "c"], "km": [1, 2]}
    solver = Solver(Graph.from_table(streets), backend=backend)
    places = pd.DataFrame({"jobs": [8, 4], "shops": [0, 1]}, index=["c", "b"])
    assert solver.totals(["a"], places, 4, decay="linear").tolist() == [[5, 0.75]]
    found = solver.totals(["a"], places["jobs"], None, decay="exponential", rate=np.log(2))
    assert found == pytest.approx([3])
    for decay in ("linear", "exponential", "steep"):
        with pytest.raises(InputError):
            solver.totals(["a"], places, None, decay=decay)


def test_an_inverse_that_overflows_is_an_error(backend):
    solver = Solver(Graph.from_arcs(2, [0], [1], [5e-324]), backend=backend)
    with pytest.raises(InputError, match="inverse overflows"):
        solver.totals([0], [1, 1], None, decay="inverse")
