"""JAX's arrays, on the device of the tests, and NumPy's of the types that JAX brings."""

import os

import numpy as np
import pytest

import mlir_gpu_runner as mgr
from sources import LAYER, SAXPY, WIDEN

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
jnp = pytest.importorskip("jax.numpy")
ml_dtypes = pytest.importorskip("ml_dtypes")


def test_a_function_on_arrays():
    layer = mgr.compile(LAYER, map_to_gpu=True)["layer"]
    w = jnp.ones((8, 4))
    results = [jnp.from_dlpack(layer(jnp.full((5, 8), float(n)), w)) for n in range(20)]
    assert [float(y.sum()) for y in results] == [20 * (8 * n) ** 2 for n in range(20)]
    assert results[0].device == w.device


def test_they_are_immutable():
    with pytest.raises(mgr.ArgumentError, match="arg2 .* is read-only"):
        mgr.compile(SAXPY)["saxpy"](1, jnp.ones(4), jnp.ones(4), block=4)


@pytest.mark.parametrize("element, dtype, libraries", [
    ("bf16", "bfloat16", [np, jnp]), ("f8E4M3FN", "float8_e4m3fn", [np, jnp]),
    ("f8E4M3B11FNUZ", "float8_e4m3b11fnuz", [np]), ("f4E2M1FN", "float4_e2m1fn", [np])])
def test_narrow_floats(element, dtype, libraries):
    widen = mgr.compile(WIDEN, defines={"T": element})["widen"]
    for library in libraries:
        wide = np.zeros(4, "f4")
        same = np.asarray(widen(library.array([0.5, -2, 6, 0], getattr(ml_dtypes, dtype)), wide))
        assert same.dtype.name == dtype
        assert wide.tolist() == same.astype("f4").tolist() == [0.5, -2, 6, 0]
    with pytest.raises(mgr.ArgumentError, match="has elements of f8E5M2"):
        widen(np.zeros(4, ml_dtypes.float8_e5m2), wide)
