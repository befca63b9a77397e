// A loop whose launches repeat runs as graphs, and nothing else changes. tests/unit/ReplayerTest.cpp
// has the rules for when it does.

// RUN: %program
// RUN: replays() { test $(grep -c "^cuGraphLaunch $1 kernels" calls) -ge 100; }
// RUN: direct() { test $(grep -c -E '^(cu|hipModule)Launch' calls) -eq $1 && ! grep Graph calls; }

!Bytes = !llvm.ptr

func.func private @repeat(%count: index, %view: !View) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %count step %c1 {
    func.call @add_one(%view) : (!View) -> ()
  }
  return
}

func.func private @repeat_after(%first: !Token, %view: !View) -> !Token {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 20011 : index
  %last = scf.for %i = %c0 to %count step %c1 iter_args(%before = %first) -> !Token {
    %after = func.call @add_one_after(%before, %view) : (!Token, !View) -> !Token
    scf.yield %after : !Token
  }
  return %last : !Token
}

// RUN: %cuda program.mlir | FileCheck %s --check-prefix=ALL && replays 32
// ALL: ( 20011, 20012, 20013, 20014 )
// RUN: %cuda program.mlir --sync-launches | FileCheck %s --check-prefix=ALL
// RUN: not grep -E '^cuGraphLaunch ([2-9]|[0-9]{2})' calls
// RUN: %cuda program.mlir --profile trace.json | FileCheck %s --check-prefix=ALL && direct 20011
// RUN: %hip program.mlir | FileCheck %s --check-prefix=ALL && direct 20011
// RUN: LD_LIBRARY_PATH=%fakes/no-graphs %cuda program.mlir | FileCheck %s --check-prefix=ALL
// RUN: direct 20011
// RUN: %runner bench --device cuda --hot program.mlir && not grep Graph calls

// A graph that cannot be built is no error. One that cannot be launched is.
// RUN: for call in Create AddKernelNode_v2 InstantiateWithFlags Upload; do \
// RUN:   FAKE_GPU_FAIL=cuGraph$call:1:2 %cuda program.mlir | FileCheck %s --check-prefix=ALL || exit; \
// RUN: done
// RUN: FAKE_GPU_FAIL=cuGraphLaunch:2:999 %exits 1 %cuda program.mlir \
// RUN:   | FileCheck %s --check-prefix=REFUSED --implicit-check-not=error:
// REFUSED: program.mlir:{{.*}} error: {{.*}}CUDA_ERROR_UNKNOWN from cuGraphLaunch
// REFUSED-NEXT: gpu.launch_func @kernels::@add_one

// A worker keeps neither graphs nor threads from run to run.
// RUN: source %S/../resident/Inputs/setup.sh %runner
// RUN: run() { %cuda --resident program.mlir | FileCheck %s --check-prefix=ALL; }
// RUN: rm calls && run && threads=$(ls /proc/$(pid_of worker)/task | wc -l) && run && run
// RUN: has_no_more() { test $(ls /proc/$(pid_of worker)/task | wc -l) -le $threads; }
// RUN: eventually has_no_more && replays 32
// RUN: has_freed() { test $(grep -c ^cuGraphInst calls) -eq $(grep -c ^cuGraphExecDestroy calls); }
// RUN: eventually has_freed && %runner resident stop
func.func @main() {
  %count = arith.constant 20011 : index
  %a = call @on_device() : () -> !View
  call @repeat(%count, %a) : (index, !View) -> ()
  call @show_device(%a) : (!View) -> ()
  return
}

// RUN: %cuda program.mlir -e mirrored | FileCheck %s --check-prefix=ALL && replays 32
func.func @mirrored() {
  %a = call @on_heap() : () -> !View
  %0 = gpu.wait async
  %1 = call @repeat_after(%0, %a) : (!Token, !View) -> !Token
  gpu.wait [%1]
  call @show(%a) : (!View) -> ()
  return
}

// Each trip adds 1 to one buffer, and that to the other, and swaps them.
// RUN: %cuda program.mlir -e swapped | FileCheck %s --check-prefix=SWAPPED && replays 32
// SWAPPED: ( 291758187, 1503904448, -1578916587, -366770326 )
func.func @swapped() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 10001 : index
  %a = call @on_device() : () -> !View
  %b = call @on_heap() : () -> !View
  %last:2 = scf.for %i = %c0 to %count step %c1 iter_args(%from = %a, %to = %b) -> (!View, !View) {
    func.call @add_one(%from) : (!View) -> ()
    func.call @accumulate(%from, %to) : (!View, !View) -> ()
    scf.yield %to, %from : !View, !View
  }
  call @show(%last#0) : (!View) -> ()
  return
}

