"""Rasters and volumes, beside scikit-image and dijkstra3d on the images and terrain that
scikit-image and Matplotlib come with."""

import math
import pickle
import signal
import subprocess
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import skimage.data
from matplotlib import cbook, pyplot
from numpy.testing import assert_array_equal
from skimage.graph import MCP_Geometric

import gpusssp
from gpusssp import NO_DIRECTION, InputError, Raster, Solver

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")

INF = np.inf


def slopes():
    heights = cbook.get_sample_data("jacksboro_fault_dem.npz")["elevation"][100:223, 200:331]
    return np.where(heights < 330, INF, 1 + np.hypot(*np.gradient(heights)))


def volume():
    return skimage.data.lfw_subset()[:33, :, :17]


def by_scikit_image(costs, sources, **options):
    return MCP_Geometric(costs.astype(float), **options).find_costs(sources)[0]


@pytest.mark.parametrize(
    ("make", "spacing", "neighbours"),
    [
        (slopes, (92.5, 74.4), 8),
        (lambda: skimage.data.camera()[::5, 1::4], (1, 1), 8),
        (lambda: skimage.data.coins()[:91, :61], (2, 3), 4),
        (lambda: skimage.data.text()[50:51], (1, 1), 8),
        (volume, (2.5, 1, 0.7), 26),
        (volume, (1, 1, 1), 6),
    ],
)
def test_the_bits_are_those_of_scikit_image(backend, make, spacing, neighbours):
    costs = make()
    sources = [tuple(side // part for side in costs.shape) for part in (3, 20)]
    solver = Solver(Raster(costs, spacing=spacing, neighbours=neighbours), backend=backend)
    right = by_scikit_image(costs, sources, sampling=spacing, fully_connected=neighbours > 6)
    assert np.isfinite(right).mean() > 0.5
    assert_array_equal(solver.solve_nearest(sources).distances, right)


@pytest.mark.parametrize("neighbours", [4, 8, 6, 18, 26])
def test_the_entered_cost_is_that_of_dijkstra3d(backend, neighbours):
    dijkstra3d = pytest.importorskip("dijkstra3d")
    is_flat = neighbours in (4, 8)
    costs = skimage.data.coins()[:70, :95] if is_flat else (255 * volume()).astype(np.uint8)
    source = (9, 14) if is_flat else (9, 14, 3)
    raster = Raster(costs, neighbours=neighbours, step_cost="entered")
    right = dijkstra3d.distance_field(costs, source, connectivity=neighbours)
    assert_array_equal(Solver(raster, backend=backend).solve(source).distances, right)


def test_every_kind_of_barrier(backend):
    costs = np.ma.masked_equal([[1, 0, np.nan], [INF, 3, -1], [999.9, 7, 5]], 7).astype("f4")
    closed = np.diag([0, 0, 1])
    surface = Solver(Raster(costs, nodata=999.9, mask=closed), backend=backend).solve((0, 0))
    assert surface.distances.tolist() == [[0, 0.5, INF], [INF, 2, INF], [INF, INF, INF]]


def test_one_cell_and_everything_blocked(backend):
    assert Solver(Raster([[5]]), backend=backend).solve((0, 0)).distances.tolist() == [[0]]
    solver = Solver(Raster(np.full((40, 70), np.nan)), backend=backend)
    with pytest.warns(gpusssp.BlockedSourceWarning, match=r"barrier, as \(3, 4\) does"):
        surface = solver.solve((3, 4), directions=True)
    with pytest.warns(gpusssp.BlockedSourceWarning):
        route = solver.route((3, 4), (0, 0))
    assert np.argwhere(surface.reached).tolist() == [[3, 4]]
    assert np.all(surface.directions == NO_DIRECTION)
    assert surface.path_to((0, 0)) == route.path == []


def layouts(costs):
    yield from (costs.T.copy().T, costs[::-1, ::-1].copy()[::-1, ::-1], costs.repeat(2, 1)[:, ::2])
    yield from (costs.astype(f"{kind}{size}") for kind in "uif" for size in (2, 4, 8))
    yield costs.astype("i1")


def test_any_order_stride_and_type(backend):
    costs = skimage.data.moon()[:33, :47] // 2
    right = by_scikit_image(costs, [(5, 6)])
    packed = np.rec.fromarrays([costs, costs.astype("f4")])["f1"]
    others = costs.astype(">f4"), costs.astype(np.longdouble), costs.tolist(), packed
    for given in (*layouts(costs), *others):
        assert_array_equal(Solver(Raster(given), backend=backend).solve((5, 6)).distances, right)


@pytest.mark.parametrize("name", ["cupy", "torch"])
def test_arrays_on_the_gpu(gpu, name):
    library = pytest.importorskip(name)
    upload = library.asarray if name == "cupy" else lambda a: library.as_tensor(a, device="cuda")
    costs = np.nan_to_num(slopes(), posinf=-1)
    for given in (costs, costs.astype("f4"), costs.astype("f2"), costs.astype("i2")):
        right = Solver(Raster(given, mask=given > 30), backend="cpu").solve((9, 9), directions=True)
        turned = upload(given.T.copy()).T
        arrays = {
            "distances": upload(np.empty(costs.shape)),
            "directions": upload(np.empty(costs.shape, "u1")),
        }
        if name == "cupy":  # PyTorch has no negative strides
            turned = turned[::-1].copy(order="F")[::-1]
        solver = Solver(Raster(turned, mask=turned > 30))
        solver.solve_nearest_into(upload(right.distances == 0), **arrays)
        for field, array in arrays.items():
            assert array.tolist() == getattr(right, field).tolist()


def test_sources_as_cells_a_mask_or_labels(backend):
    solver = Solver(Raster([[2, 2, 2, 2, 2, -1, 2]]), backend=backend)
    labels = np.array([[7, 0, 0, 200, 200, 0, 0]], np.uint8)
    by_label = solver.solve_nearest(labels)
    assert by_label.distances.tolist() == [[0, 2, 2, 0, 0, INF, INF]]
    assert by_label.nearest_sources.tolist() == [[7, 7, 200, 200, 200, -1, -1]]
    assert solver.solve_nearest(labels > 0).nearest_sources.tolist() == [[0, 0, 1, 1, 2, -1, -1]]
    for starts in ([5, 0], [[0, 9, 9, 9, 5, 9, 9]]):
        late = solver.solve_nearest(np.array([[0, 4], [0, 0]]), starting_costs=starts)
        assert late.distances.tolist() == [[0, 2, 4, 6, 5, INF, INF]]
        assert late.nearest_sources.tolist() == [[1, 1, 1, 1, 0, -1, -1]]
    assert solver.route_nearest([(0, 4), (0, 0)], (0, 3), starting_costs=[5, 0]).distance == 6
    nearest = solver.k_nearest(labels, 2)
    assert nearest.distances[0, 1].tolist() == [2, 4]
    assert nearest.sources[0, 1].tolist() == [7, 200]
    assert nearest.to_frame().iloc[2].tolist() == [(0, 1), 1, (0, 0), 2]


def test_tables_of_sources_go_by_their_labels():
    solver = Solver(Raster(np.ones((3, 4))))
    table = pd.DataFrame({"column": [2, 1], "row": [0, 2]}, ["a", "b"])
    for given in (table, table.set_axis(["X", "Y"], axis=1), table.to_dict("records")):
        assert solver.solve_nearest(given).sources.tolist() == [(0, 2), (2, 1)]
    assert solver.solve_nearest(pd.DataFrame([(0, 2), (2, 1)])).sources.tolist() == [(0, 2), (2, 1)]
    late = solver.solve_nearest(table, starting_costs=pd.Series({"b": 0.5, "a": 0}))
    assert late.distances_to(table).tolist() == [0, 0.5]


def test_the_nearest_source_is_named_rightly():
    solver = Solver(Raster(np.ones((1, 4))))
    in_one_cell = solver.solve_nearest([(0, 0)] * 3, starting_costs=[5, 1, 1])
    assert in_one_cell.nearest_sources.tolist() == [[1, 1, 1, 1]]
    mask = np.ma.masked_array([[True, True, False, True]], [[False, True, False, False]])
    assert solver.solve_nearest(mask).nearest_sources.tolist() == [[0, 0, 1, 1]]


def test_nodata_is_rounded_as_the_costs_are(backend):
    for dtype in ("f2", "f4"):
        raster = Raster(np.array([[1, 999.9]], dtype), nodata=999.9)
        assert Solver(raster, backend=backend).solve((0, 0)).distances.tolist() == [[0, INF]]


def test_queries_agree_with_the_whole_surface(backend):
    costs = slopes()[:50, :64]
    raster = Raster(costs, neighbours=16)
    solver, source, targets = Solver(raster, backend=backend), (9, 9), [(40, 31), (0, 63), (9, 9)]
    surface = pickle.loads(pickle.dumps(solver.solve(source, predecessors=True)))
    right = surface.distances_to(targets)
    route = solver.route(source, targets[0])
    assert (route.distance, route.path) == (right[0], surface.path_to(targets[0]))
    assert tuple(targets[0] + raster.steps[surface.directions[targets[0]]]) == route.path[-2]
    assert np.unravel_index(surface.predecessors[targets[0]], costs.shape) == route.path[-2]
    assert_array_equal(solver.matrix([source], targets).distances, [right])
    assert_array_equal(solver.pair_distances([(source, each) for each in targets]), right)
    assert_array_equal(solver.distance_matrix([source]), [surface.distances])
    assert surface.to_frame().at[targets[0], "distance"] == right[0]

    is_near = surface.distances <= right[0]
    near = next(solver.solve_each([source], cutoff=right[0]))
    assert_array_equal(near.distances, np.where(is_near, surface.distances, INF))
    assert_array_equal(solver.catchments([source], right[0]).indices, np.flatnonzero(is_near))
    assert solver.totals([source], np.ones(costs.shape), right[0]).tolist() == [is_near.sum()]


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda s: s.solve((3, 0)), r"\(3, 0\) is outside the raster"),
        (lambda s: s.solve((0, -1)), "outside"),
        (lambda s: s.solve(5), r"must be \(row, column\)"),
        (lambda s: s.solve((0.5, 1)), "whole numbers"),
        (lambda s: s.solve_nearest(np.ones((4, 3), bool)), r"shape \(3, 2\)"),
        (lambda s: s.solve_nearest(np.ones((3, 2), int)), "could be cells or a raster"),
        (lambda s: s.solve_nearest(np.nonzero(np.eye(3, 2))), "as from np.nonzero"),
        (lambda s: s.solve_nearest(pd.DataFrame({"a": [0], "b": [1]})), "'row'"),
        (lambda s: Raster([[1, 1]], mask=[[1, np.nan]]), "neither True nor False"),
        (lambda s: Raster([[1]], mask=np.ma.masked_equal([[9]], 9)), "neither True nor False"),
        (lambda s: s.solve_nearest(np.zeros((3, 2), bool)), "at least one source"),
        (lambda s: s.solve_nearest([(0, 0)], starting_costs=[1, 2]), "2 starting_costs for 1"),
        (lambda s: s.solve((0, 0)).path_to((1, 1)), "directions=True"),
        (lambda s: s.solve((0, 0), arcs=True), "no arcs"),
        (lambda s: s.route((0, 0), (1, 1), sums=["length"]), "no sums"),
        (lambda s: s.loads([(0, 0)], [(1, 1)], [1]), "no loads"),
        (lambda s: s.set_weights([1]), "no set_weights"),
        (lambda s: s.solve_into((0, 0), distances=np.empty(6)), r"shape \(3, 2\)"),
        (lambda s: Solver(Raster([[1]]), hierarchy="on"), "no hierarchy"),
        (lambda s: Solver(Raster([[1]]), no_through=[(0, 0)]), "no no-through"),
        (lambda s: Solver(Raster([[1]]), dtype="float32"), "are float64"),
        (lambda s: Raster([1, 2]), "2 or 3 dimensions"),
        (lambda s: Raster(np.ones((0, 4))), "not 0 x 4"),
        (lambda s: Raster([[1]], mask=[[True, False]]), "mask must have the shape"),
    ],
)
def test_refusals(ask, message):
    with pytest.raises(InputError, match=message):
        ask(Solver(Raster(np.ones((3, 2)))))


