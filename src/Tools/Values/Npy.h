// NumPy's .npy format, as numpy.lib.format describes it.

#ifndef GPURUNNER_TOOLS_VALUES_NPY_H
#define GPURUNNER_TOOLS_VALUES_NPY_H

#include "Tools/Values/Array.h"

#include <iosfwd>

namespace gpurunner {

/// Reads a whole file, whose dtype must suit `element`: the one that encodeNpy
/// writes, the unsigned one too for a signless integer, or ml_dtypes' `V2` for
/// bf16. A wider dtype may hold only numbers that `element` holds exactly.
Result<Array> readNpy(std::istream &file, ElementType element);

/// A type that NumPy lacks is widened without loss: bf16 to float32, complex
/// 16-bit floats to complex64, and odd integers to the width of their storage.
Result<std::string> encodeNpy(const Array &array);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_VALUES_NPY_H
