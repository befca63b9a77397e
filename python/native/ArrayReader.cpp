// Three ways to an array, the quickest first: DLPack's C exchange API, the
// buffer protocol, and `__dlpack__` by way of _arrays.py.

#include "ArrayReader.h"
#include "Support/Reject.h"
#include "Tools/Embed/DataTypes.h"

#include "llvm/ADT/DenseMap.h"

using namespace gpurunner;
using namespace gpurunner::python;

static Failure cannotRead() {
  return reject("cannot be passed: ", takeException());
}

namespace {
/// The attributes of a class of arrays. Each is null if the class lacks it.
struct ArrayClass {
  const dl::ExchangeApi *api;
  PyObject *isNegated, *isConjugated;
};
} // namespace

static ArrayClass findClass(PyObject *array) {
  // An entry keeps its type, so that no other comes to have that address.
  static auto &known = *new llvm::DenseMap<PyObject *, ArrayClass>;
  auto *type = reinterpret_cast<PyObject *>(Py_TYPE(array));
  if (auto found = known.find(type); found != known.end())
    return found->second;
  auto find = [&](const char *name) {
    PyObject *attribute = PyObject_GetAttrString(type, name);
    PyErr_Clear();
    return attribute;
  };
  Ref capsule(find("__dlpack_c_exchange_api__"));
  const auto *api = static_cast<const dl::ExchangeApi *>(
      capsule ? PyCapsule_GetPointer(capsule.get(), "dlpack_exchange_api")
              : nullptr);
  PyErr_Clear();
  while (api && api->version.major != dl::Version().major)
    api = api->previous;
  ArrayClass found{api && api->view ? api : nullptr, find("is_neg"),
                   find("is_conj")};
  return known[Py_NewRef(type)] = found;
}

/// As get_handle() of _arrays.py does.
static void *normalize(void *stream) {
  constexpr uintptr_t perThreadStream = 2;
  return reinterpret_cast<uintptr_t>(stream) <= perThreadStream ? nullptr
                                                                : stream;
}

ArrayReader::~ArrayReader() {
  for (Py_buffer &buffer : buffers)
    PyBuffer_Release(&buffer);
}

void ArrayReader::setStream(void *handle, PyObject *owner) {
  stream = normalize(handle);
  streamOwner.reset(Py_XNewRef(owner));
  isStreamGiven = true;
}

/// PyTorch negates and conjugates lazily, which DLPack cannot express.
static Status refuseLazyView(PyObject *object, const dl::Tensor &tensor) {
  auto ask = [&](PyObject *method) {
    if (!method)
      return false;
    Ref answer(PyObject_CallFunctionObjArgs(method, object, nullptr));
    if (!answer)
      PyErr_Clear();
    return answer.get() == Py_True;
  };
  ArrayClass methods = findClass(object);
  if (ask(methods.isNegated))
    return reject("is a lazy view; pass its resolve_neg()");
  if (tensor.type.code == dl::Complex && ask(methods.isConjugated))
    return reject("is a lazy view; pass its resolve_conj()");
  return {};
}

Status ArrayReader::readExchanged(const dl::ExchangeApi &api, PyObject *object,
                                  View &view) {
  if (api.view(object, &view.tensor))
    return cannotRead();
  GPURUNNER_TRY(refuseLazyView(object, view.tensor));
  if (!gpu || view.tensor.device != gpu->place || isStreamGiven ||
      std::exchange(lastAsked, &api) == &api)
    return {};
  void *current = nullptr;
  if (api.getCurrentStream(gpu->place.type, gpu->place.id, &current))
    return cannotRead();
  current = normalize(current);
  stream = stream.value_or(current);
  hasOtherStreams |= current != *stream;
  if (current != *stream)
    GPURUNNER_TRY(gpu->order(current, *stream));
  return {};
}

/// Takes the `format` of the struct module, without a byte order.
static uint8_t getTypeCode(llvm::StringRef format) {
  if (format.size() == 2 && format.front() == 'Z')
    return dl::Complex;
  for (auto [letters, code] : {std::pair{"bhilqn", dl::Int},
                               {"BHILQNc", dl::UInt},
                               {"efd", dl::Float},
                               {"?", dl::Bool}})
    if (format.size() == 1 && llvm::StringRef(letters).contains(format))
      return code;
  return dl::Opaque;
}

