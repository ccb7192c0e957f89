#!/usr/bin/env python3
"""Writes one of the graphs of docs/performance.md that `gpusssp generate` does not make.

It needs up to 6 GB of memory. Graphs are undirected unless this says otherwise.

  road         9 x 9 copies of New York, with 32 edges across each border
  wide         directed, 4 random arcs a vertex, with weights spread over 24 binary orders
  deep         directed: a ring of 16,384 unit arcs, and 1,024 heavy chords from each vertex

Meshes:
  cube         128^3, with 6 neighbours
  triangles    1500^2, with 6 neighbours
  points       1400^2, with 30% of the edges to the 48 other points of a 7 x 7 square
  bar          60 x 60 x 300, with 26 neighbours

Thin graphs:
  path         2 million vertices, with weights from 1 to 1,000
  zeros        a path of 500,000 zero weights; solve it with --predecessors
  maze         a depth-first tree of a 1000^2 lattice
  snake        unit edges that wind through a 700^2 lattice of heavy ones
  band         200,000 vertices, each joined to the next 40 by the square of the step
  cliques      10,000 cliques of 40 in a row, joined by heavy edges
  ferries      2,000 lattices of 32^2 in a row, joined by edges near 2^32
  caterpillar  a path of 20,000 vertices with 200 leaves each
"""

import argparse
import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import depth_first_order, dijkstra

Integers = NDArray[np.int64]
Random = np.random.Generator
Step = tuple[int, ...]


@dataclass(frozen=True)
class Arcs:
    tails: Integers
    heads: Integers
    weights: Integers

    @property
    def vertex_count(self) -> int:
        return 1 + int(max(self.tails.max(), self.heads.max()))

    def __getitem__(self, chosen: NDArray[np.bool_]) -> "Arcs":
        return Arcs(self.tails[chosen], self.heads[chosen], self.weights[chosen])

    def shifted(self, offset: np.integer | int) -> "Arcs":
        return Arcs(self.tails + offset, self.heads + offset, self.weights)

    def weighted(self, random: Random, lightest: int, heaviest: int) -> "Arcs":
        return replace(self, weights=random.integers(lightest, heaviest + 1, len(self.tails)))

    def undirected(self) -> "Arcs":
        return union([self, Arcs(self.heads, self.tails, self.weights)])

    def simple(self) -> "Arcs":
        """In order of tail and head, without self-loops, and with the lightest of parallel arcs."""
        count = self.vertex_count
        keys = self.tails * count + self.heads
        order = np.argsort(keys, kind="stable")
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        tails, heads = np.divmod(keys[order[firsts]], count)
        return Arcs(tails, heads, np.minimum.reduceat(self.weights[order], firsts))[tails != heads]

    def matrix(self) -> "csr_array[np.float64]":
        shape = (self.vertex_count, self.vertex_count)
        return csr_array((self.weights.astype(np.float64), (self.tails, self.heads)), shape=shape)


def arcs(tails: ArrayLike, heads: ArrayLike, weights: ArrayLike = 1) -> Arcs:
    columns = np.broadcast_arrays(tails, heads, weights)
    return Arcs(*(column.astype(np.int64).ravel() for column in columns))


def union(parts: Iterable[Arcs]) -> Arcs:
    columns = zip(*((part.tails, part.heads, part.weights) for part in parts), strict=True)
    return Arcs(*map(np.concatenate, columns))


def write_galois(path: Path, graph: Arcs) -> None:
    count, arc_count = graph.vertex_count, len(graph.tails)
    row_ends = np.searchsorted(graph.tails, np.arange(count), side="right")
    with path.open("wb") as file:
        np.append([1, 4, count, arc_count], row_ends).astype("<u8").tofile(file)
        np.pad(graph.heads.astype("<u4"), (0, arc_count % 2)).tofile(file)
        graph.weights.astype("<u4").tofile(file)
    print(f"{path}: {count:,} vertices, {arc_count:,} arcs")


# The graphs of the first table


