// The driver's linker wastes registers on a kernel whose block has a bound. So a small block gets
// none, and PTX that needs one is loaded directly.

// RUN: %runner compile %s --emit ptx --target sm_80 --block 16,16 | not grep maxntid
// RUN: %cuda --format isa %s --block 16,16 && grep cuLinkComplete calls

// RUN: %runner compile %s --emit ptx --target sm_80 --block 16,17 | grep 'maxntid 16, 17, 1'
// RUN: %cuda --format isa %s --block 16,17 && not grep cuLink calls
// RUN: grep 'cuModuleLoadDataEx ptx' calls

// A least number of blocks for each multiprocessor means nothing without the bound.
// RUN: sed 's/ kernel {/ kernel attributes {nvvm.minctasm = 4 : i32} {/' %s \
// RUN:   | %runner compile - --emit ptx --target sm_80 --block 16,16 | grep 'maxntid 16, 16, 1'

gpu.module @kernels {
  gpu.func @idle() kernel {
    gpu.return
  }
}
