// RUN: %opt %s --spirv-fence-atomics | FileCheck %s --implicit-check-not=llvm.fence

func.func @orderings(%p: !llvm.ptr, %x: i32) {
  // CHECK: llvm.load
  // CHECK-NEXT: llvm.fence acquire
  %0 = llvm.load %p atomic acquire {alignment = 4} : !llvm.ptr -> i32
  // CHECK-NEXT: llvm.fence release
  // CHECK-NEXT: llvm.store
  llvm.store %x, %p atomic release {alignment = 4} : i32, !llvm.ptr
  // CHECK-NEXT: llvm.atomicrmw add
  %1 = llvm.atomicrmw add %p, %x monotonic : !llvm.ptr, i32
  // CHECK-NEXT: llvm.fence seq_cst
  // CHECK-NEXT: llvm.atomicrmw xchg
  // CHECK-NEXT: llvm.fence seq_cst
  %2 = llvm.atomicrmw xchg %p, %x seq_cst : !llvm.ptr, i32
  return
}
