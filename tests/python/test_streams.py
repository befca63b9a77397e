"""What calls on a GPU's arrays ask of the driver, as its stand-in logs that."""

import contextlib
import gc
import os
import weakref

import numpy as np
import pytest

import mlir_gpu_runner as mgr
from sources import ROOT, TEST_DEVICE
from stand_in import Driver, Plain, make_library

if "GPURUNNER_FAKE_CUDA" not in os.environ or TEST_DEVICE == "cuda":
    pytest.skip("it needs the stand-in for CUDA, and no real one", allow_module_level=True)

SOURCE = (ROOT / "tests/cli/Inputs/kernels.mlir").read_text() + """
func.func @plus_two(%x: !View) -> !View {
  %n = call @size(%x) : (!View) -> index
  %first = gpu.alloc (%n) : memref<?xi32>
  %second = gpu.alloc (%n) : memref<?xi32>
  %between = memref.cast %first : memref<?xi32> to !View
  %result = memref.cast %second : memref<?xi32> to !View
  gpu.memcpy %between, %x : !View, !View
  call @add_one(%between) : (!View) -> ()
  %is_sane = index.cmp sge(%n, %n)
  cf.assert %is_sane, "it is not"
  gpu.memcpy %result, %between : !View, !View
  %start = gpu.wait async
  %end = call @add_one_after(%start, %result) : (!Token, !View) -> !Token
  gpu.dealloc %first : memref<?xi32>
  return %result : !View
}
memref.global "private" constant @weights : memref<4xi32> = dense<[10, 20, 30, 40]>
func.func @add_weights(%x: !View) {
  %all = memref.get_global @weights : memref<4xi32>
  %some = memref.subview %all[1] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2], offset: 1>>
  %view = memref.cast %some : memref<2xi32, strided<[2], offset: 1>> to !View
  call @accumulate(%view, %x) : (!View, !View) -> ()
  return
}
func.func @same(%x: !View) -> !View { return %x : !View }"""
LAUNCH, WAIT, ALLOCATE = "cuLaunchKernel", "cuStreamSynchronize", "cuMemAlloc_v2"


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    return Driver(tmp_path_factory.mktemp("driver") / "log")


@pytest.fixture
def stream(driver):
    return driver.create("cuStreamCreate")


@pytest.fixture
def program(driver):
    return mgr.compile(SOURCE, device="cuda")


@contextlib.contextmanager
def capturing(driver, stream):
    driver.call("cuStreamBeginCapture_v2", stream, 0)
    try:
        yield
    finally:
        driver.call("cuStreamEndCapture", stream, 0)


def test_a_call_is_one_launch_on_the_current_stream(driver, stream, program):
    other = driver.create("cuStreamCreate")
    x, add_one = make_library(stream)(driver, [1, 2]), program["kernels::add_one"]
    driver.take_calls()
    add_one(x, block=2), program["add_one"](x), add_one(x, block=2, stream=other)
    assert driver.take_calls() == [LAUNCH] * 3
    assert [x.read(one) for one in (0, stream, other)] == [[1, 2], [3, 4], [4, 5]]


def test_a_launch_that_fails_is_located(driver, stream, program):
    x, add_one = make_library(stream)(driver, [1]), program["kernels::add_one"]
    for _ in range(2):
        add_one(x, block=1), add_one(x, block=1)
        with pytest.raises(mgr.Error, match="8:3: error: the block size in x is 2000"):
            add_one(x, block=2000)
    assert x.read(stream) == [5]


def test_two_current_streams_are_ordered_and_waited_for(driver, stream, program):
    other = driver.create("cuStreamCreate")
    x, y = make_library(stream)(driver, [1, 2]), make_library(other)(driver, [10, 20])
    program["add_one"](y)
    program["accumulate"](x, y)
    assert y.read(0) == [12, 23]


def test_an_array_without_a_stream_outlasts_the_work(driver, stream, program):
    x = Plain(driver, [1])
    program["add_one"](x), program["add_one"](x, stream=stream)
    assert x.asked == [1, stream] and x.read(0) == [2] and x.read(stream) == [3]

    program["add_one"](x, stream=stream)
    alive, x = weakref.ref(x), None
    assert alive()
    driver.call("cuStreamSynchronize", stream)
    program["add_one"](Plain(driver, [0]))
    assert not alive()


