"""What has labels or names goes by them, however it is wrapped, or is refused."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from gpusssp import Graph, InputError, Solver


@pytest.fixture
def links():
    return pd.DataFrame({"from": [30, 10, 10, 20], "to": [10, 20, 30, 30], "w": [1, 2, 9, 3]})


def test_a_dictionary_of_series_is_aligned(links):
    table = dict(links.items())
    assert Graph.from_table(table | {"w": links.w.sort_values()}).weights.tolist() == [1, 2, 9, 3]
    with pytest.raises(InputError, match="labels are not those of from"):
        Graph.from_table(table | {"w": links.w.set_axis([5, 6, 7, 8])})


@pytest.mark.parametrize("order", [[2, 3, 1, 0], slice(None, None, -1), slice(None)])
@pytest.mark.parametrize("name", [None, "link_id"])
@pytest.mark.parametrize("kind", ["dictionary", "arrow", "parquet"])
def test_the_index_outlives_the_data_frame(links, order, name, kind, tmp_path):
    links = links.rename_axis(name)
    moved, path = links.iloc[order], tmp_path / "links.parquet"
    moved.to_parquet(path)
    table = {"dictionary": dict(moved.items()), "arrow": pa.table(moved), "parquet": path}[kind]
    solver = Solver(Graph.from_table(table))
    for weights in (moved.w, links.w):
        solver.set_weights(weights)
        assert solver.route(10, 30).distance == 5


def test_a_stored_index_is_no_weight(links):
    ends = links.iloc[[2, 3, 1, 0], :2]
    stored = pa.table(ends)
    for table in stored, pl.from_arrow(stored), pd.read_csv(io.StringIO(ends.to_csv())):
        assert Graph.from_table(table).weights.tolist() == [1, 1, 1, 1]
    stored = pa.table(links.set_index(["from", "to"]).rename_axis([None, None]))
    graph = Graph.from_table(stored, "__index_level_0__", "__index_level_1__", "w")
    assert Solver(graph).route(10, 30).distance == 5


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_names_tell_sources_from_targets(links, make):
    solver = Solver(Graph.from_table(links))
    assert solver.pair_distances(make({"destination": [30], "origin": [10]})).tolist() == [5]
    assert solver.pair_distances(make({"home": [30], "id": [10]})).tolist() == [1]
    with pytest.raises(InputError, match="unclear which of the columns"):
        solver.pair_distances(make({"target": [30], "home": [10]}))


@pytest.mark.parametrize(
    "names", [("forward", "backward"), ("cost", "reverse_cost"), ("time_ab", "time_ba")]
)
def test_the_backward_column_cannot_come_first(links, names):
    solver = Solver(Graph.from_table(links, directed=False))
    weights = pd.DataFrame([[1, 7]] * 4, columns=list(names))
    solver.set_weights(weights)
    assert solver.route(30, 10).distance == 1
    with pytest.raises(InputError, match="forward column first"):
        solver.set_weights(weights.iloc[:, ::-1])


def test_rows_of_demand_keep_their_labels_and_masks(links):
    solver = Solver(Graph.from_table(links))
    with pytest.raises(InputError, match="one DataFrame"):
        solver.loads([10], [30, 20], [pd.Series({20: 1, 30: 2})])
    with pytest.raises(InputError, match="nan"):
        solver.loads([10], [30, 20], [np.ma.array([1, 2], mask=[0, 1])])


def test_positions_in_a_frame_of_loads_are_not_the_tables_labels(links):
    solver = Solver(Graph.from_table(links.sort_values("w")))
    frame = solver.loads([10], [30], [5]).to_frame()
    with pytest.raises(InputError, match="labels are not those"):
        solver.set_weights(frame["load"])
    solver.set_weights(closed=frame.set_index("arc")["load"] > 0)
    assert solver.route(10, 30).distance == 9


def test_a_series_of_places(links):
    graph = Graph.from_table(links)
    placed = graph.with_coordinates(pd.Series({30: (1, 2), 20: (3, 4), 10: (5, 6)}))
    assert placed.coordinates.tolist() == [[5, 6], [3, 4], [1, 2]]
    placed.columns["toll"] = np.ones(4)
    assert "toll" not in graph.columns


@pytest.mark.parametrize("levels", [None, ["u", "v"], ["v", "u"]])
def test_the_names_of_levels_tell_the_ends_apart(levels):
    table = pd.DataFrame({"u": [1, 2], "v": [2, 1], "w": [1, 5]})
    solver = Solver(Graph.from_table(table if levels is None else table.set_index(levels)))
    rows = pd.DataFrame({"origin": [1, 2], "destination": [2, 1], "n": [10, 20]})
    for first, second in ("origin", "destination"), ("destination", "origin"):
        by_pair = rows.set_index([first, second])["n"]
        solver.set_weights(by_pair)
        assert solver.route(1, 2).distance == 10
        assert solver.loads([1, 2], [2, 1], by_pair).arcs.tolist() == [10, 20]
        assert solver.loads([1, 2], [1, 2], by_pair.unstack(fill_value=0)).arcs.tolist() == [10, 20]
