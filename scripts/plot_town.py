"""Draw docs/town.png: catchments and a route on a generated town. Needs the Python package."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

import gpusssp

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "town.png"
COLUMNS, ROWS, MAIN_ROAD_EVERY = 96, 36, 12


def generate_town() -> gpusssp.Graph:
    """A bent grid with gaps, whose main roads are three times as fast."""
    rng = np.random.default_rng(3)
    column, row = np.divmod(np.arange(COLUMNS * ROWS), ROWS)
    places = np.column_stack((column + 2 * np.sin(row / 7), row + 2 * np.sin(column / 9)))
    places += rng.normal(scale=0.13, size=places.shape)
    east, north = np.flatnonzero(column < COLUMNS - 1), np.flatnonzero(row < ROWS - 1)
    tails, heads = np.concatenate((east, north)), np.concatenate((east + ROWS, north + 1))
    is_main = np.concatenate((row[east], column[north])) % MAIN_ROAD_EVERY == MAIN_ROAD_EVERY // 2
    times = np.linalg.norm(places[tails] - places[heads], axis=1) / np.where(is_main, 3, 1)
    is_built = is_main | (rng.random(len(tails)) < 0.8)
    streets = {"u": tails[is_built], "v": heads[is_built], "time": times[is_built]}
    graph = gpusssp.Graph.from_table(streets, "u", "v", "time", directed=False)
    return graph.with_coordinates(places[graph.labels])


def main() -> None:
    graph = generate_town()
    solver = gpusssp.Solver(graph)
    depots = [c * ROWS + r for c, r in ((10, 24), (28, 8), (46, 26), (66, 10), (84, 24))]
    catchments = solver.solve_nearest(depots, cutoff=13)
    route = solver.route(2 * ROWS + 2, 93 * ROWS + 33)

    figure = Figure(figsize=(9, 3.7))
    ax = figure.add_axes((0, 0, 1, 1))
    ax.set_axis_off()
    ax.margins(0.01)
    gpusssp.draw(graph, catchments, route, ax=ax)
    figure.savefig(PICTURE, dpi=100)
    Image.open(PICTURE).convert("RGB").quantize(64).save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
