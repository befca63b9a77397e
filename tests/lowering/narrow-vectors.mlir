// RUN: %opt %s --expand-narrow-bitcasts --widen-vector-arguments | FileCheck %s

module attributes {gpu.container_module} {
  // CHECK-LABEL: func @bitcasts
  // CHECK-NOT: vector.bitcast
  // CHECK: arith.trunci {{.*}} to vector<4xi6>
  // CHECK-NOT: vector.bitcast
  // CHECK: arith.trunci {{.*}} to vector<6xi4>
  // CHECK-NEXT: vector.bitcast %arg1 : vector<4xi8> to vector<8xi4>
  func.func @bitcasts(%three: vector<3xi8>, %four: vector<4xi8>)
      -> (vector<4xi6>, vector<6xi4>, vector<8xi4>) {
    %odd = vector.bitcast %three : vector<3xi8> to vector<4xi6>
    %ragged = vector.bitcast %three : vector<3xi8> to vector<6xi4>
    %even = vector.bitcast %four : vector<4xi8> to vector<8xi4>
    return %odd, %ragged, %even : vector<4xi6>, vector<6xi4>, vector<8xi4>
  }

  // CHECK-LABEL: func @launch
  // CHECK: args(%{{.*}} : vector<6xi8>)
  func.func @launch(%n: index, %v: vector<6xi4>) {
    gpu.launch_func @m::@k blocks in (%n, %n, %n) threads in (%n, %n, %n) args(%v : vector<6xi4>)
    return
  }

  // CHECK: gpu.func @k(%[[WIDE:.*]]: vector<6xi8>)
  // CHECK-NEXT: arith.trunci %[[WIDE]] : vector<6xi8> to vector<6xi4>
  gpu.module @m {
    gpu.func @k(%v: vector<6xi4>) kernel {
      gpu.return
    }
  }
}
