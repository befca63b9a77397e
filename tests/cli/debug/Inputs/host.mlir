func.func @total(%a: memref<?x?xf32>, %row: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %n = memref.dim %a, %c1 : memref<?x?xf32>
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%partial = %zero) -> f32 {
    %0 = memref.load %a[%row, %i] : memref<?x?xf32>
    %sum = arith.addf %partial, %0 : f32
    scf.yield %sum : f32
  }
  return %total : f32
}

func.func @count(%limit: i32) -> (i32, i1) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  cf.br ^head(%zero : i32)
^head(%k: i32):
  %next = arith.addi %k, %one : i32
  %more = arith.cmpi slt, %next, %limit : i32
  cf.cond_br %more, ^head(%next : i32), ^done
^done:
  return %next, %more : i32, i1
}

memref.global "private" @data : memref<3x4xf32> =
    dense<[[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0], [8.0, 9.0, 10.0, 11.0]]>

func.func @main() {
  %c1 = arith.constant 1 : index
  %matrix = memref.get_global @data : memref<3x4xf32>
  %any = memref.cast %matrix : memref<3x4xf32> to memref<?x?xf32>
  %second = call @total(%any, %c1) : (memref<?x?xf32>, index) -> f32
  %five = arith.constant 5 : i32
  %r:2 = call @count(%five) : (i32) -> (i32, i1)
  vector.print %second : f32
  return
}
