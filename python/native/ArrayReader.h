// Finds the memory, the layout and the stream of other libraries' arrays.

#ifndef GPURUNNER_PYTHON_ARRAYREADER_H
#define GPURUNNER_PYTHON_ARRAYREADER_H

#include "Objects.h"
#include "Tools/Embed/SharedGpu.h"

#include <forward_list>

namespace gpurunner::python {

/// Reads the arrays of one call, and keeps their memory while it lives. The
/// first array on the GPU decides the stream, unless one is given.
class ArrayReader {
public:
  /// Its sizes and strides are valid until the next read.
  struct View {
    dl::Tensor tensor;
    bool isReadOnly = false;
  };

  explicit ArrayReader(SharedGpu *gpu) : gpu(gpu) {}
  ArrayReader(const ArrayReader &) = delete;
  ~ArrayReader();

  /// `owner` is the Python object that keeps the stream alive, or null.
  void setStream(void *handle, PyObject *owner);

  /// Through DLPack's C exchange API or the buffer protocol. Returns false if
  /// the object has neither. A failure's text completes "the argument ...".
  Result<bool> readQuickly(PyObject *object, View &view);
  /// Through Python, which has to tell the producer the stream. So call this
  /// only once readQuickly() has seen all arrays.
  Status read(PyObject *object, View &view);

  /// Keeps the arrays whose library may reuse their memory regardless of the
  /// stream, until the work that is on it now is done.
  Status outlastStream();

  std::optional<void *> stream;
  Ref streamOwner;
  /// Whether an array belongs to another stream, which knows nothing of ours.
  bool hasOtherStreams = false;

private:
  Status readExchanged(const dl::ExchangeApi &api, PyObject *object,
                       View &view);
  Result<bool> readBuffer(PyObject *object, View &view);

  SharedGpu *gpu;
  bool isStreamGiven = false;
  const dl::ExchangeApi *lastAsked = nullptr;
  std::forward_list<Py_buffer> buffers;
  std::vector<Ref> exports, streamless;
  llvm::SmallVector<int64_t> strides;
};

/// Call it before the interpreter ends, since drivers' threads outlive that.
void stopReleasingArrays();

} // namespace gpurunner::python

#endif // GPURUNNER_PYTHON_ARRAYREADER_H
