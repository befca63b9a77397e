// The part of the ABIs of cuSPARSE and cuSPARSELt that the runtime uses, so
// that building needs neither.

#ifndef GPURUNNER_SPARSE_API_H
#define GPURUNNER_SPARSE_API_H

#include "cuda/Api.h"

#include <array>

namespace gpurunner::sparse {

/// Gives the folders in which a CUDA toolkit may be.
using ListRoots = std::function<std::vector<std::string>()>;

/// A stream, or one of cuSPARSE's objects.
using cuda::Handle;

/// Room for one of cuSPARSELt's objects, whose sizes change with its versions:
/// 11,024 bytes in 0.4, and 512 in 0.8.
struct Opaque {
  alignas(64) std::array<std::byte, 16384> bytes;
};

inline constexpr int defaultAlgorithm = 0;
inline constexpr int baseZero = 0;
inline constexpr int rowMajor = 2;
inline constexpr int index32 = 2, index64 = 3;
inline constexpr int majorVersion = 0, minorVersion = 1;
inline constexpr int statusArchMismatch = 4, statusNotSupported = 10;

// cuSPARSELt's values, from version 0.6 on.
inline constexpr int computeI32 = 0, computeF32 = 2;
inline constexpr int halfZeros = 0;
inline constexpr int pruneStrips = 1;

/// Puts the cusparseStatus_t of a call in the user's terms.
Failure explain(int status, const char *symbol);
Failure explainMissing(const char *symbol);

template <typename... Parameters>
struct EntryPoint {
  Status operator()(Parameters... arguments) const {
    if (!function)
      return explainMissing(symbol);
    int status = function(arguments...);
    return status ? explain(status, symbol) : Status();
  }

  const char *symbol;
  int (*function)(Parameters...) = nullptr;
};

struct Cusparse {
  static Result<std::unique_ptr<Cusparse>> load(const ListRoots &listRoots);

#define GPURUNNER_SPARSE_ENTRY(member, symbol, ...)                            \
  EntryPoint<__VA_ARGS__> member{#symbol};
#include "sparse/Cusparse.def"
};

struct CusparseLt {
  static Result<std::unique_ptr<CusparseLt>> load(const ListRoots &listRoots);

#define GPURUNNER_SPARSE_ENTRY(member, symbol, ...)                            \
  EntryPoint<__VA_ARGS__> member{#symbol};
#include "sparse/CusparseLt.def"
};

/// The deleter for library objects. It can fail only after an earlier failure.
struct Destroyer {
  void operator()(Handle handle) const { (void)(*destroy)(handle); }
  void operator()(Opaque *object) const {
    std::unique_ptr<Opaque> room(object);
    if (destroyLt)
      (void)(*destroyLt)(object);
  }

  const EntryPoint<Handle> *destroy = nullptr;
  const EntryPoint<Opaque *> *destroyLt = nullptr;
};

using Object = std::unique_ptr<cuda::Opaque, Destroyer>;
using LtObject = std::unique_ptr<Opaque, Destroyer>;

/// Makes an object of cuSPARSE's with `create(&object, arguments...)`.
template <typename Create, typename... Arguments>
Result<Object> make(const Create &create, const EntryPoint<Handle> &destroy,
                    Arguments... arguments) {
  Handle handle = nullptr;
  GPURUNNER_TRY(create(&handle, arguments...));
  return Object(handle, {.destroy = &destroy});
}

/// Makes one of cuSPARSELt's with `init(object)`. Not all have a `destroy`.
template <typename Init>
Result<LtObject> makeLt(const EntryPoint<Opaque *> *destroy, const Init &init) {
  auto object = std::make_unique<Opaque>();
  GPURUNNER_TRY(init(object.get()));
  return LtObject(object.release(), {.destroyLt = destroy});
}

} // namespace gpurunner::sparse

#endif // GPURUNNER_SPARSE_API_H
