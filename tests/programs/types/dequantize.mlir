// Packed integers of 2, 4 and 8 bits convert to floats exactly. Each thread takes a row of 16 bytes,
// in which every byte has another value, and the host converts the same row bit by bit.

!Rows = memref<256x16xi8>

// The element `index` of `row`, if elements have `bits` bits.
func.func @expected(%rows: !Rows, %row: index, %index: index, %bits: index, %is_signed: i1) -> f32 {
  %c8 = arith.constant 8 : index
  %c32 = arith.constant 32 : index
  %first = arith.muli %index, %bits : index
  %column = arith.divui %first, %c8 : index
  %low = arith.remui %first, %c8 : index
  %byte = memref.load %rows[%row, %column] : !Rows
  %word = arith.extui %byte : i8 to i32
  %spare = arith.subi %c32, %bits : index
  %above = arith.subi %spare, %low : index
  %left = arith.index_cast %above : index to i32
  %right = arith.index_cast %spare : index to i32
  %top = arith.shli %word, %left : i32
  %signed = arith.shrsi %top, %right : i32
  %unsigned = arith.shrui %top, %right : i32
  %integer = arith.select %is_signed, %signed, %unsigned : i32
  %float = arith.sitofp %integer : i32 to f32
  return %float : f32
}

// Prints how many elements differ in any bit.
func.func @check(%rows: !Rows, %got: memref<256x64xf32>, %bits: index, %is_signed: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c128 = arith.constant 128 : index
  %c256 = arith.constant 256 : index
  %none = arith.constant 0 : i32
  %count = arith.divui %c128, %bits : index
  %wrong = scf.parallel (%row, %index) = (%c0, %c0) to (%c256, %count) step (%c1, %c1)
      init (%none) -> i32 {
    %expected = func.call @expected(%rows, %row, %index, %bits, %is_signed)
      : (!Rows, index, index, index, i1) -> f32
    %value = memref.load %got[%row, %index] : memref<256x64xf32>
    %left = arith.bitcast %expected : f32 to i32
    %right = arith.bitcast %value : f32 to i32
    %differs = arith.cmpi ne, %left, %right : i32
    %one_if_so = arith.extui %differs : i1 to i32
    scf.reduce(%one_if_so : i32) {
    ^bb0(%a: i32, %b: i32):
      %sum = arith.addi %a, %b : i32
      scf.reduce.return %sum : i32
    }
  }
  vector.print %wrong : i32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c256 = arith.constant 256 : index
  %true = arith.constant true
  %false = arith.constant false
  %rows = memref.alloc() : !Rows
  affine.for %row = 0 to 256 {
    affine.for %column = 0 to 16 {
      %index = affine.apply affine_map<(i, j) -> (i + j * 37)>(%row, %column)
      %byte = arith.index_cast %index : index to i8
      memref.store %byte, %rows[%row, %column] : !Rows
    }
  }
  %got = memref.alloc() : memref<256x64xf32>

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c256, %sy = %c1, %sz = %c1) {
    %bytes = vector.load %rows[%tx, %c0] : !Rows, vector<16xi8>
    %packed = vector.bitcast %bytes : vector<16xi8> to vector<32xi4>
    %floats = arith.sitofp %packed : vector<32xi4> to vector<32xf32>
    vector.store %floats, %got[%tx, %c0] : memref<256x64xf32>, vector<32xf32>
    gpu.terminator
  }
  // CHECK: {{^}}0{{$}}
  call @check(%rows, %got, %c4, %true) : (!Rows, memref<256x64xf32>, index, i1) -> ()

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c256, %sy = %c1, %sz = %c1) {
    %bytes = vector.load %rows[%tx, %c0] : !Rows, vector<16xi8>
    %packed = vector.bitcast %bytes : vector<16xi8> to vector<32xi4>
    %narrow = arith.uitofp %packed : vector<32xi4> to vector<32xf16>
    %floats = arith.extf %narrow : vector<32xf16> to vector<32xf32>
    vector.store %floats, %got[%tx, %c0] : memref<256x64xf32>, vector<32xf32>
    gpu.terminator
  }
  // CHECK-NEXT: {{^}}0{{$}}
  call @check(%rows, %got, %c4, %false) : (!Rows, memref<256x64xf32>, index, i1) -> ()

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c256, %sy = %c1, %sz = %c1) {
    %bytes = vector.load %rows[%tx, %c0] : !Rows, vector<16xi8>
    %packed = vector.bitcast %bytes : vector<16xi8> to vector<64xi2>
    %narrow = arith.sitofp %packed : vector<64xi2> to vector<64xbf16>
    %floats = arith.extf %narrow : vector<64xbf16> to vector<64xf32>
    vector.store %floats, %got[%tx, %c0] : memref<256x64xf32>, vector<64xf32>
    gpu.terminator
  }
  // CHECK-NEXT: {{^}}0{{$}}
  call @check(%rows, %got, %c2, %true) : (!Rows, memref<256x64xf32>, index, i1) -> ()

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c256, %sy = %c1, %sz = %c1) {
    %bytes = vector.load %rows[%tx, %c0] : !Rows, vector<16xi8>
    %narrow = arith.sitofp %bytes : vector<16xi8> to vector<16xf16>
    %floats = arith.extf %narrow : vector<16xf16> to vector<16xf32>
    vector.store %floats, %got[%tx, %c0] : memref<256x64xf32>, vector<16xf32>
    gpu.terminator
  }
  // CHECK-NEXT: {{^}}0{{$}}
  call @check(%rows, %got, %c8, %true) : (!Rows, memref<256x64xf32>, index, i1) -> ()

  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c256, %sy = %c1, %sz = %c1) {
    %bytes = vector.load %rows[%tx, %c0] : !Rows, vector<16xi8>
    %narrow = arith.uitofp %bytes : vector<16xi8> to vector<16xbf16>
    %floats = arith.extf %narrow : vector<16xbf16> to vector<16xf32>
    vector.store %floats, %got[%tx, %c0] : memref<256x64xf32>, vector<16xf32>
    gpu.terminator
  }
  // CHECK-NEXT: {{^}}0{{$}}
  call @check(%rows, %got, %c8, %false) : (!Rows, memref<256x64xf32>, index, i1) -> ()
  memref.dealloc %rows : !Rows
  memref.dealloc %got : memref<256x64xf32>
  return
}
