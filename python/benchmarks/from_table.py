"""Times Graph.from_table on a pandas DataFrame of random rows with 64-bit ids."""

import argparse
import time

import numpy as np
import pandas as pd

import gpusssp


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--repeat", type=int, default=3)
    arguments = parser.parse_args()

    rng, rows = np.random.default_rng(0), arguments.rows
    ids = rng.integers(2**63, size=max(1, rows // 4))
    ends = {name: rng.choice(ids, rows) for name in ("u", "v")}
    table = pd.DataFrame({**ends, "time": rng.random(rows), "length": rng.random(rows)})
    for _ in range(arguments.repeat):
        start, cpu_start = time.perf_counter(), time.process_time()
        graph = gpusssp.Graph.from_table(table, "u", "v", "time")
        seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
        print(f"{graph}: {seconds:.2f} s, and {cpu_seconds:.2f} s of CPU time")


if __name__ == "__main__":
    main()
