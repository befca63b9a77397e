// Loads, stores and atomics reach the workgroup memory of other blocks through mapa, by cluster
// addresses and by generic ones, for static and for dynamic memory.
// REQUIRES: cpu || tma
// ARGS: --grid 4 --cluster 4 --block 32 --dynamic-workgroup-memory 128 --input 0 --output arg0:-
// CHECK: 4x4xi32=32,124,126,1,32,125,127,2,32,126,124,3,32,127,125,0

!Shared = !llvm.ptr<3>
!Remote = !llvm.ptr<7>
!Bytes = memref<?xi8, #gpu.address_space<workgroup>>

gpu.module @kernels {
  llvm.mlir.global internal @count() {addr_space = 3 : i32} : i32
  llvm.mlir.global internal @largest() {addr_space = 3 : i32} : i32
  llvm.mlir.global internal @name() {addr_space = 3 : i32} : i32

  gpu.func @exchange(%out: memref<4x4xi32>) kernel {
    %c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c2 = arith.constant 2 : i32
    %c3 = arith.constant 3 : i32
    %c4 = arith.constant 4 : i32
    %thread = nvvm.read.ptx.sreg.tid.x : i32
    %rank = nvvm.read.ptx.sreg.cluster.ctarank : i32
    %is_first = arith.cmpi eq, %thread, %c0 : i32
    %count = llvm.mlir.addressof @count : !Shared
    %largest = llvm.mlir.addressof @largest : !Shared
    %name = llvm.mlir.addressof @name : !Shared
    %memory = gpu.dynamic_shared_memory : !Bytes
    %start = memref.extract_aligned_pointer_as_index %memory : !Bytes -> index
    %address = arith.index_cast %start : index to i64
    %slots = llvm.inttoptr %address : i64 to !Shared
    scf.if %is_first {
      llvm.store %c0, %count : i32, !Shared
      llvm.store %c0, %largest : i32, !Shared
      llvm.store %rank, %name : i32, !Shared
    }
    nvvm.cluster.arrive
    nvvm.cluster.wait

    // The lanes of a warp name different blocks.
    %target = arith.andi %thread, %c3 : i32
    %its_count = nvvm.mapa %count, %target : !Shared -> !Remote
    %0 = llvm.atomicrmw add %its_count, %c1 syncscope("cluster") monotonic : !Remote, i32

    %quadruple = arith.muli %thread, %c4 : i32
    %value = arith.addi %quadruple, %rank : i32
    %generic = llvm.addrspacecast %largest : !Shared to !llvm.ptr
    %own_largest = nvvm.mapa %generic, %rank : !llvm.ptr -> !llvm.ptr
    %1 = llvm.atomicrmw max %own_largest, %value monotonic : !llvm.ptr, i32

    %opposite = arith.xori %rank, %c2 : i32
    %its_slots = nvvm.mapa %slots, %opposite : !Shared -> !Remote
    %slot = llvm.getelementptr %its_slots[%thread] : (!Remote, i32) -> !Remote, i32
    llvm.store %value, %slot : i32, !Remote

    %after = arith.addi %rank, %c1 : i32
    %next = arith.andi %after, %c3 : i32
    %any_name = llvm.addrspacecast %name : !Shared to !llvm.ptr
    %its_name = nvvm.mapa %any_name, %next : !llvm.ptr -> !llvm.ptr
    %neighbour = llvm.load %its_name : !llvm.ptr -> i32
    nvvm.cluster.arrive
    nvvm.cluster.wait

    scf.if %is_first {
      %last_slot = llvm.getelementptr %slots[31] : (!Shared) -> !Shared, i32
      %a = llvm.load %count : !Shared -> i32
      %b = llvm.load %largest : !Shared -> i32
      %c = llvm.load %last_slot : !Shared -> i32
      %row = vector.from_elements %a, %b, %c, %neighbour : vector<4xi32>
      %block = gpu.block_id x
      %left = arith.constant 0 : index
      vector.store %row, %out[%block, %left] : memref<4x4xi32>, vector<4xi32>
    }
    gpu.return
  }
}