def test_ctrl_c(backend):
    corridor = np.ones((1001, 1001), np.float32)
    corridor[1::4, 1:] = corridor[3::4, :-1] = INF
    solver = Solver(Raster(corridor), backend=backend)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        solver.solve_each_into(np.zeros((100_000, 2), int))
    signal.signal(signal.SIGINT, previous)
    assert solver.route((0, 0), (0, 5)).distance == 5


@pytest.fixture
def geotiff(tmp_path):
    """As rioxarray opens one: 30 by 20 metres a cell, with a band and with nodata."""
    rioxarray = pytest.importorskip("rioxarray")
    xarray = pytest.importorskip("xarray")
    costs = np.nan_to_num(slopes()[:40, :50], posinf=255).astype(np.uint8)
    costs[20, 5:] = 255
    coords = {"y": 4050000 - 30.0 * np.arange(40), "x": 730000 + 20.0 * np.arange(50)}
    array = xarray.DataArray(costs, coords).rio.write_crs(32616).rio.write_nodata(255)
    array.rio.to_raster(tmp_path / "costs.tif")
    with rioxarray.open_rasterio(tmp_path / "costs.tif") as opened:
        yield opened.load()


def test_a_geotiff(backend, geotiff):
    costs = geotiff.to_numpy()[0]
    right = by_scikit_image(np.where(costs == 255, INF, costs), [(2, 3)], sampling=(30, 20))
    solver = Solver(Raster(geotiff), backend=backend)
    surface = solver.solve({"x": 730069, "y": 4049926}, directions=True)
    assert_array_equal(surface.distances, [right])
    assert surface.distances.coords.equals(geotiff.coords)
    assert (surface.directions.rio.crs, surface.distances.rio.nodata) == (geotiff.rio.crs, None)
    route = solver.route((4049940, 730060), (4049100, 730800))
    assert (route.distance, route.path[0]) == (right[30, 40], (4049940, 730060))
    assert surface.path_to(route.path[-1]) == route.path

    labels = geotiff.copy(data=np.where(right == 0, 4, 255)[None]).transpose("x", "band", "y")
    assert solver.solve_nearest(labels).nearest_sources.sel(x=730800, y=4049100) == 4
    table = pd.DataFrame(route.path, columns=["y", "x"])[["x", "y"]]
    assert surface.distances_to(table)[[0, -1]].tolist() == [0, route.distance]
    scaled = Solver(Raster(geotiff.assign_attrs(scale_factor=0.5)), backend=backend)
    assert_array_equal(scaled.solve(route.path[0]).distances, [right / 2])


