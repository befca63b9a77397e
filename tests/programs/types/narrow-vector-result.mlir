// A function returns a long vector of 6-bit elements.
// ARGS: -O0
// CHECK: ( 1, 2, 3, 9, 10, 11, 17, 18, 19, 25, 26, 27 )
func.func private @f(%v: vector<24xi3>) -> vector<12xi6> {
  %r = vector.bitcast %v : vector<24xi3> to vector<12xi6>
  return %r : vector<12xi6>
}
func.func @main() {
  %v = arith.constant dense<[1,0,2,0,3,0,1,1,2,1,3,1,1,2,2,2,3,2,1,3,2,3,3,3]> : vector<24xi3>
  %r = func.call @f(%v) : (vector<24xi3>) -> vector<12xi6>
  vector.print %r : vector<12xi6>
  return
}
