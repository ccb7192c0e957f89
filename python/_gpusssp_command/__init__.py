"""Starts the program inside the package. It stands apart so as not to wait for NumPy and SciPy."""

import os
import signal
import sys
from importlib.util import find_spec


def main() -> None:
    package = find_spec("gpusssp")
    assert package is not None
    # An editable install has its sources in one folder, and what was built in another.
    folders = package.submodule_search_locations or ()
    program = next(filter(os.path.isfile, (f"{folder}/bin/gpusssp" for folder in folders)))
    # Python ignores this signal, which the program would inherit.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(program, sys.argv)
