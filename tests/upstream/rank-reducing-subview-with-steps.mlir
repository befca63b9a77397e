// Lowering crashes on a subview that has steps and drops one of several unit axes, since it tells
// the dropped axis by the source's strides. It should take the steps into account.

// RUN: mlir-opt %s
// RUN: not --crash mlir-opt %s --expand-strided-metadata

!Element = memref<1xi64, strided<[4], offset: 3>>

func.func @corner(%table: memref<2x2xi64>) -> !Element {
  %corner = memref.subview %table[1, 1] [1, 1] [2, 2] : memref<2x2xi64> to !Element
  return %corner : !Element
}