def road(new_york: Path, side: int = 9) -> Arcs:
    """Copies of New York in a square. Neighbours mirror each other, and meet at 32 gates."""
    lines = np.loadtxt(new_york, np.int64, comments=["c", "p"], usecols=[1, 2, 3])
    city = arcs(*lines.T).shifted(-1).simple()
    size, matrix = city.vertex_count, city.matrix()

    def distances_from(vertex: np.intp | int) -> NDArray[np.float64]:
        return np.ravel(dijkstra(matrix, indices=[int(vertex)]))

    def gates(position: NDArray[np.float64]) -> list[Integers]:
        """Evenly spaced vertices of the first tenth along an axis, and of the last."""
        order, tenth = position.argsort(kind="stable"), size // 10
        return [order[start + np.arange(32) * (tenth // 32)] for start in (0, size - tenth)]

    # The file has no coordinates, so distances from four far corners stand in for them.
    west = distances_from(distances_from(0).argmax())
    east = distances_from(west.argmax())
    north = distances_from(np.minimum(west, east).argmax())
    south = distances_from(north.argmax())
    across, down = gates(west - east), gates(north - south)
    starts = size * np.arange(side * side).reshape(side, side)
    links = []
    for border in range(side - 1):
        for tiles, ends in ((starts.T, across[border % 2]), (starts, down[border % 2])):
            links.append(
                arcs(tiles[border, :, None] + ends, tiles[border + 1, :, None] + ends, 1000)
            )
    return union([*(city.shifted(start) for start in starts.flat), union(links).undirected()])


def wide(random: Random, count: int = 2**22) -> Arcs:
    tails = np.arange(count).repeat(4)
    octaves = 2 ** random.integers(24, size=len(tails))
    return arcs(
        tails, random.integers(count, size=len(tails)), random.integers(octaves, 2 * octaves)
    )


def deep(random: Random, count: int = 2**14, chords: int = 1024) -> Arcs:
    """A chord weighs at least twice as much as the part of the ring that it skips."""
    ring = random.permutation(count)
    skipped = random.integers(2, count, (chords, count))
    ends = ring[(np.arange(count) + skipped) % count]
    weights = 2 * skipped + random.integers(1000, size=skipped.shape)
    return union([arcs(ring, np.roll(ring, -1)), arcs(ring, ends, weights)])


# Meshes. These and the thin graphs have one arc for each edge, until `undirected`.


def steps_within(reach: int, dimensions: int) -> list[Step]:
    """One of each two opposite steps to the cells around a cell."""
    steps = itertools.product(range(-reach, reach + 1), repeat=dimensions)
    return [step for step in steps if step > (0,) * dimensions]


def lattice(shape: tuple[int, ...], steps: Iterable[Step] = ((0, 1), (1, 0))) -> Arcs:
    """Joins each cell to those that the steps lead to, by 1,000 times the step's length."""
    cells = np.arange(np.prod(shape)).reshape(shape)

    def having_room(step: Iterable[int]) -> Integers:
        return cells[tuple(slice(-by, None) if by <= 0 else slice(-by) for by in step)]

    return union(
        arcs(having_room(step), having_room(-by for by in step), 1000 * np.linalg.norm(step))
        for step in steps
    )


def points(random: Random) -> Arcs:
    near = lattice((1400, 1400), steps_within(3, 2))
    kept = near[random.random(len(near.tails)) < 0.3]
    return replace(kept, weights=kept.weights + random.integers(501, size=len(kept.weights)))


def bar(random: Random) -> Arcs:
    return lattice((300, 60, 60), steps_within(1, 3)).weighted(random, 1, 1000)


# Thin graphs


def line(count: int) -> Arcs:
    return arcs(np.arange(count - 1), np.arange(1, count))


def maze(random: Random, side: int = 1000) -> Arcs:
    """SciPy tries neighbours in the order of their ids, so shuffled ids make the walk wander."""
    walls, ids = lattice((side, side)), random.permutation(side * side)
    shuffled = arcs(ids[walls.tails], ids[walls.heads]).undirected()
    visited, came_from = depth_first_order(shuffled.matrix(), 0)
    return arcs(came_from[visited[1:]], visited[1:])


def snake(random: Random, side: int = 700) -> Arcs:
    winding = np.arange(side * side).reshape(side, side)
    winding[1::2] = winding[1::2, ::-1]
    heavy = lattice((side, side)).weighted(random, 2 * side, 4 * side - 1)
    return union([heavy, arcs(winding.flat[:-1], winding.flat[1:])])


def band(count: int = 200_000, width: int = 40) -> Arcs:
    tails, lengths = np.arange(count - width)[:, None], np.arange(1, width + 1)
    return arcs(tails, tails + lengths, lengths * lengths)


def chain(random: Random, link: Arcs, copies: int, bridge_weights: tuple[int, int]) -> Arcs:
    """A bridge leads from the last vertex of each copy to the first of the next."""
    starts = link.vertex_count * np.arange(copies)
    inside = union(link.shifted(start) for start in starts).weighted(random, 1, 100)
    return union([inside, arcs(starts[1:] - 1, starts[1:]).weighted(random, *bridge_weights)])


def caterpillar(random: Random, spine: int = 20_000, legs: int = 200) -> Arcs:
    feet = spine + np.arange(spine * legs)
    return union([line(spine), arcs(np.arange(spine).repeat(legs), feet)]).weighted(random, 1, 100)


DIRECTED: dict[str, Callable[[Random], Arcs]] = {"wide": wide, "deep": deep}
UNDIRECTED: dict[str, Callable[[Random], Arcs]] = {
    "cube": lambda r: lattice((128,) * 3, [(0, 0, 1), (0, 1, 0), (1, 0, 0)]).weighted(r, 1, 1000),
    "triangles": lambda r: lattice((1500, 1500), [(0, 1), (1, 0), (1, 1)]).weighted(r, 1, 1000),
    "points": points,
    "bar": bar,
    "path": lambda r: line(2_000_000).weighted(r, 1, 1000),
    "zeros": lambda r: line(500_000).weighted(r, 0, 0),
    "maze": maze,
    "snake": snake,
    "band": lambda _: band(),
    "cliques": lambda r: chain(r, arcs(*np.triu_indices(40, 1)), 10_000, (10_000, 99_999)),
    "ferries": lambda r: chain(r, lattice((32, 32)), 2000, (4_000_000_000, 4_099_999_999)),
    "caterpillar": caterpillar,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("name", choices=["road", *DIRECTED, *UNDIRECTED])
    parser.add_argument("-o", "--output", type=Path, required=True, help="a Galois .gr file")
    parser.add_argument("--new-york", type=Path, metavar="FILE", help="USA-road-d.NY.gr.gz")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random = np.random.default_rng(options.seed)
    if options.name in UNDIRECTED:
        graph = UNDIRECTED[options.name](random).undirected()
    elif options.name in DIRECTED:
        graph = DIRECTED[options.name](random)
    elif options.new_york is not None and options.new_york.is_file():
        graph = road(options.new_york)
    else:
        parser.error("road needs --new-york with the file USA-road-d.NY.gr.gz")
    write_galois(options.output, graph.simple())


if __name__ == "__main__":
    main()