Result<bool> ArrayReader::readBuffer(PyObject *object, View &view) {
  if (!PyObject_CheckBuffer(object))
    return false;
  Py_buffer &buffer = buffers.emplace_front();
  // It may be on a GPU, or of a type that has no format.
  if (PyObject_GetBuffer(object, &buffer, PyBUF_RECORDS_RO)) {
    buffers.pop_front();
    PyErr_Clear();
    return false;
  }
  llvm::StringRef format = buffer.format ? buffer.format : "B";
  if (format.find_first_of(">!") == 0 && buffer.itemsize > 1)
    return reject("is big-endian");
  constexpr Py_ssize_t maxItemBytes = 16;
  uint8_t code = buffer.itemsize < 1 || buffer.itemsize > maxItemBytes
                     ? uint8_t(dl::Opaque)
                     : getTypeCode(format.ltrim("@=<>!"));

  strides.clear();
  for (int i = 0; i < buffer.ndim && buffer.strides && code != dl::Opaque;
       ++i) {
    if (buffer.shape[i] > 1 && buffer.strides[i] % buffer.itemsize)
      return reject("has a stride that is not a whole number of elements");
    strides.push_back(buffer.strides[i] / buffer.itemsize);
  }
  view = {{buffer.buf,
           {},
           buffer.ndim,
           {code, uint8_t(8 * buffer.itemsize)},
           buffer.shape,
           strides.empty() ? nullptr : strides.data()},
          bool(buffer.readonly)};
  return true;
}

Result<bool> ArrayReader::readQuickly(PyObject *object, View &view) {
  const dl::ExchangeApi *api = findClass(object).api;
  if (!api)
    return readBuffer(object, view);
  GPURUNNER_TRY(readExchanged(*api, object, view));
  return true;
}

/// The capsule is left unconsumed, and so deletes the tensor with itself.
static Status readCapsule(PyObject *capsule, ArrayReader::View &view) {
  if (PyCapsule_IsValid(capsule, "dltensor")) {
    view = {static_cast<dl::ManagedTensor *>(
                PyCapsule_GetPointer(capsule, "dltensor"))
                ->tensor};
    return {};
  }
  auto *versioned = static_cast<dl::VersionedTensor *>(
      PyCapsule_GetPointer(capsule, "dltensor_versioned"));
  if (!versioned)
    return cannotRead();
  if (versioned->version.major != dl::Version().major)
    return reject("is of DLPack ", versioned->version.major);
  if (versioned->tensor.type.bits < 8 &&
      !(versioned->flags & dl::SubBytesArePadded))
    return reject(
        "has several elements in each byte; pass a view of those bytes");
  // What is written to a copy would be lost.
  view = {versioned->tensor,
          bool(versioned->flags & (dl::ReadOnly | dl::Copied))};
  return {};
}

Status ArrayReader::read(PyObject *object, View &view) {
  static PyObject *exporter = importOwn("_arrays", "export");
  Ref exported(PyObject_CallFunction(
      exporter, "ONO", object,
      stream ? PyLong_FromVoidPtr(*stream) : Py_NewRef(Py_None),
      streamOwner ? streamOwner.get() : Py_None));
  PyObject *memory = nullptr, *current = nullptr, *owner = nullptr;
  const char *element = nullptr;
  int isImmutable = 0;
  if (!exported || !PyArg_ParseTuple(exported.get(), "OzpOO", &memory, &element,
                                     &isImmutable, &current, &owner))
    return cannotRead();
  GPURUNNER_LET(isBuffer, readBuffer(memory, view));
  if (!isBuffer)
    GPURUNNER_TRY(readCapsule(memory, view));
  GPURUNNER_TRY(refuseLazyView(object, view.tensor));
  view.isReadOnly |= isImmutable;
  if (element) {
    Result<ElementType> known = ElementType::parse(element);
    view.tensor.type = known.failed() ? dl::DataType() : toDataType(*known);
  }

  bool isOnGpu = gpu && !view.tensor.device.isHost();
  if (isOnGpu && current == Py_None) {
    stream = stream.value_or(nullptr);
    streamless.emplace_back(PyTuple_Pack(2, object, exported.get()));
  } else if (isOnGpu && !stream) {
    stream = PyLong_AsVoidPtr(current);
    streamOwner.reset(Py_NewRef(owner));
  } else if (isOnGpu && !isStreamGiven) {
    hasOtherStreams |= *stream != PyLong_AsVoidPtr(current);
  }
  exports.push_back(std::move(exported));
  return {};
}

/// Guards the flag below, so that no thread asks an interpreter that is gone.
static std::mutex &releaseMutex = *new std::mutex;
static bool releasesArrays = true;

void python::stopReleasingArrays() {
  std::scoped_lock lock(releaseMutex);
  releasesArrays = false;
}

Status ArrayReader::outlastStream() {
  if (streamless.empty())
    return {};
  // The driver's thread must not wait for the GIL, nor free device memory. So
  // the references are dropped by a pending call, or by the next call here.
  static auto &expired = *new std::vector<std::vector<Ref> *>;
  static constexpr auto release = [](void *) {
    std::unique_lock lock(releaseMutex);
    auto due = std::exchange(expired, {});
    lock.unlock();
    for (std::vector<Ref> *arrays : due)
      delete arrays;
    return 0;
  };
  release(nullptr);
  auto *arrays = new std::vector<Ref>(std::move(streamless));
  return withoutGil([&] {
    return gpu->callAfter(*stream, [arrays] {
      std::scoped_lock lock(releaseMutex);
      expired.push_back(arrays);
      if (releasesArrays && expired.size() == 1)
        Py_AddPendingCall(release, nullptr);
    });
  });
}
