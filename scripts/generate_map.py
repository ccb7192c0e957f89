#!/usr/bin/env python3
"""Writes an OpenStreetMap file of a made-up town, and places in it. It needs pyosmium and NumPy.

    generate_map.py data/town.osm data/places.csv

The streets wind between the crossings of a warped grid. Every sixth is a main road with signals and
turn restrictions; of the others, some are missing and some are one-way.
"""

import argparse
import itertools
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import osmium
from numpy.typing import NDArray
from osmium.osm.mutable import Node, Relation, Way

BLOCK_METRES = 150
BENDS = 3
MAIN_ROAD_EVERY = 6


def degrees_of(blocks: NDArray[np.float64]) -> NDArray[np.float64]:
    """From positions on the grid, to the open Atlantic, where no real town is."""
    warped = blocks + 0.9 * np.sin(blocks[..., ::-1] / 3.5) + 0.12 * np.sin(blocks[..., ::-1] * 4)
    metres_a_degree = 111_320 * np.array([math.cos(math.radians(40)), 1])
    return np.asarray([-40, 40] + warped * BLOCK_METRES / metres_a_degree).round(7)


class Town:
    def __init__(self, side: int, rng: np.random.Generator) -> None:
        grid = np.arange(side * side).reshape(side, side)
        self.blocks = np.column_stack(np.divmod(grid.ravel(), side))
        ends = np.concatenate(
            [np.column_stack((each[:-1].ravel(), each[1:].ravel())) for each in (grid, grid.T)]
        )
        self.is_on_main = self.blocks % MAIN_ROAD_EVERY == MAIN_ROAD_EVERY // 2
        is_main = (self.is_on_main[ends[:, 0]] & self.is_on_main[ends[:, 1]]).any(axis=1)
        luck = rng.random(len(ends))
        is_kept = is_main | (luck > 0.3)
        self.ends, self.is_main, self.luck = ends[is_kept], is_main[is_kept], luck[is_kept]
        self.crossings = self.blocks + rng.uniform(-0.15, 0.15, self.blocks.shape)

    def along(self, streets: NDArray[np.intp], shares: NDArray[np.float64]) -> NDArray[np.float64]:
        tails, heads = self.crossings[self.ends[streets].T]
        return np.asarray(tails + (heads - tails) * shares[:, np.newaxis])

    def nodes(self) -> Iterator[Node]:
        streets = np.arange(len(self.ends)).repeat(BENDS)
        bends = self.along(streets, np.resize(np.arange(1, BENDS + 1) / (BENDS + 1), len(streets)))
        signals = set(np.flatnonzero(self.is_on_main.all(axis=1)).tolist())
        for index, place in enumerate(degrees_of(np.concatenate((self.crossings, bends))).tolist()):
            tags = {"highway": "traffic_signals"} if index in signals else None
            yield Node(id=index + 1, location=tuple(place), tags=tags)

    def ways(self) -> Iterator[Way]:
        bends = itertools.count(len(self.crossings) + 1)
        for index, (tail, head) in enumerate(self.ends.tolist()):
            tags = {"highway": "residential"}
            if self.is_main[index]:
                tags = {"highway": "secondary", "maxspeed": "60"}
            elif self.luck[index] > 0.9:
                tags["oneway"] = "yes" if index % 2 else "-1"
            nodes = [tail + 1, *itertools.islice(bends, BENDS), head + 1]
            yield Way(id=index + 1, nodes=nodes, tags=tags)

    def restrictions(self) -> Iterator[Relation]:
        """Where main roads cross, whoever comes from the west may not turn north."""
        main = {
            (tail, head): i for i, (tail, head) in enumerate(self.ends.tolist()) if self.is_main[i]
        }
        side, tags = math.isqrt(len(self.blocks)), {"type": "restriction"}
        for via in np.flatnonzero(self.is_on_main.all(axis=1)).tolist():
            if (via, via + 1) in main:
                before, after = main[via - side, via] + 1, main[via, via + 1] + 1
                members = [("w", before, "from"), ("n", via + 1, "via"), ("w", after, "to")]
                yield Relation(id=via, members=members, tags=tags | {"restriction": "no_left_turn"})


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("map", help="a .osm or .osm.pbf file")
    parser.add_argument("places", type=Path, help="a .csv file")
    parser.add_argument("--side", type=int, default=12, help="crossings along each side")
    parser.add_argument("--count", type=int, default=25, help="of places, of which one is a depot")
    arguments = parser.parse_args()
    rng = np.random.default_rng(1)
    town = Town(arguments.side, rng)
    with osmium.SimpleWriter(arguments.map, overwrite=True) as writer:
        for each in itertools.chain(town.nodes(), town.ways(), town.restrictions()):
            writer.add(each)
    count = arguments.count
    blocks = town.along(rng.integers(len(town.ends), size=count), rng.random(count))
    rows = degrees_of(blocks + rng.normal(0, 0.1, (count, 2)))
    ids = ["depot", *(f"shop{number}" for number in range(1, count))]
    lines = (f"{name},{lon:.5f},{lat:.5f}\n" for name, (lon, lat) in zip(ids, rows, strict=True))
    arguments.places.write_text("id,lon,lat\n" + "".join(lines))


if __name__ == "__main__":
    main()
