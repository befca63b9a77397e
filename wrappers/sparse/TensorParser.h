// The syntax of Matrix Market and of extended FROSTT.

#ifndef GPURUNNER_SPARSE_TENSORPARSER_H
#define GPURUNNER_SPARSE_TENSORPARSER_H

#include "sparse/TensorFile.h"

namespace gpurunner::sparse {

/// Fills in `file`, of which only the path is set. Keeps duplicate entries.
Status parseTensorFile(std::istream &input, TensorFile &file,
                       bool wantsComplex);

} // namespace gpurunner::sparse

#endif // GPURUNNER_SPARSE_TENSORPARSER_H
