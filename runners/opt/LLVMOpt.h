// The LLVM IR mode of gpurunner-opt (`--passes=`), modelled on `opt`.

#ifndef GPURUNNER_RUNNERS_OPT_LLVMOPT_H
#define GPURUNNER_RUNNERS_OPT_LLVMOPT_H

namespace gpurunner {

int runLLVMOpt(int argc, char **argv);

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_OPT_LLVMOPT_H
