// Four warps multiply 64x64 by 64x32 with mma.sync, and load their fragments word by word.

!Tile = memref<96x${ROW}xf16, #gpu.address_space<workgroup>>
!Pair = vector<2xf16>
#line = affine_map<(t, first) -> (first + t mod 32 floordiv 4)>
#run = affine_map<(t, first) -> (first + t mod 4 * 2)>

gpu.module @kernels {
  func.func @pair(%tile: !Tile, %top: index, %left: index) -> !Pair {
    %thread = gpu.thread_id x
    %i = affine.apply #line(%thread, %top)
    %j = affine.apply #run(%thread, %left)
    %pair = vector.load %tile[%i, %j] : !Tile, !Pair
    return %pair : !Pair
  }

  gpu.func @multiply(%in: memref<96x64xf16>, %out: memref<64x32xf32>) workgroup(%tile: !Tile) kernel {
    %c8 = arith.constant 8 : index
    %c64 = arith.constant 64 : index
    %zero = arith.constant dense<0.0> : vector<2x2xf32>
    %thread = gpu.thread_id x
    affine.for %first = 0 to 96 step 16 {
      %i = affine.apply affine_map<(t, f) -> (f + t floordiv 8)>(%thread, %first)
      %j = affine.apply affine_map<(t) -> (t mod 8 * 8)>(%thread)
      %part = vector.load %in[%i, %j] : memref<96x64xf16>, vector<8xf16>
      vector.store %part, %tile[%i, %j] : !Tile, vector<8xf16>
    }
    gpu.barrier
    %top = affine.apply affine_map<(t) -> (t floordiv 32 * 16)>(%thread)
    %bottom = arith.addi %top, %c8 : index
    affine.for %n = 0 to 32 step 8 {
      %column = arith.addi %n, %c64 : index
      %total = affine.for %k = 0 to 64 step 16 iter_args(%sum = %zero) -> vector<2x2xf32> {
        %right = arith.addi %k, %c8 : index
        %a0 = func.call @pair(%tile, %top, %k) : (!Tile, index, index) -> !Pair
        %a1 = func.call @pair(%tile, %bottom, %k) : (!Tile, index, index) -> !Pair
        %a2 = func.call @pair(%tile, %top, %right) : (!Tile, index, index) -> !Pair
        %a3 = func.call @pair(%tile, %bottom, %right) : (!Tile, index, index) -> !Pair
        %b0 = func.call @pair(%tile, %column, %k) : (!Tile, index, index) -> !Pair
        %b1 = func.call @pair(%tile, %column, %right) : (!Tile, index, index) -> !Pair
        %none = ub.poison : vector<4x2xf16>
        %one = vector.insert %a0, %none[0] : !Pair into vector<4x2xf16>
        %two = vector.insert %a1, %one[1] : !Pair into vector<4x2xf16>
        %three = vector.insert %a2, %two[2] : !Pair into vector<4x2xf16>
        %a = vector.insert %a3, %three[3] : !Pair into vector<4x2xf16>
        %both = vector.broadcast %b0 : !Pair to vector<2x2xf16>
        %b = vector.insert %b1, %both[1] : !Pair into vector<2x2xf16>
        %next = nvgpu.mma.sync(%a, %b, %sum) {mmaShape = [16, 8, 16]}
          : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
        affine.yield %next : vector<2x2xf32>
      }
      %upper = affine.apply #line(%thread, %top)
      %lower = affine.apply #line(%thread, %bottom)
      %j = affine.apply #run(%thread, %n)
      %first = vector.extract %total[0] : vector<2xf32> from vector<2x2xf32>
      %second = vector.extract %total[1] : vector<2xf32> from vector<2x2xf32>
      vector.store %first, %out[%upper, %j] : memref<64x32xf32>, vector<2xf32>
      vector.store %second, %out[%lower, %j] : memref<64x32xf32>, vector<2xf32>
    }
    gpu.return
  }
}
