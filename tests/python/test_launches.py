"""The sizes of a launch, and the state that calls share."""

import numpy as np
import pytest

import mlir_gpu_runner as mgr
from sources import SAXPY, TEST_DEVICE

SIZES = """
gpu.module @kernels {
  gpu.func @sizes(%out: memref<6xindex>) kernel attributes {${ATTRIBUTES}} {
    %0 = gpu.grid_dim x
    %1 = gpu.grid_dim y
    %2 = gpu.grid_dim z
    %3 = gpu.block_dim x
    %4 = gpu.block_dim y
    %5 = ${LAST}
    %all = vector.from_elements %0, %1, %2, %3, %4, %5 : vector<6xindex>
    %c0 = arith.constant 0 : index
    vector.store %all, %out[%c0] : memref<6xindex>, vector<6xindex>
    gpu.return
  }
}"""


def compile_sizes(attributes="", last="gpu.block_dim z", **options):
    defines = {"ATTRIBUTES": attributes, "LAST": last}
    kernel = mgr.compile(SIZES, defines=defines, **options)["sizes"]

    def launch(**sizes):
        out = np.zeros(6, "i8")
        kernel(out, **sizes)
        return out.tolist()

    return launch


def test_each_call_has_its_own_sizes():
    launch = compile_sizes()
    assert launch(grid=(4, 2), block=32) == [4, 2, 1, 32, 1, 1]
    assert launch(grid=np.int32(3), block=[2, 3, 4], cluster=None) == [3, 1, 1, 2, 3, 4]
    assert launch(**{"".join("block"): 5}) == [1, 1, 1, 5, 1, 1]
    assert launch(grid=(2, 0), block=1) == [0] * 6


@pytest.mark.parametrize("how", [
    {"attributes": "known_block_size = array<i32: 8, 2, 1>, known_grid_size = array<i32: 3, 1, 1>"},
    {"block": (8, 2), "grid": 3}])
def test_known_sizes(how):
    launch = compile_sizes(**how)
    assert launch() == launch(grid=3, block=(8, 2)) == [3, 1, 1, 8, 2, 1]
    for wrong in {"block": 16}, {"grid": 4}:
        with pytest.raises(mgr.ArgumentError, match="but @sizes was compiled for"):
            launch(**wrong)


@pytest.mark.skipif(TEST_DEVICE == "vulkan", reason="Vulkan has no clusters")
def test_clusters():
    launch = compile_sizes(last="gpu.cluster_dim_blocks x")
    assert launch(grid=4, cluster=2)[5] == 2
    assert launch(grid=4)[5] == 1


def test_a_target_without_clusters():
    launch = compile_sizes(target="sm_80", device="cpu")
    assert launch(grid=2)[0] == 2
    with pytest.raises(mgr.Error, match="no clusters") as info:
        launch(grid=2, cluster=2)
    assert info.value.status == 3


def test_a_launch_over_the_limit():
    with pytest.raises(mgr.Error, match="7:3: error: the block size in x is 4096") as info:
        mgr.compile(SAXPY)["saxpy"](1, np.ones(1, "f4"), np.ones(1, "f4"), block=4096)
    assert info.value.exceeds_limit


def test_dynamic_workgroup_memory():
    reverse = mgr.compile("""
    #workgroup = #gpu.address_space<workgroup>
    gpu.module @kernels {
      gpu.func @reverse(%x: memref<?xi32>) kernel {
        %c0 = arith.constant 0 : index
        %i = gpu.thread_id x
        %n = gpu.block_dim x
        %bytes = gpu.dynamic_shared_memory : memref<?xi8, #workgroup>
        %tile = memref.view %bytes[%c0][%n] : memref<?xi8, #workgroup> to memref<?xi32, #workgroup>
        %mine = memref.load %x[%i] : memref<?xi32>
        memref.store %mine, %tile[%i] : memref<?xi32, #workgroup>
        gpu.barrier
        %j = affine.apply affine_map<()[n, i] -> (n - 1 - i)>()[%n, %i]
        %theirs = memref.load %tile[%j] : memref<?xi32, #workgroup>
        memref.store %theirs, %x[%i] : memref<?xi32>
        gpu.return
      }
    }""")["reverse"]
    for size in 7, 200:
        x = np.arange(size, dtype="i4")
        reverse(x, block=size, dynamic_workgroup_memory=4 * size)
        assert x.tolist() == list(range(size))[::-1]


def test_a_kernel_that_the_file_launches_takes_other_sizes(tmp_path):
    (path := tmp_path / "twice.mlir").write_text(SAXPY.read_text() + """
    func.func @twice(%x: memref<?xf32>) {
      %c1 = arith.constant 1 : index
      %one = arith.constant 1.0 : f32
      gpu.launch_func @kernels::@saxpy blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
          args(%one : f32, %x : memref<?xf32>, %x : memref<?xf32>)
      return
    }""")
    program, x = mgr.compile(path), np.ones(4, "f4")
    path.unlink()
    program["twice"](x)
    program["saxpy"](3, np.ones(4, "f4"), x, grid=2, block=2)
    assert x.tolist() == [5, 4, 4, 4]
    with pytest.raises(mgr.ArgumentError, match="host function, which takes no keyword 'grid'"):
        program["twice"](x, grid=1)


@pytest.mark.parametrize("place", ["HOST", "DEVICE"])
def test_functions_and_kernels_share_globals(place):
    source = """
    ${HOST}
    gpu.module @kernels {
      ${DEVICE}
      gpu.func @count(%out: memref<i32>) kernel {
        %total = memref.get_global @total : memref<i32>
        %one = arith.constant 1 : i32
        %old = memref.atomic_rmw addi %one, %total[] : (i32, memref<i32>) -> i32
        memref.store %old, %out[] : memref<i32>
        gpu.return
      }
    }
    func.func @through_host(%out: memref<i32>) {
      %c1 = arith.constant 1 : index
      gpu.launch_func @kernels::@count blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
          args(%out : memref<i32>)
      return
    }"""
    defines = {"HOST": "", "DEVICE": "", place: "memref.global @total : memref<i32> = dense<10>"}
    program, other = (mgr.compile(source, defines=defines) for _ in range(2))
    out = np.zeros((), "i4")
    program["count"](out, block=1)
    program["through_host"](out)
    program["count"](out, block=1)
    assert out == 12
    other["count"](out, block=1)
    assert out == 10
