"""`Solver.assign`. The library's own tests hold the method to its gap."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import gpusssp
from gpusssp import GapNotReached, Graph, InputError, Solver, TrafficClass

BRAESS = """<NUMBER OF ZONES> 2
<NUMBER OF NODES> 4
<FIRST THRU NODE> 1
<NUMBER OF LINKS> 5
<END OF METADATA>
~ init_node term_node capacity length free_flow_time b power speed toll link_type ;
1 3 1 100 0.00000001 1000000000 1 0 0 1 ;
1 4 1 100 50 0.02 1 0 0 1 ;
3 2 1 100 50 0.02 1 0 0 1 ;
3 4 1 100 10 0.1 1 0 6.5 1 ;
4 2 1 100 0.00000001 1000000000 1 0 0 1 ;
""".replace(" 1 ;", " 1\t;")
BRIDGE = np.arange(5) == 3
TRIPS = [1], [2], [6]


@pytest.fixture
def solver(tmp_path, backend):
    (tmp_path / "net.tntp").write_text(BRAESS)
    return Solver(gpusssp.read_graph(tmp_path / "net.tntp", keep=["toll"]), backend=backend)


def close(found, expected):
    assert_allclose(found, expected, atol=1e-3)


def test_a_closure_study(solver):
    heard = []
    before = solver.assign(*TRIPS, gap=1e-9, select=[3], progress=lambda *now: heard.append(now))
    close(before.loads.arcs, [4, 2, 2, 2, 4])
    close(before.selected["selected"].loads.arcs, [2, 0, 0, 2, 2])
    close(before.classes[None].to_frame().iloc[0], [1, 2, 6, 92, 92, 2])
    assert list(before.to_frame()) == ["arc", "from", "to", "load", "time", "cost"]
    assert all(before.gaps[iteration - 1] == gap for iteration, gap in heard)
    assert solver.route(1, 2).distance == pytest.approx(10)

    solver.set_weights(closed=BRIDGE)
    after = solver.assign(*TRIPS, gap=1e-9, start=before)
    close(after.time_matrix, [83])
    close((after.loads - before.loads).arcs, [-1, 1, 1, -2, -1])
    assert after.times[3] == np.inf


def test_classes_and_fixed_costs(solver):
    close(solver.assign(*TRIPS, fixed_cost="toll", gap=1e-9).loads.arcs, [3.5, 2.5, 2.5, 1, 3.5])
    classes = {
        "car": TrafficClass([1], [2], [1]),
        "lorry": TrafficClass([1], [2], [[2]], car_equivalent=2.5, closed=BRIDGE),
    }
    found = solver.assign(classes=classes, gap=1e-9)
    close(found.to_frame()["load_lorry"], [1, 1, 1, 0, 1])
    close(found.classes["lorry"].time_matrix, [[87.5]])
    assert solver.assign(classes=classes, start=pickle.loads(pickle.dumps(found))).iterations == 1
    with pytest.raises(InputError, match="each class"):
        _ = found.time_matrix


def test_it_goes_on_from_a_gap_that_it_missed(solver):
    with pytest.raises(GapNotReached, match="after 2 iterations") as caught:
        solver.assign(*TRIPS, max_iterations=2)
    last = caught.value.last
    assert solver.assign(*TRIPS, start=last).gaps[0] == last.gap > 1e-5
    close(solver.assign([1], [2], [2], start=last).loads.arcs, [2, 0, 0, 2, 2])


def test_each_direction_congests_by_itself(backend):
    streets = pd.DataFrame({"from": ["a", "c"], "to": ["b", "c"], "time": 10, "capacity": 100})
    solver = Solver(Graph.from_table(streets, weight="time", directed=False), backend=backend)
    trips = pd.DataFrame([[0, 100, 7], [200, 0, 0]], list("ab"), list("abc"))
    with pytest.warns(gpusssp.UnservedDemandWarning, match="7 of the demand"):
        found = solver.assign(trips.index, trips.columns, trips)
    close(found.times[0], [11.5, 34])
    close(found.time_matrix, [[0, 11.5, np.inf], [34, 0, np.inf]])


def test_selected_arcs_are_never_guessed():
    rows = {"from": [1, 1, 2], "to": [3, 2, 3], "time": [9, 1, 1], "capacity": 99}
    streets = pd.DataFrame(rows, [2, 1, 0])
    solver = Solver(Graph.from_table(streets, weight="time"))
    is_slow = streets["time"] > 1
    for select in (is_slow, streets.index[is_slow], {0}):
        assert solver.assign([1], [3], [6], select=select).selected["selected"].trips == 0
    assert solver.assign([1], [3], [6], select=streets.index[2:]).selected["selected"].trips == 6
    for select, message in (
        (is_slow.astype(int), "list of arcs or a mask"),
        ([(1, 2)], "not their ends"),
        (pd.Index([7]), "no row of the graph is 7"),
    ):
        with pytest.raises(InputError, match=message):
            solver.assign([1], [3], [6], select=select)


def test_a_start_that_no_class_can_use_is_refused(solver):
    with pytest.raises(InputError, match=r"none of \['car'\]"):
        solver.assign(classes={"car": TrafficClass(*TRIPS)}, start=solver.assign(*TRIPS))
    other = Solver(Graph.from_table({"from": [1], "to": [2], "time": [1]}, weight="time"))
    with pytest.raises(InputError, match="network with 5 arcs, and this one has 1"):
        other.assign(*TRIPS, capacity=1, start=solver.assign(*TRIPS))


@pytest.mark.parametrize("curve", ["alpha,beta", "b,power", "VDF_alpha,VDF_beta"])
def test_a_file_has_its_own_curves(tmp_path, curve):
    (tmp_path / "links.csv").write_text(f"from,to,time,capacity,{curve}\n1,2,10,50,1,2\n")
    graph = gpusssp.read_graph(tmp_path / "links.csv", columns=["from", "to", "time"])
    found = Solver(graph).assign([1], [2], [100])
    assert_allclose(found.objective, 10 * 100 * (1 + 2**2 / 3))


def test_a_capacity_beside_lanes_must_be_named():
    streets = {"from": [1], "to": [2], "time": [1], "capacity": [3], "lanes": [2]}
    solver = Solver(Graph.from_table(streets, weight="time"))
    with pytest.raises(InputError, match="each lane"):
        solver.assign(*TRIPS)
    close(solver.assign(*TRIPS, capacity=6).times, [1.15])


def test_demand_from_an_omx_file(solver, tmp_path):
    openmatrix, path = pytest.importorskip("openmatrix"), tmp_path / "trips.omx"
    with openmatrix.open_file(path, "w") as file:
        file["cars"] = np.array([[0, 0], [6, 0.0]])
        file.create_mapping("zone", [2, 1])
    close(solver.assign(*solver.read_demand(path), gap=1e-9).loads.arcs, [4, 2, 2, 2, 4])
    with openmatrix.open_file(path, "a") as file:
        file["lorries"] = np.ones((2, 2))
    with pytest.raises(InputError, match=r"matrix=.*lorries"):
        solver.read_demand(path)
    assert solver.read_omx(path, "lorries", [3, 4])[0].tolist() == [3, 4]
    with pytest.raises(InputError, match="3 zones"):
        solver.read_omx(path, "cars", [1, 2, 3])


def test_another_networks_trip_table_is_refused(solver, tmp_path):
    path, trips = tmp_path / "trips.tntp", "<END OF METADATA>\nOrigin 1\n2 : 6;\n"
    path.write_text(f"<NUMBER OF ZONES> 2\n{trips}")
    assert solver.read_demand(path)[2].tolist() == [6]
    path.write_text(f"<NUMBER OF ZONES> 3\n{trips}")
    stored = pickle.dumps(gpusssp.read_graph(tmp_path / "net.tntp"))
    for each in (solver, Solver(pickle.loads(stored))):
        with pytest.raises(InputError, match="a network of 3 zones, but the graph has 2"):
            each.read_demand(path)