def test_results_and_buffers_come_from_the_pool(driver, stream, program):
    x = make_library(stream)(driver, [1, 2])
    kept = program["plus_two"](program["same"](x))
    program["plus_two"](x)
    driver.take_calls()
    for _ in range(3):
        program["plus_two"](x)
    assert not {WAIT, ALLOCATE, "cuMemFree_v2"} & set(driver.take_calls())
    assert kept.device == "cuda:0" and np.asarray(kept).tolist() == [3, 4]
    mgr.release_memory()
    assert "cuMemFree_v2" in driver.take_calls()


def test_a_consumer_on_another_stream_waits_and_keeps_the_block(driver, stream, program):
    x = make_library(stream)(driver, [1, 2])
    for consumer, expected in (stream, []), (-1, []), (None, ["cuStreamWaitEvent"]):
        result = program["same"](x)
        driver.take_calls()
        result.__dlpack__(stream=consumer)
        assert driver.take_calls() == expected
    mgr.release_memory()
    driver.take_calls()
    result = None
    program["same"](x)
    assert driver.take_calls()[0] == ALLOCATE
    for _ in range(300):
        program["same"](x).__dlpack__()
    assert "cuMemFree_v2" in driver.take_calls()


def test_a_result_moves_to_the_stream_of_its_next_call(driver, stream, program):
    other = driver.create("cuStreamCreate")
    x, y = make_library(stream)(driver, [1, 2]), make_library(other)(driver, [10, 20])
    result = program["plus_two"](x)
    driver.take_calls()
    with capturing(driver, other):
        program["size"](result, stream=other)
    program["accumulate"](y, result), program["add_one"](result)
    assert driver.take_calls() == ["cuStreamWaitEvent", LAUNCH, LAUNCH]
    assert np.asarray(result).tolist() == [14, 25]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_the_child_of_a_fork_has_no_gpu(driver, program):
    if not (child := os.fork()):
        try:
            program["add_one"](np.ones(1, "i4"))
        except mgr.Error as error:
            os._exit(error.status)
        os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 3


def test_host_arrays_and_messages_are_waited_for(driver, stream, program, capsys):
    x, y = make_library(stream)(driver, [1, 2]), np.array([10, 20], "i4")
    program["accumulate"](x, y)
    assert y.tolist() == [11, 22]
    assert np.from_dlpack(program["plus_two"](y)).tolist() == [13, 24]
    program["print_each"](x)
    assert capsys.readouterr().out == "device 1\ndevice 2\n"


def test_a_constant_is_uploaded_once(driver, stream, program):
    x = make_library(stream)(driver, [1, 2])
    with capturing(driver, stream):
        program["add_weights"](x)
    driver.take_calls()
    program["add_weights"](x)
    assert driver.take_calls() == [LAUNCH] and x.read(stream) == [41, 82]


def test_a_capture(driver, stream):
    gc.collect(), mgr.release_memory()
    program, x = mgr.compile(SOURCE, device="cuda"), make_library(stream)(driver, [1, 2])
    program["plus_two"](x)
    with capturing(driver, stream):
        for _ in range(2):
            program["plus_two"](x)
        program["print_each"](x)
        for name, arguments in ("accumulate", [x, np.ones(2, "i4")]), ("show_device", [x]):
            with pytest.raises(mgr.Error, match="cannot be captured"):
                program[name](*arguments)
    driver.take_calls()

    # The graph has its own blocks, and goes on to use them and the kernels.
    program = None
    gc.collect(), mgr.release_memory()
    assert driver.take_calls().count("cuMemFree_v2") == 2


def test_arrays_in_the_wrong_place(driver, program):
    with pytest.raises(mgr.ArgumentError, match='arg0 .* is on cuda:1, .* device="cuda:1"'):
        program["add_one"](Plain(driver, [1], device=1))
    with pytest.raises(mgr.ArgumentError, match="arg0 .* is on cuda:0, but this program takes"):
        mgr.compile(SOURCE, device="cpu")["add_one"](Plain(driver, [1]))
    with pytest.raises(mgr.ArgumentError, match="the host accesses(.|\n)*note(.|\n)*memref.store"):
        program["iota"](Plain(driver, [1]))
