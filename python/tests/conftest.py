import os

import pytest

import gpusssp
from gpusssp._solving.session import Session


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error")
    if os.environ.get("GPUSSSP_REQUIRE_GPU") != "1":
        config.addinivalue_line("filterwarnings", "ignore::gpusssp.CpuFallbackWarning")


@pytest.fixture(autouse=True)
def _tiny_graphs_on_the_gpu(monkeypatch):
    """Most tests' graphs are so small that a solver would never take them there."""
    if not gpusssp.why_gpu_unusable():
        monkeypatch.setattr(Session, "_may_wait", lambda *_: False)


@pytest.fixture
def gpu():
    if reason := gpusssp.why_gpu_unusable():
        if os.environ.get("GPUSSSP_REQUIRE_GPU") == "1":
            pytest.fail(f"{reason}, and GPUSSSP_REQUIRE_GPU=1")
        pytest.skip(reason)


@pytest.fixture(params=["cpu", "gpu"])
def backend(request):
    if request.param == "gpu":
        request.getfixturevalue("gpu")
    return request.param
