from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from gpusssp import Graph, InputError, Solver

A, B, C = 2**60 + 1, 2**60 + 2, 2**60 + 3
STREETS = {
    "u": [B, A, A],
    "v": [C, B, B],
    "name": ["High", "Long", None],
    "time": [1.5, 5.0, 3.0],
    "toll": [7, 0, 2],
}


@pytest.fixture(params=["pandas", "indexed", "nullable", "polars", "arrow", "stream", "parquet"])
def convert(request, tmp_path):
    def to_parquet(columns):
        pl.DataFrame(columns).write_parquet(tmp_path / "streets.parquet")
        return tmp_path / "streets.parquet"

    return {
        "pandas": pd.DataFrame,
        "indexed": lambda columns: pd.DataFrame(columns).set_index(["u", "v"]),
        "nullable": lambda columns: pa.table(columns).to_pandas(types_mapper=pd.ArrowDtype),
        "polars": pl.DataFrame,
        "arrow": pa.table,
        "stream": lambda columns: pa.table(columns).to_reader(),
        "parquet": to_parquet,
    }[request.param]


def test_long_ids_parallel_rows_and_other_columns(convert):
    graph = Graph.from_table(convert(STREETS), "u", "v", "time")
    assert (graph.labels.tolist(), list(graph.columns)) == ([A, B, C], ["time", "toll"])
    route = Solver(graph).route(A, C, arcs=True, sums="toll")
    assert (route.distance, route.path, route.arcs) == (4.5, [A, B, C], [2, 0])
    assert route.sums == {"toll": 9}
    expected = {"from": [A, B], "to": [B, C], "time": [3, 1.5], "toll": [2, 7]}
    assert graph.to_frame(route.arcs).to_dict("list") == expected


def test_text_ids_stay_text(convert):
    table = convert({"u": ["01", "1"], "v": ["1", "NA"]})
    graph = Graph.from_table(table, "u", "v", None)
    assert Solver(graph).route("01", "NA").path == ["01", "1", "NA"]


@pytest.mark.parametrize(
    ("columns", "error", "message"),
    [
        ({"u": [B, None, A]}, InputError, "'u' has no id in row 1"),
        ({"u": ["b", "a", None]}, InputError, "'u' has no id in row 2"),
        ({"v": [float(C), 1.0, 2.0]}, InputError, "rounded"),
        ({"v": [str(C), str(B), str(B)]}, InputError, f"both {B} and '{B}'"),
        ({"time": [1.0, None, 2.0]}, InputError, "'time' has nan in row 1"),
        ({"time": [1, 2, -3]}, InputError, "'time' has -3 in row 2"),
        ({"time": ["1", "2", "3"]}, TypeError, "'time' must hold numbers"),
    ],
)
def test_bad_columns(convert, columns, error, message):
    with pytest.raises(error, match=message):
        Graph.from_table(convert(STREETS | columns), "u", "v", "time")


def test_bad_tables():
    frame = pd.DataFrame(STREETS)
    with pytest.raises(InputError, match="no column 'length', only 'u', 'v'"):
        Graph.from_table(frame, "u", "v", "length")
    with pytest.raises(InputError, match="no rows"):
        Graph.from_table(frame[:0], "u", "v", "time")
    with pytest.raises(InputError, match="two columns named 'time'"):
        Graph.from_table(frame.rename(columns={"toll": "time"}), "u", "v", "time")
    with pytest.raises(TypeError, match="not timedelta64"):
        Graph.from_table(frame.assign(time=pd.Timedelta("1s")), "u", "v", "time")
    with pytest.raises(TypeError, match="not LazyFrame"):
        Graph.from_table(pl.LazyFrame(STREETS), "u", "v", "time")


def test_categories_whole_reals_and_decimals():
    categories = pd.DataFrame({"u": ["b", "a"], "v": ["c", "b"]}, dtype="category")
    assert Graph.from_table(categories, "u", "v", None).edges() == [("b", "c"), ("a", "b")]
    mixed = {"u": np.float64([1, 2]), "v": np.uint8([2, 3]), "w": [Decimal("0.5"), Decimal(2)]}
    graph = Graph.from_table(mixed, "u", "v", "w")
    assert (graph.labels.dtype, Solver(graph).route(1, 3).distance) == (np.int64, 2.5)


def test_rows_that_lead_both_ways():
    table = {"u": [1, 2, 1], "v": [2, 3, 3], "cost": [4, -1, -1], "back": [6, 2, -1]}
    graph = Graph.from_table(table, "u", "v", "cost", reverse_weight="back")
    solver = Solver(graph)
    expected = [[0, 4, np.inf], [6, 0, np.inf], [8, 2, 0]]
    assert solver.distance_matrix([1, 2, 3], [1, 2, 3]).tolist() == expected
    assert solver.route(3, 1, arcs=True).arcs == [1, 0]
    assert graph.edges() == [(1, 2), (2, 3), (1, 3)]
    undirected = Graph.from_table(STREETS, "u", "v", "time", directed=False)
    assert Solver(undirected).route(C, A, arcs=True).arcs == [0, 2]
