// Divisions in 64 bits, which the backend does by multiplication. Each line hashes the
// quotients and remainders of one dividend, signed and unsigned.
// CHECK: {{^}}0{{$}}
// CHECK-NEXT: {{^}}-4651846802270841522{{$}}
// CHECK-NEXT: {{^}}2699856168762835289{{$}}
// CHECK-NEXT: {{^}}8982407333794054100{{$}}
// CHECK-NEXT: {{^}}132758028468994632{{$}}
// CHECK-NEXT: {{^}}-2472550033866297068{{$}}
// CHECK-NEXT: {{^}}-2812234959861696746{{$}}
// CHECK-NEXT: {{^}}4911400484111826388{{$}}
// CHECK-NEXT: {{^}}8173810318757538128{{$}}
memref.global @dividends : memref<9xi64> = dense<[0, 1, -1, 6, -7, 1000003, 0x7fffffffffffffff,
                                                  0x8000000000000000, -123456789012345678]>

func.func @main() {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %dividends = memref.get_global @dividends : memref<9xi64>
  %hashes = memref.alloc() : memref<9xi64>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c9, %sy = %c1, %sz = %c1) {
    %dividend = memref.load %dividends[%tx] : memref<9xi64>
    %x = vector.broadcast %dividend : i64 to vector<7xi64>
    %d = arith.constant dense<[7, -7, 10, 8, 0x8000000000000000, 641, 0x4000000000000001]> : vector<7xi64>
    %divs = arith.divsi %x, %d : vector<7xi64>
    %rems = arith.remsi %x, %d : vector<7xi64>
    %divu = arith.divui %x, %d : vector<7xi64>
    %remu = arith.remui %x, %d : vector<7xi64>
    %firsts = vector.interleave %divs, %divu : vector<7xi64> -> vector<14xi64>
    %seconds = vector.interleave %rems, %remu : vector<7xi64> -> vector<14xi64>
    %all = vector.interleave %firsts, %seconds : vector<14xi64> -> vector<28xi64>
    %zero = arith.constant 0 : i64
    %factor = arith.constant 31 : i64
    %hash = affine.for %i = 0 to 28 iter_args(%so_far = %zero) -> i64 {
      %one = vector.extract %all[%i] : i64 from vector<28xi64>
      %scaled = arith.muli %so_far, %factor : i64
      %next = arith.addi %scaled, %one : i64
      affine.yield %next : i64
    }
    memref.store %hash, %hashes[%tx] : memref<9xi64>
    gpu.terminator
  }
  affine.for %i = 0 to 9 {
    %hash = affine.load %hashes[%i] : memref<9xi64>
    vector.print %hash : i64
  }
  return
}
