// RUN: %opt %s --sanitizer-check-divisions | mlir-opt --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not='call @gpurunnerSanitizeReport'

// A signed division has two checks, and an unsigned one has one.
// CHECK-LABEL: func @each_op
// CHECK-COUNT-28: call @gpurunnerSanitizeReport
func.func @each_op(%a: i32, %b: i32, %i: index, %j: index) {
  %0 = arith.divsi %a, %b : i32
  %1 = arith.remsi %a, %b : i32
  %2 = arith.ceildivsi %a, %b : i32
  %3 = arith.floordivsi %a, %b : i32
  %4 = arith.divui %a, %b : i32
  %5 = arith.remui %a, %b : i32
  %6 = arith.ceildivui %a, %b : i32
  %7 = index.divs %i, %j
  %8 = index.rems %i, %j
  %9 = index.ceildivs %i, %j
  %10 = index.floordivs %i, %j
  %11 = index.divu %i, %j
  %12 = index.remu %i, %j
  %13 = index.ceildivu %i, %j
  %14 = llvm.sdiv %a, %b : i32
  %15 = llvm.srem %a, %b : i32
  %16 = llvm.udiv %a, %b : i32
  %17 = llvm.urem %a, %b : i32
  return
}

// The dividend 8 cannot overflow.
// CHECK-LABEL: func @affine
// CHECK-COUNT-9: call @gpurunnerSanitizeReport
func.func @affine(%buffer: memref<8xf32>, %n: index) {
  affine.parallel (%i) = (0) to (8 floordiv symbol(%n)) {
    affine.if affine_set<(i)[n] : (i mod n == 0)>(%i)[%n] {
      %0 = affine.load %buffer[%i mod symbol(%n)] : memref<8xf32>
      affine.store %0, %buffer[%i ceildiv symbol(%n)] : memref<8xf32>
      %1 = affine.min affine_map<(i)[n] -> (i mod 2, i mod n)>(%i)[%n]
    }
  }
  return
}

// CHECK-LABEL: func @constant_divisors
func.func @constant_divisors(%a: i32, %v: vector<2xi32>) {
  %c3 = arith.constant 3 : i32
  %each = arith.constant dense<[2, -2]> : vector<2xi32>
  %0 = arith.divsi %a, %c3 : i32
  %1 = arith.remsi %v, %each : vector<2xi32>
  return
}
