// Accesses to buffers are coherent where a barrier or a fence is to order them, and only there.

// RUN: split-file %s parts
// RUN: for part in PLAIN BARRIER FENCE ORDERED; do \
// RUN:   %runner compile parts/$part.mlir --emit spirv --target vulkan1.3 -o out.spv && \
// RUN:   spirv-val --target-env vulkan1.2 out.spv && \
// RUN:   spirv-dis out.spv | FileCheck %s --check-prefix=$part || exit; \
// RUN: done

//--- PLAIN.mlir
// PLAIN-NOT: {{Coherent|OpMemoryBarrier}}
gpu.module @kernels {
  gpu.func @kernel(%cells: memref<2xi32>, %sum: memref<i32>) kernel {
    %i = gpu.thread_id x
    %value = memref.load %cells[%i] : memref<2xi32>
    gpu.barrier
    %old = memref.atomic_rmw addi %value, %sum[] : (i32, memref<i32>) -> i32
    gpu.return
  }
}

//--- BARRIER.mlir
// BARRIER: OpMemberDecorate %[[BLOCK:.*]] 0 Coherent
// BARRIER: %[[POINTER:.*]] = OpTypePointer PhysicalStorageBuffer %[[BLOCK]]
// BARRIER: OpConvertUToPtr %[[POINTER]]
// BARRIER: OpStore
// BARRIER: OpControlBarrier
// BARRIER: OpConvertUToPtr %[[POINTER]]
// BARRIER: OpLoad
gpu.module @kernels {
  gpu.func @kernel(%value: i32, %j: index, %cells: memref<2xi32>) kernel {
    %i = gpu.thread_id x
    memref.store %value, %cells[%i] : memref<2xi32>
    gpu.barrier
    %other = memref.load %cells[%j] : memref<2xi32>
    memref.store %other, %cells[%i] : memref<2xi32>
    gpu.return
  }
}

//--- FENCE.mlir
// FENCE: Coherent
// FENCE: OpStore
// FENCE: OpMemoryBarrier
// FENCE: OpAtomicIAdd
gpu.module @kernels {
  gpu.func @kernel(%value: i32, %cell: memref<i32>, %flag: memref<i32>) kernel {
    memref.store %value, %cell[] : memref<i32>
    llvm.fence seq_cst
    %old = memref.atomic_rmw addi %value, %flag[] : (i32, memref<i32>) -> i32
    gpu.return
  }
}

//--- ORDERED.mlir
// ORDERED: Coherent
// ORDERED-NOT: OpMemoryBarrier
// ORDERED: OpAtomicLoad
// ORDERED-NEXT: OpMemoryBarrier
// ORDERED: OpStore
// ORDERED-NEXT: OpMemoryBarrier
// ORDERED: OpAtomicStore
// ORDERED-NOT: OpMemoryBarrier
gpu.module @kernels {
  gpu.func @kernel(%cell: memref<i32>, %word: memref<i32>) kernel {
    %index = memref.extract_aligned_pointer_as_index %word : memref<i32> -> index
    %address = arith.index_cast %index : index to i64
    %flag = llvm.inttoptr %address : i64 to !llvm.ptr
    %value = llvm.load %flag atomic acquire {alignment = 4} : !llvm.ptr -> i32
    memref.store %value, %cell[] : memref<i32>
    llvm.store %value, %flag atomic release {alignment = 4} : i32, !llvm.ptr
    gpu.return
  }
}
