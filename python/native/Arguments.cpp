// Numbers, arrays, and the keywords that shape a launch.

#include "Arguments.h"
#include "Support/Reject.h"

using namespace gpurunner;
using namespace gpurunner::python;

/// None if it is no integer. One past 64 bits is out of every range.
static std::optional<WideInteger> toInteger(PyObject *object) {
  int overflow = 0;
  WideInteger value = PyLong_AsLongLongAndOverflow(object, &overflow);
  if (value == -1 && !overflow && PyErr_Occurred()) {
    PyErr_Clear();
    return std::nullopt;
  }
  if (!overflow)
    return value;
  value = PyLong_AsUnsignedLongLong(Ref(PyNumber_Index(object)).get());
  if (PyErr_Occurred())
    value = WideInteger(1) << 64;
  PyErr_Clear();
  return value;
}

/// An array of one element converts to a number, but is most likely misplaced.
static bool hasAxes(PyObject *object) {
  if (PyFloat_CheckExact(object) || PyLong_CheckExact(object))
    return false;
  Py_ssize_t length = PyObject_Length(object);
  PyErr_Clear();
  return length >= 0;
}

static Status setNumber(Call &call, size_t index, PyObject *object) {
  ElementType element = call.function.arguments[index].element;
  auto refuse = [&] {
    PyErr_Clear();
    return call.function.refuse(
        index, concat("is of the type ", getTypeName(object),
                      ", but takes a number of ", element.spelling()));
  };
  if (hasAxes(object))
    return refuse();
  if (!element.isFloat()) {
    // NumPy's truth values are no integers.
    std::optional<WideInteger> value = toInteger(object);
    if (!value && element.isBool() && getTypeName(object).starts_with("bool"))
      value = PyObject_IsTrue(object);
    return value ? call.setInteger(index, *value) : refuse();
  }
  Ref parts(
      element.isComplex
          ? PyObject_CallFunction(reinterpret_cast<PyObject *>(&PyComplex_Type),
                                  "O", object)
          : nullptr);
  double real =
      parts ? PyComplex_RealAsDouble(parts.get()) : PyFloat_AsDouble(object);
  if (real == -1 && PyErr_Occurred())
    return refuse();
  call.setFloat(index, real, parts ? PyComplex_ImagAsDouble(parts.get()) : 0);
  return {};
}

static Result<int64_t> toCount(const char *name, PyObject *object,
                               int64_t least, int64_t most) {
  std::optional<WideInteger> value = toInteger(object);
  if (!value)
    return reject(name, "= takes whole numbers, but got a ",
                  getTypeName(object));
  if (*value < least || *value > most)
    return reject(name, "= takes numbers from ", least, " to ", most);
  return int64_t(*value);
}

static Status readSize(const char *name, PyObject *object, int64_t least,
                       Dim3 &size) {
  size = {1, 1, 1};
  bool isTuple = PyTuple_Check(object);
  bool isList = !isTuple && PyList_Check(object);
  Py_ssize_t count = isTuple  ? PyTuple_Size(object)
                     : isList ? PyList_Size(object)
                              : 1;
  if (count < 1 || count > 3)
    return reject(name, "= takes one to three sizes, but got ", count);
  for (Py_ssize_t i = 0; i < count; ++i) {
    GPURUNNER_LET(part, toCount(name,
                                isTuple  ? PyTuple_GetItem(object, i)
                                : isList ? PyList_GetItem(object, i)
                                         : object,
                                least, UINT32_MAX));
    size[i] = part;
  }
  return {};
}

static Status readStream(PyObject *object, const Function &function,
                         ArrayReader &reader) {
  static PyObject *finder = importOwn("_arrays", "get_handle");
  Ref handle(PyLong_CheckExact(object)
                 ? Py_NewRef(object)
                 : PyObject_CallFunction(finder, "(O)", object));
  void *stream = handle ? PyLong_AsVoidPtr(handle.get()) : nullptr;
  if (PyErr_Occurred())
    return reject("stream=: ", takeException());
  // So that one call serves all devices, those without streams ignore it.
  if (function.gpu)
    reader.setStream(stream, object);
  return {};
}

