// RUN: %opt %s --spirv-translate-host-addresses | FileCheck %s

// CHECK-LABEL: func @given
// CHECK: %[[HOST:.*]] = llvm.inttoptr %arg0
// CHECK: %[[SHIFT:.*]] = {{.*}}call @__gpurunner_shift_to_device
// CHECK: cf.assert {{.*}} must be one from gpu.alloc
// CHECK: %[[DEVICE:.*]] = llvm.getelementptr %[[HOST]][%[[SHIFT]]]
// CHECK: return %[[DEVICE]]
func.func @given(%address: i64) -> !llvm.ptr {
  %0 = llvm.inttoptr %address : i64 to !llvm.ptr
  return %0 : !llvm.ptr
}

// An address that the kernel already had is the device's.
// CHECK-LABEL: func @own
// CHECK: %[[OWN:.*]] = llvm.inttoptr
// CHECK-NEXT: return %[[OWN]]
func.func @own(%p: !llvm.ptr, %offset: i64) -> !llvm.ptr {
  %0 = llvm.ptrtoint %p : !llvm.ptr to i64
  %1 = arith.addi %0, %offset : i64
  %2 = llvm.inttoptr %1 : i64 to !llvm.ptr
  return %2 : !llvm.ptr
}
