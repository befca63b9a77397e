// math.absi, ctlz and cttz of vectors of two dimensions.
// CHECK: ( ( 1, 2 ), ( 4, 0 ) )
// CHECK: ( ( 0, 30 ), ( 0, 32 ) )
// CHECK: ( ( 0, 1 ), ( 2, 32 ) )
func.func @show(%v: vector<2x2xi32>) {
  %a = math.absi %v : vector<2x2xi32>
  vector.print %a : vector<2x2xi32>
  %l = math.ctlz %v : vector<2x2xi32>
  vector.print %l : vector<2x2xi32>
  %t = math.cttz %v : vector<2x2xi32>
  vector.print %t : vector<2x2xi32>
  return
}
func.func @main() {
  %v = arith.constant dense<[[-1, 2], [-4, 0]]> : vector<2x2xi32>
  call @show(%v) : (vector<2x2xi32>) -> ()
  return
}
