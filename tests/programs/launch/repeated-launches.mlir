// A long loop of the same launches, which CUDA runs as graphs: with two buffers that swap, a cluster,
// dynamic workgroup memory, a wide parameter, and output.
// UNSUPPORTED: hip

!Data = memref<4xi32>
#workgroup = #gpu.address_space<workgroup>

gpu.module @kernels {
  // to[i] = 3 * from[3 - i] + terms[i] + the number of blocks in a cluster
  gpu.func @step(%from: !Data, %to: !Data, %terms: vector<8xi32>) kernel {
    %c3 = arith.constant 3 : index
    %three = arith.constant 3 : i32
    %i = gpu.block_id x
    %j = arith.subi %c3, %i : index
    %blocks = gpu.cluster_dim_blocks x
    %extra = arith.index_cast %blocks : index to i32
    %old = memref.load %from[%j] : !Data
    %term = vector.extract %terms[%i] : i32 from vector<8xi32>
    %product = arith.muli %old, %three : i32
    %sum = arith.addi %product, %term : i32
    %new = arith.addi %sum, %extra : i32
    memref.store %new, %to[%i] : !Data
    gpu.return
  }

  gpu.func @count(%trips: memref<i32>) kernel {
    %c0 = arith.constant 0 : index
    %one = arith.constant 1 : i32
    %late = arith.constant 2900 : i32
    %raw = gpu.dynamic_shared_memory : memref<?xi8, #workgroup>
    %words = memref.view %raw[%c0][] : memref<?xi8, #workgroup> to memref<4096xi32, #workgroup>
    %last = arith.constant 4095 : index
    %old = memref.load %trips[] : memref<i32>
    memref.store %old, %words[%last] : memref<4096xi32, #workgroup>
    gpu.barrier
    %kept = memref.load %words[%last] : memref<4096xi32, #workgroup>
    %new = arith.addi %kept, %one : i32
    memref.store %new, %trips[] : memref<i32>
    %isLate = arith.cmpi eq, %new, %late : i32
    scf.if %isLate {
      // CHECK: trip 2900
      gpu.printf "trip %d\n", %new : i32
    }
    gpu.return
  }
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %count = arith.constant 3001 : index
  %zero = arith.constant 0 : i32
  %bytes = arith.constant 16384 : i32
  %terms = arith.constant dense<[1, 10, 100, 1000, 0, 0, 0, 0]> : vector<8xi32>
  %a = memref.alloc() : !Data
  %b = memref.alloc() : !Data
  %trips = memref.alloc() : memref<i32>
  linalg.fill ins(%zero : i32) outs(%a : !Data)
  memref.store %zero, %trips[] : memref<i32>
  %last:2 = scf.for %i = %c0 to %count step %c1 iter_args(%from = %a, %to = %b) -> (!Data, !Data) {
    gpu.launch_func @kernels::@step clusters in (%c2, %c1, %c1) blocks in (%c4, %c1, %c1)
        threads in (%c1, %c1, %c1) args(%from : !Data, %to : !Data, %terms : vector<8xi32>)
    gpu.launch_func @kernels::@count blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
        dynamic_shared_memory_size %bytes args(%trips : memref<i32>)
    scf.yield %to, %from : !Data, !Data
  }
  // CHECK-NEXT: ( 530536655, -233455564, -164487330, -421902866 )
  %result = vector.load %last#0[%c0] : !Data, vector<4xi32>
  vector.print %result : vector<4xi32>
  // CHECK-NEXT: 3001
  %total = memref.load %trips[] : memref<i32>
  vector.print %total : i32
  return
}