namespace {
enum Keyword : uint8_t {
  Grid,
  Block,
  Cluster,
  DynamicBytes,
  OnStream,
  Unknown
};
} // namespace

static constexpr const char *keywordNames[] = {
    "grid", "block", "cluster", "dynamic_workgroup_memory", "stream"};

static Keyword findKeyword(PyObject *name) {
  static const auto interned = [] {
    std::array<PyObject *, Unknown> all{};
    llvm::transform(keywordNames, all.begin(), PyUnicode_InternFromString);
    return all;
  }();
  const auto *found = llvm::find(interned, name);
  if (found == interned.end())
    found = llvm::find_if(interned, [&](PyObject *one) {
      return PyUnicode_Compare(one, name) == 0;
    });
  return Keyword(found - interned.begin());
}

/// Returns whether the grid has any blocks.
static Result<bool> readKeywords(const Arguments &arguments, Call &call,
                                 ArrayReader &reader) {
  const Function &function = call.function;
  LaunchShape &shape = call.shape;
  bool hasBlocks = true;
  for (Py_ssize_t i = 0, count = arguments.keywords
                                     ? PyTuple_Size(arguments.keywords)
                                     : 0;
       i < count; ++i) {
    PyObject *name = PyTuple_GetItem(arguments.keywords, i);
    PyObject *value = arguments.values[arguments.numPositional + i];
    Keyword keyword = findKeyword(name);
    if (keyword == Unknown || (keyword != OnStream && !function.isKernel()))
      return reject("@", function.callable.signature.name,
                    function.isKernel() ? " is a kernel"
                                        : " is a host function",
                    ", which takes no keyword '",
                    PyUnicode_AsUTF8AndSize(name, nullptr), "'");
    if (value == Py_None)
      continue;
    const char *spelling = keywordNames[keyword];
    if (keyword == OnStream) {
      GPURUNNER_TRY(readStream(value, function, reader));
    } else if (keyword == DynamicBytes) {
      GPURUNNER_LET(bytes, toCount(spelling, value, 0, INT32_MAX));
      shape.dynamicWorkgroupBytes = bytes;
    } else if (keyword == Grid) {
      GPURUNNER_TRY(readSize(spelling, value, 0, shape.grid));
      hasBlocks = !llvm::is_contained(shape.grid, 0);
    } else {
      GPURUNNER_TRY(readSize(spelling, value, 1,
                             keyword == Block ? shape.block : shape.cluster));
    }
  }
  if (function.isKernel() && hasBlocks)
    GPURUNNER_TRY(call.completeShape());
  return hasBlocks;
}

Result<bool> Arguments::bind(Call &call, ArrayReader &reader) const {
  const Function &function = call.function;
  GPURUNNER_TRY(call.checkCount(numPositional));
  Result<bool> hasBlocks = readKeywords(*this, call, reader);
  if (hasBlocks.failed())
    return hasBlocks.failure().locate(function.getSite());

  llvm::SmallVector<size_t> others;
  for (size_t i = 0; i < numPositional; ++i) {
    if (!function.arguments[i].type->isMemRef) {
      GPURUNNER_TRY(setNumber(call, i, values[i]));
      continue;
    }
    ArrayReader::View view;
    Result<bool> isRead = reader.readQuickly(values[i], view);
    if (isRead.failed())
      return function.refuse(i, isRead.failure().error.text);
    if (*isRead)
      GPURUNNER_TRY(call.setArray(i, view.tensor, view.isReadOnly));
    else
      others.push_back(i);
  }
  for (size_t i : others) {
    ArrayReader::View view;
    if (Status status = reader.read(values[i], view); status.failed())
      return function.refuse(i, status.failure().error.text);
    GPURUNNER_TRY(call.setArray(i, view.tensor, view.isReadOnly));
  }
  call.stream = reader.stream;
  call.waits |= reader.hasOtherStreams;
  return *hasBlocks;
}
