"""A table means the same in a file and in a DataFrame."""

import io
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import gpusssp
from gpusssp import Graph, InputError, Solver

INF = np.inf


@pytest.fixture(params=["file", "pandas", "polars", "arrow"])
def load(request, tmp_path):
    def from_text(text, keep=(), **options):
        if request.param == "file":
            (tmp_path / "links.csv").write_text(text)
            return gpusssp.read_graph(tmp_path / "links.csv", keep=keep, **options)
        convert = {"pandas": pd.DataFrame, "polars": pl.from_pandas, "arrow": pa.table}
        return Graph.from_table(convert[request.param](pd.read_csv(io.StringIO(text))), **options)

    return from_text


def there_and_back(solver):
    return solver.route(1, 3).distance, solver.route(3, 1).distance


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("km,note,v,u\n4,a,2,1\n5,b,3,2\n", (9, INF)),
        ("Source,Target,Type,Weight\n2,1,Undirected,4\n2,3,Directed,5\n", (9, INF)),
        ("from,to,directed,time\n2,1,False,4\n3,2,False,5\n", (9, 9)),
        ("a_node,b_node,direction,km\n1,2,0,4\n3,2,-1,5\n1,3,-1,2\n", (9, 2)),
        ("u,v,oneway,km\n1,2,False,4\n3,2,False,5\n", (9, 9)),
        ("u,v,oneway,km\n1,2,no,4\n2,1,no,6\n2,3,no,5\n3,2,no,7\n", (9, 13)),
        ("u,v,two_way,km\n2,1,1,4\n2,3,0,5\n", (9, INF)),
        ("id,source,target,cost,reverse_cost\n1,1,2,4,6\n2,3,2,-1,5\n", (9, INF)),
        ("u,v,direction,time_ab,time_ba\n1,2,0,4,6\n2,3,1,5,\n3,2,1,7,\n", (9, 13)),
        ("u,v,km\n1,2,4\n2,3,5\n1,3,inf\n", (9, INF)),
    ],
)
def test_names_decide_columns_and_directions(load, text, expected):
    assert there_and_back(Solver(load(text))) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("u,v,km,time\n1,2,4,5\n", "unclear which"),
        ("u,v,key\n1,2,0\n", "unclear which"),
        ("u,v,oneway,km\n1,2,no,4\n2,1,no,4\n2,3,no,5\n", "only 2 have a row.*directed=True"),
        ("u,v,oneway,km\n1,2,no,4\n2,3,,5\n", "the direction '' under 'oneway'"),
    ],
)
def test_doubts_are_refused(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_the_caller_outranks_the_columns(load):
    text = "u,v,oneway,km\n1,2,no,4\n2,3,no,5\n"
    assert there_and_back(Solver(load(text, directed=True))) == (9, INF)
    assert there_and_back(Solver(load(text.replace("no,", "yes,"), directed=False))) == (9, 9)


def test_each_side_has_its_own_weight_and_sums(load):
    text = "u,v,cost,reverse_cost,climb_id,reverse_climb_id\n1,2,4,6,1,0\n2,3,5,7,2,0\n"
    solver = Solver(load(text, keep=["cost", "climb_id"]))
    assert solver.route(1, 3, sums=["cost", "climb_id"]).sums == {"cost": 9, "climb_id": 3}
    assert solver.route(3, 1, sums=["cost", "climb_id"]).sums == {"cost": 13, "climb_id": 0}


def test_new_weights_open_what_the_table_closed(load):
    solver = Solver(load("u,v,cost,reverse_cost\n1,2,inf,6\n2,3,5,-1\n"))
    assert there_and_back(solver) == (INF, INF)
    solver.set_weights([[4, 6], [5, 7]])
    assert there_and_back(solver) == (9, 13)
    solver = Solver(load("u,v,oneway,km\n2,1,no,inf\n2,3,yes,5\n"))
    solver.set_weights([4, 5])
    assert there_and_back(solver) == (9, INF)


@pytest.mark.parametrize("column", ["u", "km"])
def test_nulls_and_masks_are_missing(column):
    table = {"u": [1, 2], "v": [2, 3], "km": [4, 5]}
    for cells in np.ma.array([1, 2], mask=[0, 1]), pa.array([1, None]).dictionary_encode():
        with pytest.raises(InputError, match=f"'{column}' has .* in row 1"):
            Graph.from_table(table | {column: cells}, "u", "v", "km")


def test_files_take_an_encoding_and_a_decimal_mark(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="cp1252")
        return tmp_path / name

    links = write("links.csv", "from;to;m\nZürich;NA;1.200\n")
    options = {"encoding": "cp1252", "decimal": "comma"}
    with pytest.raises(InputError, match='encoding="windows-1252"'):
        gpusssp.read_graph(links)
    graph = gpusssp.read_graph(links, keep_na=True, **options)
    assert Solver(graph).route("Zürich", "NA").distance == 1200
    trips = write("trips.csv", "o;d;am;pm\nZürich;NA;1;2.000\n")
    assert Solver(graph).read_demand(trips, columns="o,d,pm", **options)[2].tolist() == [2000]
    places = write("places.csv", "name;lat;lon\nZürich;47,5;8,5\nNA;-22;17\n")
    placed = graph.with_coordinates(places, encoding="cp1252")
    assert placed.coordinates.tolist() == [[17, -22], [8.5, 47.5]]


def test_gmns_zones_go_through_the_nodes_beside_the_links(tmp_path):
    (tmp_path / "network").mkdir()
    (tmp_path / "network/link.csv").write_text("from_node_id,to_node_id,length\n1,2,4\n2,3,5\n")
    (tmp_path / "demand.csv").write_text("o_zone_id,d_zone_id,volume\n1,2,10\n")
    graph = pickle.loads(pickle.dumps(gpusssp.read_graph(tmp_path / "network/link.csv")))
    with pytest.raises(InputError, match="zones are not the nodes"):
        Solver(graph).read_demand(tmp_path / "demand.csv")
    (tmp_path / "network/node.csv").write_text("node_id,zone_id\n1,\n2,1\n3,2\n")
    demand = Solver(graph).read_demand(tmp_path / "demand.csv")
    assert [each.tolist() for each in demand] == [[2], [3], [10]]


def test_gmns_zones_are_never_taken_for_nodes(load, tmp_path):
    graph = pickle.loads(pickle.dumps(load("from_node_id,to_node_id,length\n1,2,4\n2,3,5\n")))
    (tmp_path / "demand.csv").write_text("o_zone_id,d_zone_id,volume\n1,2,10\n")
    with pytest.raises(InputError, match="zones are not the nodes"):
        Solver(graph).read_demand(tmp_path / "demand.csv")
    (tmp_path / "node.csv").write_text("node_id,zone_id\n1,\n2,1\n3,2\n")
    demand = Solver(graph).read_demand(tmp_path / "demand.csv")
    assert [each.tolist() for each in demand] == [[2], [3], [10]]