def test_what_a_data_array_says_of_its_values():
    xarray = pytest.importorskip("xarray")
    stored = xarray.DataArray(np.array([[[255, 2, 4, 9]]], np.uint8), dims=["band", "y", "x"])
    for attributes, nodata in (
        ({"_FillValue": 255}, 9),
        ({"_FillValue": 255, "missing_value": 9, "nodata": None}, None),
        ({"missing_value": [9, 255], "scale_factor": 1.0}, None),
        ({"nodatavals": (255,)}, 9),
    ):
        solver = Solver(Raster(stored.assign_attrs(attributes), nodata=nodata))
        assert solver.solve((0, 1)).distances.data.tolist() == [[[INF, 0, 3, INF]]]

    solver = Solver(Raster(stored))
    halves = stored.assign_attrs(_FillValue=255, scale_factor=0.5, add_offset=1)
    assert solver.totals([(0, 1)], halves, None).tolist() == [2 + 3 + 5.5]
    assert solver.solve_nearest([(0, 2)], starting_costs=halves).distance_to((0, 2)) == 3
    is_low = stored.data < 5
    for mask in (is_low, halves.copy(data=is_low).assign_attrs(_FillValue=1)):
        assert solver.solve_nearest(mask).nearest_sources.data.tolist() == [[[0, 0, 1, 1]]]
    with pytest.raises(InputError, match="neither True nor False"):
        Raster(stored, mask=halves)


