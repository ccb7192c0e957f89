"""SciPy's and NetworkX's own tests, as installed, with ours in place of their functions.

Each suite runs in a process of its own, with this file as a plug-in of its pytest.
"""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import _gpusssp_networkx
import gpusssp
from gpusssp._solving.session import Session

SCIPY_FUNCTIONS = ("bellman_ford", "dijkstra", "johnson", "shortest_path")
NETWORKX_MODULES = (
    "networkx.algorithms.centrality.tests.test_betweenness_centrality",
    "networkx.algorithms.centrality.tests.test_betweenness_centrality_subset",
    "networkx.algorithms.centrality.tests.test_closeness_centrality",
    "networkx.algorithms.centrality.tests.test_harmonic_centrality",
    "networkx.algorithms.shortest_paths.tests.test_generic",
    "networkx.algorithms.shortest_paths.tests.test_unweighted",
    "networkx.algorithms.shortest_paths.tests.test_weighted",
    "networkx.algorithms.tests.test_distance_measures",
    "networkx.algorithms.tests.test_voronoi",
)

calls = Counter()


def run_suite(modules, *options, **environment):
    here = Path(__file__)
    path = os.pathsep.join([str(here.parent), *sys.path])
    command = [sys.executable, "-m", "pytest", "-q", "-c", os.devnull, "-p", "no:cacheprovider"]
    subprocess.run(
        [*command, "-p", here.stem, *options, "--pyargs", *modules],
        env=os.environ | environment | {"PYTHONPATH": path},
        check=True,
    )


def test_scipys_tests():
    run_suite(["scipy.sparse.csgraph.tests.test_shortest_path"])


def test_networkxs_tests():
    run_suite(NETWORKX_MODULES, NETWORKX_TEST_BACKEND="gpusssp", NETWORKX_FALLBACK_TO_NX="True")


def swap_in(module, name, function):
    def counted(*arguments, **options):
        result = function(*arguments, **options)
        calls[name] += 1
        return result

    calls[name] = 0
    setattr(module, name, counted)


def pytest_sessionstart():
    Session._may_wait = lambda *_: False  # Their graphs are tiny, and are to reach the GPU.
    if "NETWORKX_TEST_BACKEND" in os.environ:
        from gpusssp import _networkx

        for name in _gpusssp_networkx.FUNCTIONS:
            swap_in(_networkx, name, getattr(_networkx, name))
    else:
        from scipy.sparse import csgraph

        for name in SCIPY_FUNCTIONS:
            swap_in(csgraph, name, getattr(gpusssp, name))


def is_repeat(item):
    """One test has 500 random cases, which would take minutes. Ten of them stay."""
    if item.originalname != "test_use_bounds_on_off_consistency":
        return False
    return item.callspec.params["seed"] > 0 or item.callspec.params["n"] % 5 > 0


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if not is_repeat(item)]


def pytest_sessionfinish(session):
    """A suite that never reached one of our functions has shown nothing about it."""
    if unused := [name for name, count in calls.items() if count == 0]:
        print(f"\nnever answered by gpusssp: {', '.join(unused)}")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
