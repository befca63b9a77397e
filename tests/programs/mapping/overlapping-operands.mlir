// A linalg op whose input and output overlap keeps its order, and one on two halves need not.
// ARGS: --map-to-gpu

!View = memref<1000xi32, strided<[1], offset: ?>>

func.func @increment(%from: !View, %to: !View) {
  %one = arith.constant 1 : i32
  linalg.map ins(%from : !View) outs(%to : !View) (%x: i32, %old: i32) {
    %y = arith.addi %x, %one : i32
    linalg.yield %y : i32
  }
  return
}

func.func @run(%offset: index) {
  %c0 = arith.constant 0 : index
  %c999 = arith.constant 999 : index
  %zero = arith.constant 0 : i32
  %all = memref.alloc() : memref<2000xi32>
  linalg.fill ins(%zero : i32) outs(%all : memref<2000xi32>)
  %from = memref.subview %all[%c0] [1000] [1] : memref<2000xi32> to !View
  %to = memref.subview %all[%offset] [1000] [1] : memref<2000xi32> to !View
  call @increment(%from, %to) : (!View, !View) -> ()
  %last = memref.load %to[%c999] : !View
  vector.print %last : i32
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c1000 = arith.constant 1000 : index
  // CHECK: {{^}}1000{{$}}
  call @run(%c1) : (index) -> ()
  // CHECK-NEXT: {{^}}1{{$}}
  call @run(%c1000) : (index) -> ()
  return
}