def test_a_scale_factor_is_not_taken_over_by_what_is_computed(geotiff, tmp_path):
    rioxarray = pytest.importorskip("rioxarray")
    geotiff.assign_attrs(scale_factor=0.5).rio.to_raster(tmp_path / "halves.tif")
    with rioxarray.open_rasterio(tmp_path / "halves.tif", masked=True) as opened:
        whole, half = (Solver(Raster(a[0])).solve((4049940, 730060)) for a in (geotiff, opened))
        assert_array_equal(half.distances, whole.distances / 2)
        with pytest.raises(InputError, match="mask_and_scale=True"):
            Raster((opened * 0.5).assign_attrs(opened.attrs))


def test_maps_that_are_refused(geotiff):
    xarray = pytest.importorskip("xarray")
    in_degrees = geotiff.rio.reproject("EPSG:4326")
    with pytest.raises(InputError, match="degrees"):
        Raster(in_degrees)
    assert Raster(in_degrees, spacing=25).spacing == (25, 25)
    with pytest.raises(InputError, match="degrees"):
        Raster(in_degrees.drop_vars(["spatial_ref", "x", "y"]).assign_attrs(crs="EPSG:4326"))
    with pytest.raises(InputError, match="neither rise nor fall"):
        Solver(Raster(geotiff.isel(x=[0, 2, 1, 3]), spacing=1)).solve((4049940, 730020))
    with pytest.raises(InputError, match="not evenly spaced"):
        Raster(geotiff.isel(x=[0, 1, 3]))
    with pytest.raises(InputError, match="2 bands"):
        Raster(xarray.concat([geotiff, geotiff], "band"))
    with pytest.raises(InputError, match="no coordinates along 'y'"):
        Raster(geotiff.drop_vars(["x", "y"]))
    with pytest.raises(InputError, match=r"outside the raster.* as \(y, x\)"):
        Solver(Raster(geotiff)).solve((730060, 4049940))
    with pytest.raises(InputError, match="different coordinates along 'x'"):
        Solver(Raster(geotiff)).solve_nearest(geotiff.assign_coords(x=geotiff.x + 20))


