// Converts text and failures for Python.

#include "Objects.h"

#include "llvm/Support/raw_ostream.h"

using namespace gpurunner;
using namespace gpurunner::python;

PyObject *python::importOwn(const char *module, const char *name) {
  Ref found(PyImport_ImportModule(concat("mlir_gpu_runner.", module).c_str()));
  return found ? PyObject_GetAttrString(found.get(), name) : nullptr;
}

PyObject *python::toPython(std::string_view text) {
  return PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace");
}

static std::string toText(const Ref &text) {
  const char *bytes =
      text ? PyUnicode_AsUTF8AndSize(text.get(), nullptr) : nullptr;
  PyErr_Clear();
  return bytes ? bytes : "?";
}

std::string python::getTypeName(PyObject *object) {
  return toText(Ref(PyType_GetName(Py_TYPE(object))));
}

std::string python::takeException() {
  if (!PyErr_ExceptionMatches(PyExc_Exception))
    return "";
  PyObject *type = nullptr, *value = nullptr, *trace = nullptr;
  PyErr_Fetch(&type, &value, &trace);
  PyErr_NormalizeException(&type, &value, &trace);
  std::array owned{Ref(type), Ref(value), Ref(trace)};
  std::string text = toText(Ref(PyObject_Str(value)));
  // PyTorch appends a backtrace.
  return text.substr(0, text.find('\n'));
}

std::nullptr_t python::raise(const Failure &failure, const Source *source,
                             const char *type) {
  if (PyErr_Occurred())
    return nullptr;
  std::string text;
  llvm::raw_string_ostream stream(text);
  print(stream, failure, source);
  if (Ref exception{importOwn("_errors", type)})
    if (Ref error{PyObject_CallFunction(
            exception.get(), "NiN", toPython(llvm::StringRef(text).rtrim()),
            int(failure.status), PyBool_FromLong(failure.exceedsLimit))})
      PyErr_SetObject(exception.get(), error.get());
  return nullptr;
}
