// RUN: %opt %s --relax-floats | FileCheck %s -DFLAGS=contract -DWITH_OWN=nnan,contract
// RUN: %opt %s --relax-floats=fast | FileCheck %s -DFLAGS=reassoc,nsz,arcp,contract,afn \
// RUN:   -DWITH_OWN=reassoc,nnan,nsz,arcp,contract,afn

// Neither adds `nnan` or `ninf`, and an op keeps the flags that it has.
func.func @floats(%a: f32, %v: vector<2xf32>, %i: i32) {
  // CHECK: arith.mulf {{.*}} fastmath<[[FLAGS]]>
  %0 = arith.mulf %a, %a : f32
  // CHECK: arith.addf {{.*}} fastmath<[[WITH_OWN]]>
  %1 = arith.addf %v, %v fastmath<nnan> : vector<2xf32>
  // CHECK: math.exp {{.*}} fastmath<[[FLAGS]]>
  %2 = math.exp %a : f32
  // CHECK: llvm.fsub {{.*}}#llvm.fastmath<{{.*}}contract
  %3 = llvm.fsub %a, %a : f32
  // CHECK: arith.addi %arg2, %arg2 : i32
  %4 = arith.addi %i, %i : i32
  return
}
