// Hands out arrays through DLPack. An exported tensor shares the ownership of
// the memory, and no Python object, so any thread may delete it.

#include "Arrays.h"
#include "ArrayReader.h"
#include "Support/Reject.h"
#include "Tools/Embed/DataTypes.h"
#include "Tools/Values/Compare.h"

using namespace gpurunner;
using namespace gpurunner::python;

using Handle = std::shared_ptr<OwnedArray>;

static PyObject *toHandle(OwnedArray array) {
  return box(std::make_shared<OwnedArray>(std::move(array)));
}

PyObject *python::toPython(OwnedArray array, PyObject *streamOwner) {
  static PyObject *type = importOwn("_arrays", "Array");
  return PyObject_CallFunction(type, "NO", toHandle(std::move(array)),
                               streamOwner ? streamOwner : Py_None);
}

static PyObject *toNumber(ElementType element, const uint64_t *words) {
  auto part = [&](int i) { return reinterpret_cast<const char *>(words + i); };
  if (element.isComplex)
    return PyComplex_FromDoubles(element.loadFloat(part(0)),
                                 element.loadFloat(part(1)));
  if (element.isFloat())
    return PyFloat_FromDouble(element.loadFloat(part(0)));
  WideInteger value = element.loadInteger(part(0));
  return element.isBool() ? PyBool_FromLong(long(value))
         : value < 0      ? PyLong_FromLongLong(int64_t(value))
                          : PyLong_FromUnsignedLongLong(uint64_t(value));
}

PyObject *python::takeResults(Call &call, PyObject *streamOwner) {
  Ref results(PyTuple_New(std::ssize(call.function.results)));
  auto array = call.arrays.begin();
  for (auto [i, slot] : llvm::enumerate(call.function.results)) {
    PyObject *value = slot.type->isMemRef
                          ? toPython(std::move(*array++), streamOwner)
                          : toNumber(slot.element, &call.words[slot.word]);
    if (!value)
      return nullptr;
    PyTuple_SetItem(results.get(), Py_ssize_t(i), value);
  }
  return results.release();
}

static PyObject *toTuple(llvm::ArrayRef<int64_t> numbers) {
  PyObject *tuple = PyTuple_New(std::ssize(numbers));
  for (auto [i, number] : llvm::enumerate(numbers))
    PyTuple_SetItem(tuple, Py_ssize_t(i), PyLong_FromLongLong(number));
  return tuple;
}

PyObject *python::describeArray(PyObject *, PyObject *handle) {
  const OwnedArray &array = *unbox<Handle>(handle);
  dl::Device place = array.getTensor().device;
  return Py_BuildValue(
      "(NNNLN(ii)NN)", toPython(array.element.spelling()), toTuple(array.shape),
      toTuple(array.strides), static_cast<long long>(array.element.bytes()),
      toPython(describe(place)), place.type, place.id,
      PyLong_FromVoidPtr(array.data), PyLong_FromVoidPtr(array.stream));
}

PyObject *python::copyArray(PyObject *, PyObject *arguments) {
  PyObject *handle = nullptr;
  int toHost = 0;
  if (!PyArg_ParseTuple(arguments, "Op", &handle, &toHost))
    return nullptr;
  const OwnedArray &array = *unbox<Handle>(handle);
  Result<OwnedArray> copy =
      withoutGil([&] { return toHost ? array.fetch() : array.clone(); });
  return copy.failed() ? raise(copy.failure()) : toHandle(std::move(*copy));
}

/// A consumer renames the capsule, and then calls the deleter itself.
template <typename Managed>
static PyObject *toCapsule(Managed managed, const Handle &array) {
  static constexpr const char *name = std::is_same_v<Managed, dl::ManagedTensor>
                                          ? "dltensor"
                                          : "dltensor_versioned";
  managed.tensor = array->getTensor();
  managed.context = new Handle(array);
  managed.deleter = [](Managed *self) {
    delete static_cast<Handle *>(self->context);
    delete self;
  };
  return PyCapsule_New(new Managed(managed), name, [](PyObject *capsule) {
    if (!PyCapsule_IsValid(capsule, name))
      return;
    auto *unused = static_cast<Managed *>(PyCapsule_GetPointer(capsule, name));
    unused->deleter(unused);
  });
}

