// A stand-in driver cannot run machine code, so it plays kernels by their
// names. tests/cli/Inputs/kernels.mlir has the originals. A View is a 1-D
// memref of i32, of any layout.
//
//   add_one(View)               adds 1 to each element
//   accumulate(View, View)      adds the first to the second
//   print_each(View)            posts its module's first message for each one
//   fail_assertion()            posts that message for thread 3
//   fault()                     stores to an illegal address
//
// Any other kernel does nothing.

#ifndef GPURUNNER_TESTS_FAKES_KERNELS_H
#define GPURUNNER_TESTS_FAKES_KERNELS_H

#include "Simulator.h"

namespace gpurunner::fake {

/// Takes a copy of the arguments of `launch`, and returns the kernel's work, or
/// null if there are too few. `channel` is the device's address of the module's
/// MessageRing::Channel.
Work prepareKernel(const std::string &symbol, const Launch &launch,
                   const char *channel);

} // namespace gpurunner::fake

#endif // GPURUNNER_TESTS_FAKES_KERNELS_H
