// A bitcast of a constant, where neither width divides the other.
// CHECK: ( 1, -2, 0, -1, 1, 1, 0, -1, -1, -1, 0, -1, 0, -1 )
func.func @show(%v: vector<14xi2>) {
  vector.print %v : vector<14xi2>
  return
}
func.func @main() {
  %a = arith.constant dense<[-55, 11, 63, -26]> : vector<4xi7>
  %x = vector.bitcast %a : vector<4xi7> to vector<14xi2>
  call @show(%x) : (vector<14xi2>) -> ()
  return
}
