// Ordinary accesses to a fat buffer follow its range, also in views, loops and other functions.
// REQUIRES: cpu
// ARGS: --sanitize --grid 1 --block 1 --input 8xi32=1,2,3,4,5,6,7,8 --input 9x4xi32=0
// ARGS: --input 3xi16=5 --output arg1:- --output arg0:- --output arg2:-

#fat = #amdgpu.address_space<fat_raw_buffer>
!Fat = memref<8xi32, #fat>
!Tail = memref<8xi32, strided<[1], offset: 4>, #fat>
!Part = memref<2xi32, strided<[1], offset: 1>>
!FatPart = memref<2xi32, #fat>
!FatShorts = memref<3xi16, #fat>
!Out = memref<9x4xi32>

gpu.module @kernels {
  func.func @load(%buffer: !Fat, %at: index) -> vector<4xi32> {
    %0 = vector.load %buffer[%at] : !Fat, vector<4xi32>
    return %0 : vector<4xi32>
  }

  gpu.func @buffers(%data: memref<8xi32>, %out: !Out, %shorts: memref<3xi16>) kernel {
    %c0 = gpu.thread_id x
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c5 = arith.constant 5 : index
    %c6 = arith.constant 6 : index
    %minus1 = arith.subi %c0, %c1 : index
    %bytes = arith.constant 24 : i64
    %whole = amdgpu.fat_raw_buffer_cast %data : memref<8xi32> to !Fat
    %six = amdgpu.fat_raw_buffer_cast %data validBytes(%bytes) : memref<8xi32> to !Fat

    // The first trip has the whole buffer, and the second six elements.
    // CHECK: 9x4xi32=6,7,8,0,6,0,0,0
    scf.for %i = %c0 to %c2 step %c1 iter_args(%buffer = %whole) -> !Fat {
      %0 = func.call @load(%buffer, %c5) : (!Fat, index) -> vector<4xi32>
      vector.store %0, %out[%i, %c0] : !Out, vector<4xi32>
      scf.yield %six : !Fat
    }

    // CHECK-SAME: ,5,6,0,0
    %tail = memref.reinterpret_cast %six to offset: [4], sizes: [8], strides: [1] : !Fat to !Tail
    %padding = arith.constant 99 : i32
    %1 = vector.transfer_read %tail[%c0], %padding {in_bounds = [true]} : !Tail, vector<4xi32>
    vector.store %1, %out[%c2, %c0] : !Out, vector<4xi32>

    // CHECK-SAME: ,2,3,0,0
    %part = memref.subview %data[1] [2] [1] : memref<8xi32> to !Part
    %fat_part = amdgpu.fat_raw_buffer_cast %part resetOffset : !Part to !FatPart
    %2 = vector.load %fat_part[%c0] : !FatPart, vector<4xi32>
    vector.store %2, %out[%c3, %c0] : !Out, vector<4xi32>

    // CHECK-SAME: ,5,-1,0,-1
    %mask = arith.constant dense<[true, false, true, false]> : vector<4xi1>
    %others = arith.constant dense<-1> : vector<4xi32>
    %3 = vector.maskedload %six[%c4], %mask, %others
        : !Fat, vector<4xi1>, vector<4xi32> into vector<4xi32>
    vector.store %3, %out[%c4, %c0] : !Out, vector<4xi32>

    // CHECK-SAME: ,0,1,0,0
    %before = memref.load %whole[%minus1] : !Fat
    %inside = memref.atomic_rmw addi %padding, %six[%c0] : (i32, !Fat) -> i32
    %outside = memref.atomic_rmw addi %padding, %six[%c6] : (i32, !Fat) -> i32
    %4 = vector.from_elements %before, %inside, %outside, %outside : vector<4xi32>
    vector.store %4, %out[%c5, %c0] : !Out, vector<4xi32>

    // A word that is partly out of range is all out.
    // CHECK-SAME: ,5,5,0,0
    %fat_shorts = amdgpu.fat_raw_buffer_cast %shorts : memref<3xi16> to !FatShorts
    %narrow = vector.load %fat_shorts[%c0] : !FatShorts, vector<4xi16>
    %5 = arith.extsi %narrow : vector<4xi16> to vector<4xi32>
    vector.store %5, %out[%c6, %c0] : !Out, vector<4xi32>

    // CHECK-SAME: ,6,-1,0,-1
    %c7 = arith.constant 7 : index
    %positions = arith.constant dense<[5, 1, 6, 2]> : vector<4xi32>
    %6 = vector.gather %six[%c0] [%positions], %mask, %others
        : !Fat, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
    vector.store %6, %out[%c7, %c0] : !Out, vector<4xi32>

    // CHECK-SAME: ,5,6,0,0
    %from = memref.subview %six[4] [4] [1] : !Fat to memref<4xi32, strided<[1], offset: 4>, #fat>
    %to = memref.subview %out[8, 0] [1, 4] [1, 1] : !Out to memref<4xi32, strided<[1], offset: 32>>
    memref.copy %from, %to
        : memref<4xi32, strided<[1], offset: 4>, #fat> to memref<4xi32, strided<[1], offset: 32>>

    // CHECK: 8xi32=100,2,3,4,-1,-1,7,8
    vector.maskedstore %six[%c4], %mask, %others : !Fat, vector<4xi1>, vector<4xi32>
    vector.scatter %six[%c0] [%positions], %mask, %others
        : !Fat, vector<4xi32>, vector<4xi1>, vector<4xi32>
    memref.store %padding, %six[%c6] : !Fat

    // CHECK: 3xi16=5,5,7
    %seven = arith.constant 7 : i16
    memref.store %seven, %fat_shorts[%c2] : !FatShorts
    memref.store %seven, %fat_shorts[%c3] : !FatShorts
    gpu.return
  }
}
