// memref.dealloc hands `free` a pointer in the memref's own address space, which is invalid IR. It
// should cast that to a generic pointer.

// RUN: mlir-opt %s --convert-to-llvm --verify-diagnostics

func.func @release(%buffer: memref<4xf32, 1>) {
  // expected-error @+1 {{!llvm.ptr<1>}}
  memref.dealloc %buffer : memref<4xf32, 1>
  return
}