// The host waits for the last launch without a word to the runtime.
// RUN: FAKE_GPU_EAGER=1 %cuda program.mlir -e polls --timeout 60 | FileCheck %s --check-prefix=ALL
// RUN: replays 32
func.func @polls() {
  %total = arith.constant 20011 : i32
  %a = call @on_heap() : () -> !View
  %any = memref.cast %a : !View to memref<*xi32>
  gpu.host_register %any : memref<*xi32>
  %first = call @address(%a) : (!View) -> !Bytes
  %0 = gpu.wait async
  %1 = call @repeat_after(%0, %a) : (!Token, !View) -> !Token
  scf.while : () -> () {
    %seen = llvm.load volatile %first : !Bytes -> i32
    %waits = arith.cmpi ne, %seen, %total : i32
    scf.condition(%waits)
  } do {
    scf.yield
  }
  gpu.wait [%1]
  call @show(%a) : (!View) -> ()
  return
}

func.func private @address(%view: !View) -> !Bytes {
  %index = memref.extract_aligned_pointer_as_index %view : !View -> index
  %integer = arith.index_cast %index : index to i64
  %address = llvm.inttoptr %integer : i64 to !Bytes
  return %address : !Bytes
}

// Another stream, and upstream's functions, come after the launches that are held back.
// RUN: %cuda program.mlir -e others | FileCheck %s --check-prefix=OTHERS && replays 32
// OTHERS: ( 20011, 20012, 20013, 20014 )
// OTHERS: ( 40023, 40024, 40025, 40026 )
func.func @others() {
  %count = arith.constant 20011 : index
  %bytes = arith.constant 16 : i64
  %a = call @on_device() : () -> !View
  %host = call @on_heap() : () -> !View
  %from = call @address(%a) : (!View) -> !Bytes
  %to = call @address(%host) : (!View) -> !Bytes
  %none = llvm.mlir.zero : !Bytes
  call @repeat(%count, %a) : (index, !View) -> ()
  llvm.call @mgpuMemcpy(%to, %from, %bytes, %none) : (!Bytes, !Bytes, i64, !Bytes) -> ()
  call @show(%host) : (!View) -> ()
  %0 = gpu.wait async
  %1 = call @repeat_after(%0, %a) : (!Token, !View) -> !Token
  %2 = gpu.wait async
  %3 = gpu.wait async [%2, %1]
  %4 = call @add_one_after(%3, %a) : (!Token, !View) -> !Token
  %5 = gpu.memcpy async [%4] %host, %a : !View, !View
  gpu.wait [%5]
  call @show(%host) : (!View) -> ()
  return
}
llvm.func @mgpuMemcpy(!Bytes, !Bytes, i64, !Bytes)

// RUN: %cuda program.mlir -e prints | sed -n 'p;n;n;n' > printed && replays 32
// RUN: seq -f 'device %%g' 10001 | diff - printed
func.func @prints() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 10001 : index
  %a = call @on_device() : () -> !View
  scf.for %i = %c0 to %count step %c1 {
    func.call @add_one(%a) : (!View) -> ()
    func.call @print_each(%a) : (!View) -> ()
  }
  return
}

gpu.module @odd {
  gpu.func @add_one(%0: !View, %1: vector<8xi32>) kernel {
    gpu.return
  }
  gpu.func @idle(%0: i8, %1: i64) kernel {
    gpu.return
  }
}

// The padding in these arguments lies where @scribble leaves the number of the trip.
func.func private @launch_odd(%view: !View) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %byte = arith.constant 1 : i8
  %word = arith.constant 1 : i64
  %shared = arith.constant 100000 : i32
  %wide = arith.constant dense<3> : vector<8xi32>
  gpu.launch_func @odd::@add_one blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1)
      args(%view : !View, %wide : vector<8xi32>)
  gpu.launch_func @odd::@idle clusters in (%c2, %c1, %c1) blocks in (%c4, %c2, %c1)
      threads in (%c1, %c1, %c2) dynamic_shared_memory_size %shared args(%byte : i8, %word : i64)
  return
}

func.func private @scribble(%trip: index) attributes {no_inline} {
  %one = arith.constant 1 : i64
  %narrow = arith.index_cast %trip : index to i32
  %all = vector.broadcast %narrow : i32 to vector<512xi32>
  %stack = llvm.alloca %one x vector<512xi32> {alignment = 16} : (i64) -> !Bytes
  llvm.store volatile %all, %stack {alignment = 16} : vector<512xi32>, !Bytes
  return
}

// RUN: %cuda program.mlir -O0 -e shapes | FileCheck %s --check-prefix=ALL && replays 2
// RUN: grep 'node idle grid=4x2x1 block=1x1x2 cluster=2x1x1 shared=100000' calls
func.func @shapes() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 20011 : index
  %a = call @on_device() : () -> !View
  scf.for %i = %c0 to %count step %c1 {
    func.call @scribble(%i) : (index) -> ()
    func.call @launch_odd(%a) : (!View) -> ()
  }
  call @show_device(%a) : (!View) -> ()
  return
}
