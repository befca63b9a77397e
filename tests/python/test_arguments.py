"""What calls take, and how they refuse the rest."""

import array
import ctypes

import numpy as np
import pytest

import mlir_gpu_runner as mgr
from sources import LAYER, ROOT, SAXPY, copy

IDENTITY = "func.func @f(%x: ${T}) -> ${T} {\n  return %x : ${T}\n}"


class OnlyDLPack:
    """Has the protocol of before version 1."""

    def __init__(self, wrapped):
        self.wrapped, self.shape = wrapped, wrapped.shape

    def __dlpack__(self, stream=None):
        return self.wrapped.__dlpack__()

    def __dlpack_device__(self):
        return self.wrapped.__dlpack_device__()


@pytest.mark.parametrize("kind, given, expected", [
    ("i1", np.True_, True), ("i8", 255, -1), ("ui8", 255, 255), ("i4", -8, -8),
    ("si16", np.int64(-5), -5), ("ui64", 2 ** 64 - 1, 2 ** 64 - 1), ("index", -2 ** 63, -2 ** 63),
    ("f16", 0.1, float(np.float16(0.1))), ("bf16", 257, 256.0), ("f8E4M3FN", 17.5, 18.0),
    ("f32", np.float64(0.1), float(np.float32(0.1))), ("f64", -1, -1.0),
    ("complex<f32>", np.complex64(1 - 2j), 1 - 2j), ("complex<f64>", 3, 3 + 0j)])
def test_numbers(kind, given, expected):
    got = mgr.compile(IDENTITY, defines={"T": kind})["f"](given)
    assert (got, type(got)) == (expected, type(expected))


@pytest.mark.parametrize("kind, given", [
    ("i8", 256), ("si8", 128), ("ui8", -1), ("i1", 2), ("i64", 2 ** 64), ("i64", -2 ** 70),
    ("i32", 1.0), ("f32", "1"), ("f32", None), ("f32", 1j), ("f32", np.ones(1, "f4")),
    ("complex<f32>", "1")])
def test_wrong_numbers(kind, given):
    with pytest.raises(mgr.ArgumentError, match=r"1:1: error: arg0 \(%x\) of @f is"):
        mgr.compile(IDENTITY, defines={"T": kind})["f"](given)


@pytest.mark.parametrize("element, dtype", [
    ("i1", "?"), ("i8", "u1"), ("si16", "i2"), ("ui32", "u4"), ("index", "i8"), ("f16", "f2"),
    ("f64", "f8"), ("complex<f32>", "c8")])
def test_element_types(element, dtype):
    source = (np.arange(12) % 5).reshape(3, 4).astype(dtype)
    target = np.zeros_like(source)
    copy(element)(source, target)
    np.testing.assert_array_equal(target, source)


@pytest.mark.parametrize("wrap", [lambda one: one, OnlyDLPack, memoryview])
@pytest.mark.parametrize("view", [np.s_[:3, :4], np.s_[1:7:2, 2::2], np.s_[4:1:-1, 8:4:-1]])
def test_views(wrap, view):
    source = np.arange(100, dtype="f4").reshape(10, 10)
    target, expected = np.zeros((2, 10, 10), "f4")
    expected.T[view] = source[view]
    copy()(wrap(source[view]), wrap(target.T[view]))
    np.testing.assert_array_equal(target, expected)


def test_a_broadcast_is_read():
    target = np.zeros((3, 4), "f4")
    copy()(np.broadcast_to(np.arange(4, dtype="f4"), (3, 4)), target)
    assert target.tolist() == [[0, 1, 2, 3]] * 3


def test_pythons_own_buffers():
    x, y = (ctypes.c_float * 3)(1, 2, 3), array.array("f", [1, 1, 1])
    mgr.compile(SAXPY)["saxpy"](2, x, y, block=3)
    assert y.tolist() == [3, 5, 7]
    y.append(0)  # The buffer has been released.


def test_an_interrupt_is_no_wrong_argument():
    class Interrupted(OnlyDLPack):
        def __dlpack__(self, **_):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        copy()(Interrupted(np.ones((1, 1), "f4")), np.ones((1, 1), "f4"))


def test_a_static_offset():
    kind = "memref<2xi32, strided<[3], offset: 5>>"
    got = mgr.compile(IDENTITY, defines={"T": kind})["f"](np.arange(6, dtype="i4")[1::3])
    assert np.asarray(got).tolist() == [1, 4]


def test_overlapping_arguments():
    x = np.arange(64, dtype="f4")
    mgr.compile(SAXPY)["saxpy"](2, x, x, block=64)
    np.testing.assert_array_equal(x, 3 * np.arange(64))


def read_only(values):
    values.flags.writeable = False
    return values


