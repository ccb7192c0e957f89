"""The rules of OpenStreetMap files, each on a small map of its own."""

import bz2
import gzip
import math
import os
import subprocess
import sys
from pathlib import Path

import osmium
import pandas as pd
import pytest

import gpusssp
from gpusssp import InputError, Solver

TOWN = Path(__file__).parents[2] / "data" / "town.osm"
MAPS = Path(os.environ.get("GPUSSSP_SHARED_DIR", Path(__file__).parents[3] / "shared")) / "maps"

# Nodes go by their digits, and are 100 m apart.
#   1 2 3
#   4 5 6
#   7 8 9
NODES = {
    node: ((node - 1) % 3 * 100 / 111_319.49, (9 - node) // 3 * 100 / 110_574.28)
    for node in range(1, 10)
}
STREET = "highway=residential"


def tags(text):
    pairs = (each.replace("~", " ").split("=", 1) for each in text.split())
    return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in pairs)


def xml(ways, nodes=None, relations=(), sign=1):
    """A way's id is its digits. A relation is its tags, and its from, via and to members."""
    parts = [
        f'<node id="{sign * node}" lon="{lon:.7f}" lat="{lat:.7f}">'
        f"{tags((nodes or {}).get(node, ''))}</node>"
        for node, (lon, lat) in NODES.items()
    ]
    for way, text in ways.items():
        refs = "".join(f'<nd ref="{sign * int(node)}"/>' for node in str(way))
        parts.append(f'<way id="{sign * way}">{refs}{tags(text)}</way>')
    for number, (text, *ids) in enumerate(relations, 1):
        roles = ["from", *["via"] * (len(ids) - 2), "to"]
        members = "".join(
            f'<member type="{"node" if ref < 10 else "way"}" ref="{sign * ref}" role="{role}"/>'
            for ref, role in zip(ids, roles, strict=True)
        )
        parts.append(
            f'<relation id="{number}">{members}{tags("type=restriction " + text)}</relation>'
        )
    return f'<osm version="0.6">{"".join(parts[::sign])}</osm>'


@pytest.fixture
def read(tmp_path):
    def read_map(*parts, sign=1, **options):
        (tmp_path / "map.osm").write_text(xml(*parts, sign=sign))
        return gpusssp.read_graph(tmp_path / "map.osm", **options)

    return read_map


def path(graph, source, target):
    return "".join(str(abs(node)) for node in Solver(graph).route(source, target).path)


@pytest.mark.parametrize(
    ("profile", "text", "forward", "backward"),
    [
        ("car", STREET, 25, 25),
        ("car", "highway=motorway", 90, 0),
        ("car", "highway=motorway oneway=no", 90, 90),
        ("car", "highway=primary maxspeed=50", 40, 40),
        ("car", "highway=primary maxspeed=30~mph", 38.624, 38.624),
        ("car", "highway=primary maxspeed=DE:rural", 80, 80),
        ("car", "highway=primary maxspeed=fast", 65, 65),
        ("car", "highway=primary maxspeed:forward=100 maxspeed:backward=50", 80, 40),
        ("car", "highway=primary surface=cobblestone", 30, 30),
        ("car", f"{STREET} oneway=-1", 0, 25),
        ("car", f"{STREET} junction=roundabout", 25, 0),
        ("car", f"{STREET} oneway=reversible", 0, 0),
        ("car", f"{STREET} access=no", 0, 0),
        ("car", f"{STREET} access=no motor_vehicle=yes", 25, 25),
        ("car", f"{STREET} motor_vehicle=yes motorcar=no", 0, 0),
        ("car", f"{STREET} motorcar:conditional=no~@~(Su)", 25, 25),
        ("car", f"{STREET} maxheight=1.8", 0, 0),
        ("car", "highway=footway", 0, 0),
        ("car", "highway=construction", 0, 0),
        ("car", "route=ferry duration=00:01", 6, 6),
        ("car", "route=ferry motor_vehicle=no", 0, 0),
        ("bicycle", "highway=cycleway", 15, 15),
        ("bicycle", "highway=motorway", 0, 0),
        ("bicycle", "highway=trunk motorroad=yes", 0, 0),
        ("bicycle", "highway=footway", 0, 0),
        ("bicycle", "highway=footway bicycle=yes", 15, 15),
        ("bicycle", f"{STREET} bicycle=dismount", 4, 4),
        ("bicycle", f"{STREET} motor_vehicle=no", 15, 15),
        ("bicycle", f"{STREET} vehicle=no", 0, 0),
        ("bicycle", f"{STREET} oneway=yes", 15, 0),
        ("bicycle", f"{STREET} oneway=yes oneway:bicycle=no", 15, 15),
        ("bicycle", f"{STREET} oneway=yes cycleway=opposite_lane", 15, 15),
        ("bicycle", f"{STREET} junction=roundabout", 15, 0),
        ("foot", "highway=steps", 5, 5),
        ("foot", "highway=motorway", 0, 0),
        ("foot", f"{STREET} oneway=yes junction=roundabout vehicle=no", 5, 5),
        ("foot", f"{STREET} foot=no", 0, 0),
        ("foot", "highway=cycleway foot=designated", 5, 5),
    ],
)
def test_speeds_and_directions(read, profile, text, forward, backward):
    solver = Solver(read({12: text, 14: STREET, 25: STREET}, profile=profile))
    speeds = [360 / solver.route(*ends).distance for ends in ((1, 2), (2, 1))]
    assert speeds == pytest.approx([forward, backward], 1e-3)


