"""Times user equilibrium on a TNTP network, and with --aequilibrae compares it with AequilibraE's.

Without a trip table, each pair of the network's zones gets some demand. A first call, which is not
timed, starts CUDA.
"""

import argparse
import time
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import gpusssp


def read_classes(
    solver: gpusssp.Solver, graph: gpusssp.Graph, arguments: argparse.Namespace
) -> dict[str, gpusssp.TrafficClass]:
    """Lorries make a tenth as many trips, and may not take the ten longest arcs."""
    zones = graph.labels[: arguments.zones]
    demand = np.random.default_rng(0).uniform(0, 0.8, (len(zones), len(zones)))
    if arguments.trips:
        origins, destinations, amounts = solver.read_demand(arguments.trips)
        demand[:] = 0
        demand[graph.indices_of(origins), graph.indices_of(destinations)] = amounts
    classes = {"cars": gpusssp.TrafficClass(zones, zones, demand)}
    if arguments.lorries:
        closed = np.argsort(np.argsort(-graph.columns["length"], kind="stable")) < 10
        classes["lorries"] = gpusssp.TrafficClass(
            zones, zones, demand / 10, car_equivalent=2.5, closed=closed
        )
    return classes


def assign(solver: gpusssp.Solver, **options: Any) -> tuple[gpusssp.Equilibrium, float]:  # noqa: ANN401
    start = time.perf_counter()
    try:
        found = solver.assign(**options)
    except gpusssp.GapNotReached as failure:
        found = failure.last
    return found, time.perf_counter() - start


def aequilibrae_class(
    links: pd.DataFrame, name: str, own: gpusssp.TrafficClass, blocks_zones: bool
) -> object:
    paths, zones = import_module("aequilibrae.paths"), np.array(own.origins, np.int64)
    graph = paths.Graph()
    graph.network = links.copy()
    graph.prepare_graph(zones)
    if own.closed is not None:
        graph.exclude_links(links["link_id"][np.asarray(own.closed)].tolist())
    graph.set_graph("time")
    graph.set_blocked_centroid_flows(blocks_zones)
    matrix = import_module("aequilibrae.matrix").AequilibraeMatrix()
    matrix.create_empty(zones=len(zones), matrix_names=[name], memory_only=True)
    matrix.index[:], matrix.matrices[:, :, 0] = zones, own.demand
    matrix.computational_view([name])
    theirs = paths.TrafficClass(name, graph, matrix)
    theirs.set_pce(own.car_equivalent)
    return theirs


def with_aequilibrae(
    graph: gpusssp.Graph, classes: dict[str, gpusssp.TrafficClass], gap: float, iterations: int
) -> NDArray[np.float64]:
    """Its loads in cars. It refuses times of zero."""
    links = pd.DataFrame(graph.edges(), columns=["a_node", "b_node"]).assign(
        link_id=np.arange(len(graph.weights)) + 1,
        direction=1,
        time=np.maximum(graph.weights, 1e-9),
        **{name: graph.columns[name] for name in ("capacity", "b", "power")},
    )
    job = import_module("aequilibrae.paths").TrafficAssignment()
    blocks_zones = graph.no_through is not None
    job.set_classes([aequilibrae_class(links, *each, blocks_zones) for each in classes.items()])
    job.set_vdf("BPR")
    job.set_vdf_parameters({"alpha": "b", "beta": "power"})
    job.set_capacity_field("capacity")
    job.set_time_field("time")
    job.set_algorithm("bfw")
    job.max_iter, job.rgap_target = iterations, gap
    start = time.perf_counter()
    job.execute()
    seconds, report = time.perf_counter() - start, job.report()
    print(
        f"AequilibraE on {job.cores} cores: gap {report['rgap'].iloc[-1]:.2g} after {len(report)} "
        f"iterations, {seconds:.3f} s, {1000 * seconds / len(report):.1f} ms each"
    )
    return np.array(job.results()["PCE_tot"].reindex(links["link_id"], fill_value=0), np.float64)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network")
    parser.add_argument("trips", nargs="?")
    parser.add_argument("--zones", type=int, required=True)
    parser.add_argument("--gap", type=float, default=1e-5)
    parser.add_argument("--iterations", type=int, default=10_000)
    parser.add_argument("--lorries", action="store_true", help="add a second class")
    parser.add_argument("--aequilibrae", action="store_true")
    arguments = parser.parse_args()

    graph = gpusssp.read_graph(arguments.network, keep=["length"])
    solver = gpusssp.Solver(graph)
    classes = read_classes(solver, graph, arguments)
    assign(solver, classes=classes, max_iterations=1)
    _, once = assign(solver, classes=classes, max_iterations=1)
    found, seconds = assign(
        solver, classes=classes, gap=arguments.gap, max_iterations=arguments.iterations
    )
    each_ms = 1000 * (seconds - once) / max(found.iterations - 1, 1)
    print(
        f"{solver.device_name}: gap {found.gap:.2g} after {found.iterations} iterations, "
        f"{seconds:.3f} s, {each_ms:.2f} ms for each after the first, objective {found.objective}"
    )
    if arguments.aequilibrae:
        theirs = with_aequilibrae(graph, classes, arguments.gap, arguments.iterations)
        difference = np.abs(theirs - found.loads.arcs).sum() / theirs.sum()
        print(f"the loads differ by {difference:.2g} of their sum")


if __name__ == "__main__":
    main()
