// Fails within the function FAULT, which ENTRY reaches through two calls. Each is made twice,
// and only the second one leads to the failure.

func.func @store(%m: memref<?xi32>, %i: index) attributes {${INLINING}} {
  %v = arith.constant 7 : i32
  memref.store %v, %m[%i] : memref<?xi32>
  return
}

func.func @assert(%m: memref<?xi32>, %i: index) attributes {${INLINING}} {
  %n = arith.constant 4 : index
  %ok = arith.cmpi ult, %i, %n : index
  cf.assert %ok, "in range"
  return
}

func.func @middle(%m: memref<?xi32>, %good: index, %bad: index) attributes {${INLINING}} {
  call @${FAULT}(%m, %good) : (memref<?xi32>, index) -> ()
  call @${FAULT}(%m, %bad) : (memref<?xi32>, index) -> ()
  return
}

func.func @host(%m: memref<?xi32>, %good: index, %bad: index) {
  call @middle(%m, %good, %good) : (memref<?xi32>, index, index) -> ()
  call @middle(%m, %good, %bad) : (memref<?xi32>, index, index) -> ()
  return
}

func.func @device(%m: memref<?xi32>, %good: index, %bad: index) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    func.call @middle(%m, %good, %good) : (memref<?xi32>, index, index) -> ()
    func.call @middle(%m, %good, %bad) : (memref<?xi32>, index, index) -> ()
    gpu.terminator
  }
  return
}

func.func @main(%m: memref<?xi32>, %good: index, %bad: index) {
  call @${ENTRY}(%m, %good, %bad) : (memref<?xi32>, index, index) -> ()
  return
}
