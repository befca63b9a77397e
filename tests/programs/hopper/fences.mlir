// Each fence that orders memory hands a value to a thread that spins on a flag: within the block,
// and within the cluster.
// REQUIRES: cpu || tma
// ARGS: --grid 2 --cluster 2 --block 64 --input 0 --input 0 --input 0 --output arg2:-
// CHECK: 5xi32=100,101,102,103,104

!Cells = memref<5xi32>

gpu.module @kernels {
  func.func @fence(%kind: index) {
    scf.index_switch %kind
    case 0 { nvvm.memory.barrier #nvvm.mem_scope<cta> scf.yield }
    case 1 { nvvm.memory.barrier #nvvm.mem_scope<cluster> scf.yield }
    case 2 { nvvm.fence.sc.cluster scf.yield }
    case 3 { nvvm.memory.barrier #nvvm.mem_scope<gpu> scf.yield }
    default { nvvm.memory.barrier #nvvm.mem_scope<sys> }
    return
  }

  gpu.func @pass_on(%data: !Cells, %flags: !Cells, %out: !Cells) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %c32 = arith.constant 32 : index
    %c64 = arith.constant 64 : index
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %thread = gpu.global_id x
    scf.for %kind = %c0 to %c5 step %c1 {
      %is_local = arith.cmpi eq, %kind, %c0 : index
      %writer = arith.select %is_local, %c32, %c64 : index
      %is_writer = arith.cmpi eq, %thread, %writer : index
      scf.if %is_writer {
        %number = affine.apply affine_map<(kind) -> (100 + kind)>(%kind)
        %value = arith.index_cast %number : index to i32
        memref.store %value, %data[%kind] : !Cells
        func.call @fence(%kind) : (index) -> ()
        %old = memref.atomic_rmw assign %one, %flags[%kind] : (i32, !Cells) -> i32
      }
      %is_reader = arith.cmpi eq, %thread, %c0 : index
      scf.if %is_reader {
        scf.while : () -> () {
          %flag = memref.atomic_rmw addi %zero, %flags[%kind] : (i32, !Cells) -> i32
          %is_down = arith.cmpi eq, %flag, %zero : i32
          scf.condition(%is_down)
        } do {
          scf.yield
        }
        func.call @fence(%kind) : (index) -> ()
        %value = memref.load %data[%kind] : !Cells
        memref.store %value, %out[%kind] : !Cells
      }
    }
    gpu.return
  }
}
