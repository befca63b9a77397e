// gpurunner-opt's other half, which stands in for LLVM's `opt`.

#ifndef GPURUNNER_RUNNERS_OPT_LLVMOPT_H
#define GPURUNNER_RUNNERS_OPT_LLVMOPT_H

namespace gpurunner {

int runLLVMOpt(int argc, char **argv);

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_OPT_LLVMOPT_H
