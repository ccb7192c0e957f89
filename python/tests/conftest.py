import os

import pytest

import gpusssp


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error")
    if os.environ.get("GPUSSSP_REQUIRE_GPU") != "1":
        config.addinivalue_line("filterwarnings", "ignore::gpusssp.CpuFallbackWarning")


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
