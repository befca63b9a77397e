// The products themselves, on operands that have been checked.

#ifndef GPURUNNER_SPARSE_PRODUCTS_H
#define GPURUNNER_SPARSE_PRODUCTS_H

#include "sparse/Conversion.h"
#include "sparse/Indices.h"

namespace gpurunner::sparse {

/// SpMV, SpMM and SDDMM, through cuSPARSE.
Status accumulate(Lane &lane, IndexInspector &inspector,
                  const Operands &operands);
/// SpGEMM. The work is done when this returns.
Result<OwnedCsr> multiplySparse(Lane &lane, IndexInspector &inspector,
                                Operands operands);
/// SpMM with 2:4 sparsity, through cuSPARSELt.
Status accumulateTwoOfFour(Lane &lane, const Operands &operands);

} // namespace gpurunner::sparse

#endif // GPURUNNER_SPARSE_PRODUCTS_H
