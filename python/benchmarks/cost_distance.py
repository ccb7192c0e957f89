"""Times cost distance from a NumPy array of costs to one of distances, and checks each answer.

peers   on hills, beside scikit-image, dijkstra3d and xarray-spatial
narrow  on mazes and a spiral, beside the CPU backend
huge    on hills that stay on the GPU; this needs CuPy
"""

import argparse
import importlib
import itertools
import math
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Literal

import numpy as np
import scipy.sparse
from scipy.sparse import csgraph

import gpusssp

Array = Any


def timed(work: Callable[[], Array], repeats: int = 3) -> tuple[float, Array]:
    """The best time in milliseconds, and the result."""
    best = math.inf
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        best = min(best, 1000 * (time.perf_counter() - start))
    return best, result


def hills(side: int, xp: Array = np) -> Array:
    at = xp.arange(side, dtype=xp.float32)
    costs = xp.sin(at / 23)[:, None] * xp.cos(at / 31) * 90
    costs += xp.random.default_rng(0).random((side, side), dtype=xp.float32) * 40 + 91
    return costs


def solve(costs: Array, backend: Literal["auto", "gpu", "cpu"] = "gpu", **options: Array) -> Array:
    raster = gpusssp.Raster(costs, **options)
    return gpusssp.Solver(raster, backend=backend).solve((0, 0)).distances


def peers(side: int) -> None:
    costs = hills(side)

    def scikit_image() -> Array:
        graph = importlib.import_module("skimage.graph")
        return graph.MCP_Geometric(costs.astype(float)).find_costs([(0, 0)])[0]

    def dijkstra3d() -> Array:
        return importlib.import_module("dijkstra3d").distance_field(costs, (0, 0), connectivity=8)

    def xarray_spatial(library: str) -> Array:
        xp, xarray = map(importlib.import_module, (library, "xarray"))
        sources, coords = xp.zeros(costs.shape, "f4"), dict.fromkeys("yx", np.arange(side))
        sources[0, 0] = 1
        arrays = (xarray.DataArray(array, coords) for array in (sources, xp.asarray(costs)))
        found = importlib.import_module("xrspatial.cost_distance").cost_distance(*arrays).data
        return found if xp is np else found.get()

    # Numba compiles on the first call.
    runs: list[tuple[str, Callable[[], Array], int, str]] = [
        ("scikit-image", scikit_image, 1, "mean"),
        ("dijkstra3d", dijkstra3d, 1, "entered"),
        ("xarray-spatial, CPU", lambda: xarray_spatial("numpy"), 2, "mean"),
        ("xarray-spatial, GPU", lambda: xarray_spatial("cupy"), 2, "mean"),
    ]
    ours = {rule: timed(partial(solve, costs, step_cost=rule)) for rule in ("mean", "entered")}
    for name, work, repeats, rule in runs:
        (own_ms, own), (ms, found) = ours[rule], timed(work, repeats)
        error = np.max(np.abs(found - own) / np.maximum(own, 1))
        print(f"{name}: {ms:.0f} ms, gpusssp {own_ms:.1f} ms; relative difference {error:.0e}")


def corridors(side: int) -> Iterator[tuple[str, Array]]:
    """Each is True where it is open. A maze is a tree over the cells with even indices."""
    ring = np.minimum.outer(*[np.minimum(np.arange(side), np.arange(side)[::-1])] * 2)
    spiral = ring % 2 == 0
    turns = np.arange(0, side // 2 - 2, 2)
    spiral[turns + 1, turns], spiral[turns + 2, turns + 1] = False, True
    yield "spiral", spiral

    rng, half = np.random.default_rng(0), (side + 1) // 2
    rooms = rng.permutation(half * half).reshape(half, half)
    ends = np.append(rooms[1:], rooms[:, 1:]), np.append(rooms[:-1], rooms[:, :-1])
    doors = scipy.sparse.coo_array((1 + rng.random(len(ends[0])), ends), (half**2,) * 2).tocsr()
    places = np.array(np.divmod(np.argsort(rooms.reshape(-1)), half))
    trees = {
        "branching maze": csgraph.minimum_spanning_tree(doors),
        "winding maze": csgraph.depth_first_tree(doors, 0, directed=False),
    }
    for name, tree in trees.items():
        maze, (one, other) = np.zeros((side, side), bool), tree.nonzero()
        maze[::2, ::2] = maze[tuple(places[:, one] + places[:, other])] = True
        yield name, maze


def narrow(side: int) -> None:
    for name, is_open in corridors(side):
        costs = np.where(is_open, 1, np.inf).astype(np.float32)
        own_ms, found = timed(partial(solve, costs, "auto"))
        cpu_ms, right = timed(partial(solve, costs, "cpu"))
        np.testing.assert_array_equal(found, right)
        farthest = right[is_open].max()
        print(f"{name}: {own_ms:.1f} ms, the CPU backend {cpu_ms:.1f} ms; farthest {farthest:.0f}")


def count_wrong(xp: Array, costs: Array, distances: Array) -> int:
    """The cells that lack the least of their neighbours' offers, as the source does."""
    wrong, side = 0, len(costs)
    for first in range(0, side, 1024):
        rows = slice(max(first - 1, 0), first + 1025)
        margins = (int(first == 0), int(first + 1024 >= side)), (1, 1)
        near, far = (
            xp.pad(array[rows].astype(float), margins, constant_values=np.inf)
            for array in (costs, distances)
        )
        best = xp.full_like(far[1:-1, 1:-1], np.inf)
        for down, right in set(itertools.product(range(3), repeat=2)) - {(1, 1)}:
            there = slice(down, down + len(best)), slice(right, right + side)
            step = math.hypot(down - 1, right - 1) / 2 * (near[there] + near[1:-1, 1:-1])
            best = xp.minimum(best, far[there] + step)
        wrong += int((best != far[1:-1, 1:-1]).sum())
    return wrong


def huge(side: int) -> None:
    cupy = importlib.import_module("cupy")
    costs, distances = hills(side, cupy), cupy.empty((side, side))
    source = (side * 2 // 5,) * 2
    cupy.cuda.Device().synchronize()
    ms, _ = timed(
        lambda: gpusssp.Solver(gpusssp.Raster(costs)).solve_into(source, distances=distances)
    )
    wrong = count_wrong(cupy, costs, distances) - int(distances[source] == 0)
    print(f"{side} x {side}: {ms:.1f} ms, and {wrong} wrong cells")
    raise SystemExit(wrong != 0 or not cupy.isfinite(distances.max()))


def main() -> None:
    parts = {"peers": (peers, 2048), "narrow": (narrow, 2048), "huge": (huge, 32768)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("--side", type=int)
    arguments = parser.parse_args()
    run, side = parts[arguments.part]
    run(arguments.side or side)


if __name__ == "__main__":
    main()
