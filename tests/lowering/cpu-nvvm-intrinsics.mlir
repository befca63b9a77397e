// RUN: %opt %s --check-nvvm-intrinsics --cpu-raise-nvvm-intrinsics --split-input-file \
// RUN:   --verify-diagnostics --cpu-expand-nvvm-arithmetic | FileCheck %s

llvm.func @llvm.nvvm.read.ptx.sreg.tid.y() -> i32

// CHECK-LABEL: func @raised
// CHECK-NEXT: %[[ID:.*]] = nvvm.read.ptx.sreg.tid.y
// CHECK-NEXT: nvvm.barrier.arrive id = %[[ID]] number_of_threads = %arg0
// CHECK-NEXT: nvvm.cluster.wait
// CHECK-NEXT: nvvm.memory.barrier <gpu>
// CHECK: nvvm.barrier #nvvm.reduction<popc>
func.func @raised(%count: i32, %flag: i1) {
  %id = llvm.call @llvm.nvvm.read.ptx.sreg.tid.y() : () -> i32
  llvm.call_intrinsic "llvm.nvvm.barrier.cta.arrive.count"(%id, %count) : (i32, i32) -> ()
  llvm.call_intrinsic "llvm.nvvm.barrier.cluster.wait.aligned"() : () -> ()
  llvm.call_intrinsic "llvm.nvvm.membar.gl"() : () -> ()
  %c0 = arith.constant 0 : i32
  %0 = llvm.call_intrinsic "llvm.nvvm.barrier.cta.red.popc.all"(%c0, %flag) : (i32, i1) -> i32
  return
}

// -----

func.func @wrong_type(%x: f32) {
  // expected-error @+1 {{cannot be called as 'float (float)'; its type is 'float (float, float)'}}
  %0 = llvm.call_intrinsic "llvm.nvvm.fmax.f"(%x) : (f32) -> f32
  return
}

// -----

func.func @not_emulated(%x: f64) {
  // expected-error @+1 {{'llvm.nvvm.add.rz.d' is not supported on the CPU device}}
  %0 = llvm.call_intrinsic "llvm.nvvm.add.rz.d"(%x, %x) : (f64, f64) -> f64
  return
}
