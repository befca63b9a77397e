"""Results own their memory, whatever the function has returned."""

import gc
import resource

import numpy as np
import pytest

import mlir_gpu_runner as mgr
from sources import LAYER, SAXPY, TEST_DEVICE

KINDS = """
!V = memref<4xi32>
!Odd = memref<2xi32, strided<[2], offset: 1>>
memref.global "private" @global : !V = dense<[5, 6, 7, 8]>
func.func @kinds(%x: !V) -> (!V, !Odd, !V, !V, !V, !V, !V, i32) {
  %view = memref.subview %x[1] [2] [2] : !V to !Odd
  %global = memref.get_global @global : !V
  %heap = memref.alloc() : !V
  memref.copy %x, %heap : !V to !V
  %device = gpu.alloc () : !V
  %shared = gpu.alloc host_shared () : !V
  gpu.memcpy %device, %x : !V, !V
  gpu.memcpy %shared, %x : !V, !V
  %nine = arith.constant 9 : i32
  return %x, %view, %global, %heap, %heap, %device, %shared, %nine
      : !V, !Odd, !V, !V, !V, !V, !V, i32
}"""


@pytest.mark.parametrize("sanitize", [False, True])
def test_each_result_is_independent(sanitize):
    kinds = mgr.compile(KINDS, sanitize=sanitize)["kinds"]
    x = np.arange(4, dtype="i4")
    expected = [[0, 1, 2, 3], [1, 3], [5, 6, 7, 8], *[[0, 1, 2, 3]] * 4]
    for _ in range(3):
        *results, number = kinds(x)
        arrays = [np.asarray(result) for result in results]
        for array, values in zip(arrays, expected):
            assert array.tolist() == values
            array[:] = -1
        assert number == 9 and x.tolist() == [0, 1, 2, 3]


@pytest.mark.parametrize("options", [{}, {"map_to_gpu": True}, {"sanitize": True}])
def test_a_result_outlives_its_program(options):
    x, w = np.random.rand(5, 8).astype("f4"), np.random.rand(8, 4).astype("f4")
    y = mgr.compile(LAYER, **options)["layer"](x, w)
    assert (y.shape, y.strides, y.dtype, y.device) == ((5, 4), (4, 1), "f32", "cpu")
    taken = np.from_dlpack(y)
    assert np.shares_memory(taken, np.asarray(y))
    assert not np.shares_memory(taken, np.array(y))
    del y
    gc.collect()
    np.testing.assert_allclose(taken, (x @ w) ** 2, rtol=1e-5)


def test_an_empty_result():
    y = mgr.compile(LAYER, map_to_gpu=True)["layer"](np.ones((0, 8), "f4"), np.ones((8, 4), "f4"))
    assert np.from_dlpack(y).shape == np.asarray(y).shape == (0, 4)


def test_a_result_is_an_argument():
    kinds = mgr.compile(KINDS)["kinds"]
    assert np.asarray(kinds(kinds(np.arange(4, dtype="i4"))[2])[1]).tolist() == [6, 8]


def test_a_buffer_that_the_program_keeps_is_copied():
    program = mgr.compile("""
    !V = memref<1xi32>
    memref.global "private" @kept : memref<!V> = uninitialized
    func.func @make() -> !V {
      %c0 = arith.constant 0 : index
      %seven = arith.constant 7 : i32
      %new = memref.alloc() : !V
      memref.store %seven, %new[%c0] : !V
      %kept = memref.get_global @kept : memref<!V>
      memref.store %new, %kept[] : memref<!V>
      return %new : !V
    }
    func.func @get() -> !V {
      %kept = memref.get_global @kept : memref<!V>
      %old = memref.load %kept[] : memref<!V>
      return %old : !V
    }""")
    for name in "make", "get", "get":
        result = np.asarray(program[name]())
        assert result[0] == 7
        result[0] = 0


def test_a_buffer_whose_address_the_program_keeps_is_copied():
    program = mgr.compile("""
    memref.global "private" @kept : memref<index> = uninitialized
    func.func @make() -> memref<1xi32> {
      %c0 = arith.constant 0 : index
      %seven = arith.constant 7 : i32
      %new = memref.alloc() : memref<1xi32>
      memref.store %seven, %new[%c0] : memref<1xi32>
      %address = memref.extract_aligned_pointer_as_index %new : memref<1xi32> -> index
      %kept = memref.get_global @kept : memref<index>
      memref.store %address, %kept[] : memref<index>
      return %new : memref<1xi32>
    }
    func.func @unrelated() -> (memref<1xi32>, index) {
      %new = memref.alloc() : memref<1xi32>
      %address = memref.extract_aligned_pointer_as_index %new : memref<1xi32> -> index
      return %new, %address : memref<1xi32>, index
    }
    func.func @get() -> index {
      %kept = memref.get_global @kept : memref<index>
      %address = memref.load %kept[] : memref<index>
      return %address : index
    }""")
    assert np.asarray(program["make"]()).ctypes.data != program["get"]()
    result, address = program["unrelated"]()
    assert np.asarray(result).ctypes.data == address


def test_a_view_becomes_dense():
    kind = "memref<?x?xi32, strided<[?, ?], offset: ?>>"
    same = mgr.compile(f"func.func @f(%x: {kind}) -> {kind} {{ return %x : {kind} }}")["f"]
    x = np.arange(24, dtype="i4").reshape(4, 6)
    for view in x[::-1, ::2], x.T, np.broadcast_to(x[0], (2, 6)):
        result = same(view)
        assert result.strides == (view.shape[1], 1) and (np.asarray(result) == view).all()


def test_the_sanitizer_sees_a_result_that_was_freed():
    with pytest.raises(mgr.Error, match="after.* dealloc"):
        mgr.compile("""
        func.func @f() -> memref<4xi32> {
          %0 = memref.alloc() : memref<4xi32>
          memref.dealloc %0 : memref<4xi32>
          return %0 : memref<4xi32>
        }""", sanitize=True)["f"]()


def count_resident_bytes():
    with open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[1]) * resource.getpagesize()


@pytest.mark.skipif(TEST_DEVICE != "cpu", reason="a GPU takes long for calls that wait")
@pytest.mark.parametrize("sanitize", [False, True])
def test_calls_leave_memory_flat(sanitize):
    saxpy, kinds = (mgr.compile(source, sanitize=sanitize) for source in (SAXPY, KINDS))
    x, y = np.ones(4, "f4"), np.arange(4, dtype="i4")

    def call(times):
        for _ in range(times):
            saxpy["saxpy"](0, x, x, block=4)
            results = kinds["kinds"](y)
            np.from_dlpack(results[3]), results[5].__dlpack__()
            with pytest.raises(mgr.ArgumentError):
                kinds["kinds"](x)
        return count_resident_bytes()

    # The sanitizer's quarantine has to fill first.
    before = call(5000)
    assert call(20000) - before < 300_000
