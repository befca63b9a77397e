// The results of calls, and the native side of the class Array.

#ifndef GPURUNNER_PYTHON_ARRAYS_H
#define GPURUNNER_PYTHON_ARRAYS_H

#include "Objects.h"
#include "Tools/Embed/Call.h"

namespace gpurunner::python {

/// An instance of Array. `streamOwner` may be null.
PyObject *toPython(OwnedArray array, PyObject *streamOwner);
/// A tuple of what the call has returned.
PyObject *takeResults(Call &call, PyObject *streamOwner);

// The functions of the module, as _native.pyi declares them.
PyObject *describeArray(PyObject *, PyObject *handle);
PyObject *copyArray(PyObject *, PyObject *arguments);
PyObject *exportArray(PyObject *, PyObject *arguments);
PyObject *compareArray(PyObject *, PyObject *arguments);

} // namespace gpurunner::python

#endif // GPURUNNER_PYTHON_ARRAYS_H
