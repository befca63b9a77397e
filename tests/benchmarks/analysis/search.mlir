// Each thread walks a binary tree of 1023 floats, whose top is in workgroup memory.

!Top = memref<256xf32, #gpu.address_space<workgroup>>

gpu.module @kernels {
  gpu.func @search(%tree: memref<1024xf32>, %keys: memref<?xf32>, %leaves: memref<?xi32>) workgroup(%top: !Top) kernel {
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %c1024 = arith.constant 1024 : index
    %thread = gpu.thread_id x
    %own = gpu.global_id x
    %copy = memref.load %tree[%thread] : memref<1024xf32>
    memref.store %copy, %top[%thread] : !Top
    gpu.barrier
    %key = memref.load %keys[%own] : memref<?xf32>
    %leaf = scf.while (%node = %c1) : (index) -> index {
      %inner = arith.cmpi ult, %node, %c1024 : index
      scf.condition(%inner) %node : index
    } do {
    ^body(%node: index):
      %is_near = arith.cmpi ult, %node, %c256 : index
      %pivot = scf.if %is_near -> f32 {
        %near = memref.load %top[%node] : !Top
        scf.yield %near : f32
      } else {
        %far = memref.load %tree[%node] : memref<1024xf32>
        scf.yield %far : f32
      }
      %goes_right = arith.cmpf ogt, %key, %pivot : f32
      %side = arith.index_castui %goes_right : i1 to index
      %child = affine.apply affine_map<(n, s) -> (2 * n + s)>(%node, %side)
      scf.yield %child : index
    }
    %number = arith.index_cast %leaf : index to i32
    memref.store %number, %leaves[%own] : memref<?xi32>
    gpu.return
  }
}
