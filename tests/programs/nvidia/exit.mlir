// nvvm.exit ends its thread, from a callee too. The hints to caches and profilers do nothing.
// UNSUPPORTED: hip, vulkan
// ARGS: --grid 2 --block 4 --input 0 --output arg0:-
// CHECK: 8xi32=2,2,2,1,1,1,1,1

gpu.module @kernels {
  func.func @exit_if(%condition: i1) {
    scf.if %condition {
      nvvm.exit
    }
    return
  }

  gpu.func @leave(%steps: memref<8xi32>) kernel {
    %c1 = arith.constant 1 : i32
    %c2 = arith.constant 2 : i32
    %c3 = arith.constant 3 : index
    %t = gpu.global_id x
    %start = memref.extract_aligned_pointer_as_index %steps : memref<8xi32> -> index
    %address = arith.index_cast %start : index to i64
    %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
    nvvm.prefetch level = L2, %pointer : !llvm.ptr
    llvm.call_intrinsic "llvm.nvvm.prefetch.L1"(%pointer) : (!llvm.ptr) -> ()
    nvvm.pmevent id = 1
    memref.store %c1, %steps[%t] : memref<8xi32>
    %is_late = arith.cmpi uge, %t, %c3 : index
    func.call @exit_if(%is_late) : (i1) -> ()
    memref.store %c2, %steps[%t] : memref<8xi32>
    gpu.return
  }
}
