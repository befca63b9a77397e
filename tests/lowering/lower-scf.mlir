// Ops become branches in their order, and so do those that a pattern makes of another.
// RUN: %opt --lower-scf %s | FileCheck %s --implicit-check-not=scf.

func.func private @mark(i32)

// CHECK-LABEL: func @nested
func.func @nested(%condition: i1, %a: i32, %b: i32, %c: i32) {
  // CHECK: cf.cond_br %arg0
  // CHECK: call @mark(%arg1)
  scf.if %condition {
    func.call @mark(%a) : (i32) -> ()
  }
  // CHECK-COUNT-2: arith.cmpi slt
  // CHECK: cf.cond_br %arg0
  // CHECK: call @mark(%arg2)
  scf.forall (%i, %j) in (2, 3) {
    scf.if %condition {
      func.call @mark(%b) : (i32) -> ()
    }
  }
  // CHECK: call @mark(%arg3)
  // CHECK: cf.cond_br %arg0
  scf.while : () -> () {
    func.call @mark(%c) : (i32) -> ()
    scf.condition(%condition)
  } do {
    scf.yield
  }
  return
}
