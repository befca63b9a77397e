// A kernel that is compiled in parts still names the line of a failure.
// RUN: %python %inputs/repeat.py %s > large.mlir
// RUN: %runner large.mlir --device=cpu --block=8 --input=0 --input=9 --input=0 --timing 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PARTS
// PARTS: kernel large runs as loops, in parts

// RUN: for mode in auto coroutines; do \
// RUN:   %exits 1 %runner large.mlir --device=cpu --cpu-mode=$mode --block=8 --input=0 --input=9 \
// RUN:     --input=17592186044416 | FileCheck %s --check-prefix=FAULT; \
// RUN:   %exits 1 %runner large.mlir --device=cpu --cpu-mode=$mode --block=8 --input=0 --input=5 \
// RUN:     --input=0 | FileCheck %s --check-prefix=ASSERT; done
// FAULT: large.mlir:{{[0-9:]+}}
// FAULT: memref.store %x300, %out[%far]
// ASSERT: thread: [5,0,0]

gpu.module @kernels {
  gpu.func @large(%out: memref<8xi32>, %failing: i32, %offset: index) kernel {
    %id = gpu.thread_id x
    %x0 = arith.index_cast %id : index to i32
    REPEAT 300 gpu.barrier | memref.store %x{i}, %out[%id] : memref<8xi32> | %x{j} = arith.muli %x{i}, %x{i} : i32
    %far = arith.addi %id, %offset : index
    memref.store %x300, %out[%far] : memref<8xi32>
    REPEAT 100 gpu.barrier | memref.store %x{i}, %out[%id] : memref<8xi32>
    %other = arith.cmpi ne, %x0, %failing : i32
    cf.assert %other, "the chosen thread"
    gpu.return
  }
}