def test_a_picture_lies_where_the_map_does(geotiff):
    pyplot.switch_backend("agg")
    raster = Raster(geotiff)
    solver, source = Solver(raster), (4049940, 730060)
    surface, route = solver.solve(source), solver.route(source, (4049100, 730800))
    ax = gpusssp.draw(raster, surface, route, bands=[1000, 2000])
    assert ax.images[1].get_extent() == [729990, 730990, 4048815, 4050015]
    assert_array_equal(ax.images[1].get_array().mask, surface.distances[0] > 2000)
    assert_array_equal(ax.lines[0].get_xydata(), np.fliplr(route.path))
    pyplot.close("all")


def test_the_command_line_reads_what_numpy_saves(tmp_path, monkeypatch):
    program = Path(gpusssp.__file__).parents[1] / "bin" / "gpusssp"
    command = [program if program.exists() else "gpusssp", "costs.npy", "--raster", "--verify"]
    monkeypatch.chdir(tmp_path)
    costs = skimage.data.moon()[:9, :14] // 2
    labels = np.zeros(costs.shape, np.int16)
    labels[2, 3], labels[8, 8] = 5, 9
    np.save("labels.npy", labels)
    solver = Solver(Raster(costs, spacing=(2, math.pi)))
    right = solver.solve_nearest(labels, starting_costs=costs, directions=True)
    options = f"--spacing 2,{math.pi} --source-labels labels.npy --starting-costs costs.npy"
    for given in (np.asfortranarray(costs), costs.astype(">f2"), costs.astype("i8")):
        np.save("costs.npy", given)
        arguments = [*command, *options.split(), "--directions", "-o", "out.npy"]
        subprocess.run(arguments, check=True, capture_output=True)
        assert_array_equal(np.load("out.npy"), right.distances)
        assert_array_equal(np.load("out.directions.npy"), right.directions, strict=True)
        assert_array_equal(np.load("out.labels.npy"), right.nearest_sources)
        assert_array_equal(np.load("out.nearest_sources.npy"), right.nearest_source_indices)
