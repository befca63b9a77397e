// Sparse matrix products, on operands that have passed Operands::check().

#ifndef GPURUNNER_SPARSE_PRODUCTS_H
#define GPURUNNER_SPARSE_PRODUCTS_H

#include "sparse/Conversion.h"
#include "sparse/Indices.h"

namespace gpurunner::sparse {

/// SpMV, SpMM and SDDMM, through cuSPARSE.
Status accumulate(QueueContext &context, IndexInspector &inspector,
                  const Operands &operands);
/// SpGEMM. The work is done when this returns.
Result<OwnedCsr> multiplySparse(QueueContext &context,
                                IndexInspector &inspector, Operands operands);
/// SpMM with 2:4 sparsity, through cuSPARSELt.
Status accumulateTwoOfFour(QueueContext &context, const Operands &operands);

} // namespace gpurunner::sparse

#endif // GPURUNNER_SPARSE_PRODUCTS_H
