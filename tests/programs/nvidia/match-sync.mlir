// match.sync on 32 and 64 bits, for a whole warp and under a partial mask.
// UNSUPPORTED: hip, vulkan
// ARGS: --block 32

!Both = !llvm.struct<(i32, i1)>

gpu.module @kernels {
  gpu.func @match() kernel {
    %c3 = arith.constant 3 : i32
    %c4 = arith.constant 4 : i32
    %c8 = arith.constant 8 : i32
    %c40 = arith.constant 40 : i64
    %warp = arith.constant -1 : i32
    %first_eight = arith.constant 255 : i32
    %lane = nvvm.read.ptx.sreg.laneid : i32
    %rest = arith.remui %lane, %c3 : i32
    %eighth = arith.divui %lane, %c8 : i32
    %long = arith.extui %eighth : i32 to i64
    %high = arith.shli %long, %c40 : i64
    %thirds = nvvm.match.sync any %warp, %rest : i32 -> i32
    %eight = nvvm.match.sync any %warp, %high : i64 -> i32
    %differ = nvvm.match.sync all %warp, %eighth : i32 -> !Both
    %is_early = arith.cmpi ult, %lane, %c8 : i32
    scf.if %is_early {
      %some = llvm.call_intrinsic "llvm.nvvm.match.any.sync.i32"(%first_eight, %rest)
          : (i32, i32) -> i32
      %agree = nvvm.match.sync all %first_eight, %high : i64 -> !Both
      %prints = arith.cmpi eq, %lane, %c4 : i32
      scf.if %prints {
        // CHECK: any 92492492 ff 92
        gpu.printf "any %x %x %x\n", %thirds, %eight, %some : i32, i32, i32
        %a = llvm.extractvalue %differ[0] : !Both
        %b = llvm.extractvalue %differ[1] : !Both
        %c = llvm.extractvalue %agree[0] : !Both
        %d = llvm.extractvalue %agree[1] : !Both
        // CHECK-NEXT: all 0 0 ff 1
        gpu.printf "all %x %d %x %d\n", %a, %b, %c, %d : i32, i1, i32, i1
      }
    }
    gpu.return
  }
}
