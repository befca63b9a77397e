// The matrix instructions of a subgroup, each as a Request::Execute.

#ifndef GPURUNNER_CPU_MATRIXOPS_H
#define GPURUNNER_CPU_MATRIXOPS_H

#include "cpu/BlockRun.h"

namespace gpurunner::cpu {

/// `instruction` is a matrix::Instruction.
Status multiplyMatrices(BlockRun &block, uint32_t first,
                        std::span<const Request> lanes);

/// The operands are a row's address, the number of matrices, and whether they
/// are transposed.
Status loadMatrices(BlockRun &block, uint32_t first,
                    std::span<const Request> lanes);
Status storeMatrices(BlockRun &block, uint32_t first,
                     std::span<const Request> lanes);

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_MATRIXOPS_H
