// A program's functions and kernels, as built-in functions of Python's.

#ifndef GPURUNNER_PYTHON_FUNCTIONS_H
#define GPURUNNER_PYTHON_FUNCTIONS_H

#include "Waiting.h"

namespace gpurunner::python {

struct Program {
  std::shared_ptr<Library> library;
  std::shared_ptr<PythonOutput> output;
  double timeout = 0;
};

PyObject *makeFunction(const Program &program, const Function &function);

/// The function of the module, as _native.pyi declares it.
PyObject *benchFunction(PyObject *, PyObject *const *values, Py_ssize_t count,
                        PyObject *keywords);

} // namespace gpurunner::python

#endif // GPURUNNER_PYTHON_FUNCTIONS_H
