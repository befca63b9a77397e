// References to Python's objects, and exceptions. A function here that returns
// null or false has set an exception, as those of CPython do.

#ifndef GPURUNNER_PYTHON_OBJECTS_H
#define GPURUNNER_PYTHON_OBJECTS_H

#include <Python.h>

#include "Support/Source.h"

namespace gpurunner::python {

struct DropReference {
  void operator()(PyObject *object) const { Py_DECREF(object); }
};
using Ref = std::unique_ptr<PyObject, DropReference>;

class WithoutGil {
public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil &) = delete;
  ~WithoutGil() { PyEval_RestoreThread(state); }

private:
  PyThreadState *state = PyEval_SaveThread();
};

template <typename Body>
auto withoutGil(const Body &body) {
  WithoutGil released;
  return body();
}

/// A capsule that owns `value`.
template <typename T>
PyObject *box(T value) {
  return PyCapsule_New(new T(std::move(value)), nullptr, [](PyObject *capsule) {
    delete static_cast<T *>(PyCapsule_GetPointer(capsule, nullptr));
  });
}

template <typename T>
T &unbox(PyObject *capsule) {
  return *static_cast<T *>(PyCapsule_GetPointer(capsule, nullptr));
}

/// An attribute of one of the package's own modules.
PyObject *importOwn(const char *module, const char *name);

/// Bytes that are not UTF-8 become replacement characters.
PyObject *toPython(std::string_view text);
std::string getTypeName(PyObject *object);
/// Clears the exception that is set, and returns its text. One that is no
/// error, such as KeyboardInterrupt, stays set.
std::string takeException();

/// Raises the package's exception of this name, with the located message,
/// unless another is set.
std::nullptr_t raise(const Failure &failure, const Source *source = nullptr,
                     const char *type = "Error");

} // namespace gpurunner::python

#endif // GPURUNNER_PYTHON_OBJECTS_H