def test_own_speeds(read):
    ways = {12: STREET, 23: "highway=track", 36: "highway=primary maxspeed=30"}
    graph = read(ways, speeds=pd.Series({"residential": 10, "track": 20, "primary": 50}))
    assert graph.weights[:, 0].tolist() == pytest.approx([36, 18, 12], 1e-3)
    with pytest.raises(InputError, match="'motorways', but the classes are"):
        read(ways, speeds={"motorways": 100})


def test_delays(read):
    cross = dict.fromkeys((45, 56, 25, 58), STREET)

    def delays(*nodes, **options):
        graph = read(cross, *nodes, **options)
        found = Solver(graph).distance_matrix([4], [6, 8, 2])[0]
        return (found - 2 * graph.weights[0, 0]).tolist()

    assert delays() == pytest.approx([0, 2.1, 7.3], abs=0.02)
    assert delays({5: "highway=traffic_signals"}) == pytest.approx([2, 4.1, 9.3], abs=0.02)
    assert delays(profile="foot") == pytest.approx([0, 0, 0], abs=0.02)


@pytest.mark.parametrize(
    ("text", "passing"),
    [
        ("barrier=bollard", "bicycle foot"),
        ("barrier=bollard motorcar=yes", "car bicycle foot"),
        ("barrier=stile", "foot"),
        ("barrier=toll_booth", "car bicycle foot"),
        ("barrier=gate access=no foot=yes", "foot"),
        ("barrier=gate locked=no", "car bicycle foot"),
        ("barrier=gate locked=yes access=yes", ""),
        ("barrier=gate locked=yes motor_vehicle=yes bicycle=private foot=yes", "foot"),
        ("barrier=lift_gate locked=yes", "bicycle foot"),
        ("barrier=lift_gate locked=yes access=no", ""),
    ],
)
def test_barriers(read, text, passing):
    for profile in ("car", "bicycle", "foot"):
        graph = read({123: STREET}, {2: text}, profile=profile)
        assert bool(path(graph, 1, 3)) == (profile in passing)


def test_destination_only_streets_carry_no_through_traffic(read):
    ways = dict.fromkeys((45, 69, 5286), STREET) | {56: f"{STREET} access=destination"}
    graph = read(ways)
    assert Solver(graph).route(4, 9, sums="metres").sums["metres"] > 600
    assert Solver(graph).route(4, 6, sums="metres").sums["metres"] == pytest.approx(200, 1e-3)


BLOCKS = dict.fromkeys((45, 56, 25, 58, 23, 36, 12), STREET)


@pytest.mark.parametrize(
    ("profile", "relation", "expected"),
    [
        ("car", ("restriction=no_left_turn", 45, 5, 25), "456321"),
        ("car", ("restriction=only_straight_on", 45, 5, 56), "456321"),
        ("car", ("restriction=no_left_turn except=bicycle;psv", 45, 5, 25), "456321"),
        ("car", ("restriction=no_u_turn", 45, 25, 12), "456321"),
        ("car", ("restriction=no_left_turn except=motorcar", 45, 5, 25), "4521"),
        ("car", ("restriction:hgv=no_left_turn", 45, 5, 25), "4521"),
        ("car", ("restriction:conditional=no_left_turn~@~(Mo)", 45, 5, 25), "4521"),
        ("car", ("restriction=no_left_turn", 45, 6, 25), "4521"),
        ("car", ("restriction=only_straight_on", 45, 5, 99), "4521"),
        ("bicycle", ("restriction=no_left_turn", 45, 5, 25), "456321"),
        ("bicycle", ("restriction=no_left_turn except=bicycle;psv", 45, 5, 25), "4521"),
        ("foot", ("restriction=no_left_turn", 45, 5, 25), "4521"),
    ],
)
def test_restrictions(read, profile, relation, expected):
    assert path(read(BLOCKS, {}, [relation], profile=profile), 4, 1) == expected


