// RUN: %opt %s --check-nvidia-features=target=sm_80 --split-input-file --verify-diagnostics
// RUN: %opt %s --check-nvidia-features=target=sm_90a --split-input-file

func.func @clusters() {
  nvvm.cp.async.commit.group
  // expected-error @+1 {{'nvvm.cluster.arrive' needs sm_90 or newer, and the target is sm_80}}
  nvvm.cluster.arrive
  return
}

// -----

func.func @warpgroups() {
  // expected-error @+1 {{'nvvm.wgmma.fence.aligned' needs sm_90a}}
  nvvm.wgmma.fence.aligned
  return
}
