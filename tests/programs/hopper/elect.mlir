// elect.sync picks one lane of its mask, and always the same: on an H200, the lowest.
// REQUIRES: cpu || tma
// ARGS: --block 64 --input 0 --output arg0:-
// CHECK: 2x4xi32=1,1,8,4096,1,1,8,4096

!Winners = memref<2x4xi32>

gpu.module @kernels {
  // Sets the winner's bit.
  func.func @record(%won: i1, %out: !Winners, %election: index) {
    scf.if %won {
      %thread = gpu.thread_id x
      %warp = affine.apply affine_map<(t) -> (t floordiv 32)>(%thread)
      %bit = nvvm.read.ptx.sreg.lanemask.eq : i32
      %old = memref.atomic_rmw ori %bit, %out[%warp, %election] : (i32, !Winners) -> i32
    }
    return
  }

  gpu.func @elections(%out: !Winners) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %of_all = nvvm.elect.sync -> i1
    func.call @record(%of_all, %out, %c0) : (i1, !Winners, index) -> ()
    %again = nvvm.elect.sync -> i1
    func.call @record(%again, %out, %c1) : (i1, !Winners, index) -> ()

    %none = arith.constant 0 : i32
    %some = arith.constant 0x00F00F28 : i32
    %others = arith.constant 0x7F0FF000 : i32
    %bit = nvvm.read.ptx.sreg.lanemask.eq : i32
    %in_some = arith.andi %bit, %some : i32
    %in_others = arith.andi %bit, %others : i32
    %is_some = arith.cmpi ne, %in_some, %none : i32
    %is_other = arith.cmpi ne, %in_others, %none : i32
    scf.if %is_some {
      %won = nvvm.elect.sync %some -> i1
      func.call @record(%won, %out, %c2) : (i1, !Winners, index) -> ()
    }
    scf.if %is_other {
      %won = nvvm.elect.sync %others -> i1
      func.call @record(%won, %out, %c3) : (i1, !Winners, index) -> ()
    }
    gpu.return
  }
}