def test_a_restriction_via_a_way_binds_only_those_who_took_all_of_it(read):
    graph = read(BLOCKS, {}, [("restriction=no_u_turn", 45, 25, 12)])
    assert [path(graph, 4, 2), path(graph, 8, 1)] == ["452", "8521"]


def test_unsorted_with_negative_ids(read):
    graph = read(BLOCKS, {}, [("restriction=no_left_turn", 45, 5, 25)], sign=-1)
    assert path(graph, -4, -1) == "456321"


def test_what_is_left_out_is_counted(read):
    ways = {12056: f"{STREET} maxspeed:conditional=30~@~wet", 78: f"{STREET} access=no"}
    graph = read(ways, {}, [("restriction=no_left_turn", 12056, 5, 78)])
    assert [path(graph, 1, 2), path(graph, 1, 6)] == ["12", ""]
    assert graph.notices == [
        f"left out: 1 {what}"
        for what in ("closed ways", "missing nodes", "broken restrictions", "conditional tags")
    ]


def test_places_keep_off_fragments_and_ferries(read):
    graph = read({123: STREET, 14: STREET, 36: "route=ferry", 89: STREET})
    places = graph.snap({"island": NODES[8], "afloat": NODES[6]})
    assert places.metres.tolist() == pytest.approx([141.4, 100], 1e-2)


def test_two_places_on_a_one_way_ring(read):
    graph = read({12541: f"{STREET} junction=roundabout"})
    lon, lat = NODES[2]
    places = graph.snap({"a": (0.2 * lon, lat), "b": (0.7 * lon, lat)})
    metres = Solver(graph).matrix(places, places, sums="metres").sums["metres"]
    assert metres.ravel().tolist() == pytest.approx([0, 50, 350, 0], 5e-3)


def test_every_form_of_a_file_and_a_damaged_one(tmp_path):
    text, pbf = TOWN.read_bytes(), tmp_path / "town.osm.pbf"
    with osmium.SimpleWriter(pbf) as writer:
        for each in osmium.FileProcessor(TOWN):
            writer.add(each)
    forms = {
        "a.osm.gz": gzip.compress(text),
        "b.osm.bz2": bz2.compress(text),
        "c": pbf.read_bytes(),
    }
    expected = gpusssp.read_graph(TOWN).weights.tolist()
    for name, data in forms.items():
        (tmp_path / name).write_bytes(data)
        assert gpusssp.read_graph(tmp_path / name).weights.tolist() == expected
    whole = forms["c"]
    for data in (text[:-20], whole[:-9], whole[:-300] + bytes(300), whole + bytes(64), b"", b"404"):
        pbf.write_bytes(data)
        with pytest.raises(InputError, match=r"damaged or cut off|no OpenStreetMap file"):
            gpusssp.read_graph(pbf)


@pytest.mark.skipif(not MAPS.exists(), reason="needs the shared maps")
@pytest.mark.parametrize(
    ("city", "places", "reference"),
    [
        ("bayreuth", "places.csv", "osrm.csv"),
        ("portland", "places.csv", "osrm.csv"),
        ("portland", "turn_places.csv", "turns.csv"),
        ("porto", "places.csv", "osrm.csv"),
    ],
)
def test_agrees_with_osrm(tmp_path, backend, city, places, reference):
    solver = Solver(gpusssp.read_graph(MAPS / city / f"{city}.osm.pbf"), backend=backend)
    table = pd.read_csv(MAPS / city / places)
    matrix = solver.matrix(table, table, sums="metres")
    assert matrix.distances.max() < math.inf
    matrix.to_frame().to_csv(tmp_path / "matrix.csv")
    check = [MAPS / "check.py", tmp_path / "matrix.csv", MAPS / city / reference, "--strict"]
    subprocess.run([sys.executable, *check], check=True)