@pytest.mark.parametrize("y, message", [
    (np.ones(4), "has elements of f64, but its type is memref<\\?xf32>"),
    (np.ones(4, "i4"), "has elements of i32"),
    (np.array(["a"]), "has elements of a type that MLIR lacks"),
    (np.zeros(4, "M8[s]"), "has elements of a type that MLIR lacks"),
    (np.ones((2, 2), "f4"), "has the rank 2"),
    (np.ones(8, "f4")[::2], "has the stride 2 in dimension 0"),
    (np.ones(4, ">f4"), "is big-endian"),
    (np.ones(17, "u1")[1:].view("f4"), "is not aligned"),
    (np.ones(4, "f4,u1")["f0"], "has a stride that is not a whole number"),
    (read_only(np.ones(4, "f4")), "is read-only, but is written(.|\n)*17:7: note: by this op"),
    ([1.0], "cannot be passed: a list has neither"),
    (None, "cannot be passed: a NoneType has neither")])
def test_wrong_arrays(y, message):
    with pytest.raises(mgr.ArgumentError, match=r"7:3: error: arg2 \(%y\) of @saxpy " + message):
        mgr.compile(SAXPY)["saxpy"](2, np.ones(4, "f4"), y, block=4)


@pytest.mark.parametrize("count, launch, message", [
    (2, {"block": 4}, r"arg2 \(%y\) of @saxpy is missing: .* takes 3 arguments, but got 2"),
    (4, {"block": 4}, "takes 3 arguments, but got 4"),
    (3, {}, "give grid= and block="),
    (3, {"blocks": 4}, "takes no keyword 'blocks'"),
    (3, {"block": 0}, "block= takes numbers from 1 to"),
    (3, {"grid": -1}, "grid= takes numbers from 0 to"),
    (3, {"grid": 1.0}, "grid= takes whole numbers, but got a float"),
    (3, {"grid": (1, 1, 1, 1)}, "one to three sizes"),
    (3, {"block": 4, "stream": "mine"}, "a str is not a stream")])
def test_wrong_calls_run_nothing(count, launch, message):
    y = np.ones(4, "f4")
    with pytest.raises(TypeError, match=message) as info:
        mgr.compile(SAXPY)["saxpy"](*[2, y, y, y][:count], **launch)
    assert info.value.status == 2 and y.tolist() == [1] * 4


@pytest.mark.parametrize("options", [{}, {"map_to_gpu": True}])
def test_read_only_arrays_are_read(options):
    x, w = read_only(np.ones((3, 8), "f4")), read_only(np.ones((8, 4), "f4"))
    assert np.asarray(mgr.compile(LAYER, **options)["layer"](x, w)).tolist() == [[64] * 4] * 3

    add = mgr.compile("""
    func.func @add(%a: memref<?xf32>, %b: memref<?xf32>) {
      linalg.add ins(%a, %a : memref<?xf32>, memref<?xf32>) outs(%b : memref<?xf32>)
      return
    }""", **options)["add"]
    y = np.zeros(8, "f4")
    add(x[0], y)
    assert y.tolist() == [2] * 8
    with pytest.raises(mgr.ArgumentError, match="arg1 .* is read-only"):
        add(y, x[0])


def test_a_tensor_map_only_reads_unless_it_is_stored_to():
    source = (ROOT / "examples/hopper-matmul.mlir").read_text()
    for name in "abc":
        source = source.replace(f"memref.cast %{name} :", f"memref.cast %host_{name} :")
    source = source.replace("gpu.memcpy %host_c, %c : !C, !C", "")
    matmul = mgr.compile(source, device="cpu", entry="matmul",
                         defines={"M": 128, "N": 128, "K": 64, "STAGES": 2})["matmul"]
    a, b = read_only(np.ones((128, 64), "f2")), read_only(np.ones((64, 128), "f2"))
    c = np.zeros((128, 128), "f4")
    matmul(a, b, c)
    assert (c == 64).all()
    with pytest.raises(mgr.ArgumentError, match="arg2 .* is read-only(.|\n)*tma.async.store"):
        matmul(a, b, read_only(c))


def test_what_an_unknown_function_gets_may_be_written():
    program = mgr.compile("""
    func.func private @printMemrefF32(memref<*xf32>)
    func.func private @rand(memref<*xf32>)
    func.func @show(%x: memref<*xf32>) { return }
    func.func @known(%x: memref<1xf32>) {
      %any = memref.cast %x : memref<1xf32> to memref<*xf32>
      call @printMemrefF32(%any) : (memref<*xf32>) -> ()
      return
    }
    func.func @unknown(%x: memref<1xf32>) {
      %any = memref.cast %x : memref<1xf32> to memref<*xf32>
      call @rand(%any) : (memref<*xf32>) -> ()
      return
    }""")
    program["known"](read_only(np.ones(1, "f4")))
    with pytest.raises(mgr.ArgumentError, match="is read-only, but may be written"):
        program["unknown"](read_only(np.ones(1, "f4")))


def test_defines_use_each_other():
    source = "func.func @f() -> i32 { %x = arith.constant ${HALF} : i32\n return %x : i32 }"
    assert mgr.compile(source, defines={"HALF": "${K}/2", "K": 64})["f"]() == 32
    with pytest.raises(mgr.Error, match="HALF depends on itself"):
        mgr.compile(source, defines={"HALF": "${K}/2", "K": "2*${HALF}"})