PyObject *python::exportArray(PyObject *, PyObject *arguments) {
  PyObject *handle = nullptr, *stream = nullptr;
  int isVersioned = 0, isCopy = 0, moves = 0;
  if (!PyArg_ParseTuple(arguments, "OOppp", &handle, &stream, &isVersioned,
                        &isCopy, &moves))
    return nullptr;
  const Handle &array = unbox<Handle>(handle);
  if (stream != Py_None)
    if (Status status = array->shareWith(PyLong_AsVoidPtr(stream), moves);
        status.failed())
      return raise(status.failure());
  bool isPadded = toDataType(array->element).bits < 8;
  if (isPadded && !isVersioned) {
    PyErr_SetString(PyExc_BufferError,
                    "elements of under 8 bits need DLPack 1.1");
    return nullptr;
  }
  uint64_t flags =
      (isCopy ? dl::Copied : 0) | (isPadded ? dl::SubBytesArePadded : 0);
  return isVersioned ? toCapsule(dl::VersionedTensor{.flags = flags}, array)
                     : toCapsule(dl::ManagedTensor(), array);
}

/// A reference is often computed with more precision.
static Result<Array> convert(const Array &floats, ElementType element) {
  GPURUNNER_LET(converted, Array::create(element, floats.shape()));
  for (int64_t i = 0; i < floats.numElements(); ++i)
    element.storeFloat(converted.at(i),
                       floats.element().loadFloat(floats.at(i)));
  return std::move(converted);
}

static Result<Array> readExpected(PyObject *object, const OwnedArray &actual) {
  ArrayReader reader(actual.gpu);
  ArrayReader::View view;
  GPURUNNER_LET(isRead, reader.readQuickly(object, view));
  if (!isRead)
    GPURUNNER_TRY(reader.read(object, view));
  const dl::Tensor &tensor = view.tensor;
  std::optional<ElementType> element = isCompatible(tensor.type, actual.element)
                                           ? actual.element
                                           : toElementType(tensor.type);
  auto isReal = [](ElementType one) { return one.isFloat() && !one.isComplex; };
  if (!element || (element != actual.element &&
                   !(isReal(*element) && isReal(actual.element))))
    return reject("has elements ", describe(tensor.type), ", and not of ",
                  actual.element.spelling());
  OwnedArray expected = OwnedArray::view(*element, tensor);
  if (expected.shape != actual.shape)
    return reject("is of ", formatType(*element, expected.shape),
                  ", and not of ", formatType(actual.element, actual.shape));
  if (!tensor.device.isHost()) {
    if (!actual.gpu || tensor.device != actual.gpu->place)
      return reject("is on ", describe(tensor.device));
    std::tie(expected.gpu, expected.stream) =
        std::pair(actual.gpu, *reader.stream);
  }
  GPURUNNER_LET(gathered, withoutGil([&] { return expected.gather(); }));
  return element == actual.element ? std::move(gathered)
                                   : convert(gathered, actual.element);
}

PyObject *python::compareArray(PyObject *, PyObject *arguments) {
  PyObject *handle = nullptr, *object = nullptr, *atol = nullptr,
           *rtol = nullptr;
  const char *slot = nullptr;
  if (!PyArg_ParseTuple(arguments, "sOOOO", &slot, &handle, &object, &atol,
                        &rtol))
    return nullptr;
  auto read = [](PyObject *bound) {
    return bound == Py_None ? std::nullopt
                            : std::optional(PyFloat_AsDouble(bound));
  };
  Tolerance tolerance{read(atol), read(rtol)};
  if (PyErr_Occurred())
    return nullptr;
  const OwnedArray &array = *unbox<Handle>(handle);
  Result<Array> expected = readExpected(object, array);
  if (expected.failed())
    return raise(reject("what is expected of ", slot, " ",
                        expected.failure().error.text),
                 nullptr, "ArgumentError");
  Result<Array> actual = withoutGil([&] { return array.gather(); });
  if (actual.failed())
    return raise(actual.failure());
  Status status =
      withoutGil([&] { return compare(*actual, *expected, tolerance); });
  if (!status.failed())
    Py_RETURN_NONE;
  const Failure &mismatch = status.failure();
  return toPython(concat(slot, ": ", mismatch.error.text, "; ",
                         mismatch.notes.front().text));
}
