// Two vectors of 128 bytes change places, so each must be read before the other is written.
//
// ARGS: --grid 1 --block 1 --input iota --output arg0:-
// CHECK: 2x32xi32=32,33,34,{{.*}},62,63,0,1,2,{{.*}},30,31{{$}}

gpu.module @kernels {
  gpu.func @swap(%rows: memref<2x32xi32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %first = vector.load %rows[%c0, %c0] : memref<2x32xi32>, vector<32xi32>
    %second = vector.load %rows[%c1, %c0] : memref<2x32xi32>, vector<32xi32>
    vector.store %second, %rows[%c0, %c0] : memref<2x32xi32>, vector<32xi32>
    vector.store %first, %rows[%c1, %c0] : memref<2x32xi32>, vector<32xi32>
    gpu.return
  }
}
