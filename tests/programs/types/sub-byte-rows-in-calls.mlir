// Rows of sub-byte elements do not overlap in a call that is not inlined.
// ARGS: -O0
// CHECK: 1 35 69 103 137 171 205 239
func.func private @regroup(%bits: vector<2x16xi2>) -> vector<2x8xi4> {
  %nibbles = vector.bitcast %bits : vector<2x16xi2> to vector<2x8xi4>
  return %nibbles : vector<2x8xi4>
}

func.func @main() {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %given = arith.constant dense<[[1, 35, 69, 103], [137, 171, 205, 239]]> : vector<2x4xi8>
    %bits = vector.bitcast %given : vector<2x4xi8> to vector<2x16xi2>
    %nibbles = func.call @regroup(%bits) : (vector<2x16xi2>) -> vector<2x8xi4>
    %bytes = vector.bitcast %nibbles : vector<2x8xi4> to vector<2x4xi8>
    %words = arith.extui %bytes : vector<2x4xi8> to vector<2x4xi32>
    %w:8 = vector.to_elements %words : vector<2x4xi32>
    gpu.printf "%d %d %d %d %d %d %d %d\n", %w#0, %w#1, %w#2, %w#3, %w#4, %w#5, %w#6, %w#7
        : i32, i32, i32, i32, i32, i32, i32, i32
    gpu.terminator
  }
  return
}
