// Converts the arguments of a call from Python.

#ifndef GPURUNNER_PYTHON_ARGUMENTS_H
#define GPURUNNER_PYTHON_ARGUMENTS_H

#include "ArrayReader.h"
#include "Tools/Embed/Call.h"

namespace gpurunner::python {

/// In the form of the vectorcall protocol.
struct Arguments {
  /// Sets all that `call` takes. Returns false for
  /// a launch of no blocks.
  Result<bool> bind(Call &call, ArrayReader &reader) const;

  PyObject *const *values;
  size_t numPositional;
  /// A tuple, or null. Their values follow the positional ones.
  PyObject *keywords;
};

} // namespace gpurunner::python

#endif // GPURUNNER_PYTHON_ARGUMENTS_H
