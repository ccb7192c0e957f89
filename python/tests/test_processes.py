"""Python's exit, and its forks."""

import subprocess
import sys

import pytest

PRELUDE = """
import os, sys, threading, time, gpusssp
def path():
    return gpusssp.Graph.from_arcs(999, range(998), range(1, 999), [1] * 998)
solver = gpusssp.Solver(path(), backend=sys.argv[1])
def serve(work):
    def loop():
        while True:
            work()
    for _ in range(2):
        threading.Thread(target=loop, daemon=True).start()
    time.sleep(0.3)
"""


def output_of(script, backend):
    command = [sys.executable, "-W", "ignore", "-c", PRELUDE + script, backend]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize(
    "work",
    [
        "solver.solve(0)",
        "solver.solve_each_into([0] * 10**6)",
        "solver.solve_each_into([0] * 10**6, progress=lambda *counts: time.sleep(0.001))",
        "gpusssp.Solver(path(), backend=sys.argv[1])",
        "solver.hierarchy",
    ],
)
def test_python_ends_while_daemon_threads_work(backend, work):
    assert output_of(f"serve(lambda: {work}); print('done')", backend) == "done\n"


def test_a_forked_process_is_told_to_spawn(backend):
    script = """
serve(lambda: solver.solve_each_into([0] * 1000))
if os.fork() == 0:
    try:
        solver.route(0, 5)
    except gpusssp.DeviceError as error:
        print("spawn" in str(error), flush=True)
    # CUDA's own exit handlers may wait for locks that the parent's threads held.
    sys.exit() if sys.argv[1] == "cpu" else os._exit(0)
print(os.wait()[1], solver.route(0, 5).distance)
"""
    assert output_of(script, backend) == "True\n0 5\n"


def test_a_forked_process_does_not_fall_back_to_the_cpu(gpu):
    script = """
if os.fork() == 0:
    try:
        gpusssp.Solver(path()).solve_each_into(range(999))
    except gpusssp.DeviceError as error:
        print("spawn" in str(error), flush=True)
    os._exit(0)
os.wait()
"""
    assert output_of(script, "gpu") == "True\n"
