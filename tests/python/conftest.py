"""Gives the tests a cache of their own, and the device that GPURUNNER_TEST_DEVICE names."""

import os

import pytest


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLIR_GPU_RUNNER_DEVICE", os.environ.get("GPURUNNER_TEST_DEVICE", "cpu"))
        patch.setenv("MLIR_GPU_RUNNER_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield
