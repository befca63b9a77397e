// The stand-in for libcusparse.so.12. It refuses what the real one is
// documented to refuse.

#include "Sparse.h"

using namespace gpurunner;
using namespace gpurunner::sparse;
using fake::unwrap;
using fake::wrap;

static constexpr size_t workspaceBytes = 1000;

namespace {
/// The place of each stored value, by its row and column.
using Places = std::multimap<std::pair<int64_t, int64_t>, int64_t>;

struct Descriptor {
  Places list(Accessor &memory, int mode = 0) const;
  bool isCsr32() const { return format == Format::Csr && index == index32; }

  Format format;
  Element type;
  int64_t rows, columns;
  void *values;
  /// Of a dense matrix, this is its pitch.
  int64_t entries = 1;
  void *outer = nullptr, *inner = nullptr;
  int index = 0;
  int64_t side = 1;
};

struct Library {
  Handle stream = nullptr;
};

using Sums = std::map<std::pair<int64_t, int64_t>, double>;

struct SpGEMM {
  std::vector<void *> workspaces;
  Sums sums;
};
} // namespace

Places Descriptor::list(Accessor &memory, int mode) const {
  Places places;
  auto add = [&](int64_t row, int64_t column, int64_t place) {
    bool swaps = (format == Format::Csc) != (mode != 0);
    places.emplace(swaps ? std::pair(column, row) : std::pair(row, column),
                   place);
  };
  auto read = [&](void *array, int64_t i) -> int64_t {
    return index == index32 ? memory.at<int32_t>(array, i)
                            : memory.at<int64_t>(array, i);
  };
  if (format <= Format::Dense) {
    for (int64_t i = 0; i < rows * columns; ++i)
      add(i / columns, i % columns, i / columns * entries + i % columns);
    return places;
  }
  for (int64_t i = 0, line = 0; i < entries; ++i) {
    while (format != Format::Coo && read(outer, line + 1) <= i &&
           memory.fault == fake::Fault::None)
      ++line;
    // Like the real one, this goes wrong where COO is not sorted by row.
    if (format == Format::Coo)
      line = std::max(line, read(outer, i));
    for (int64_t j = 0; j < side * side; ++j)
      add(line * side + j / side, read(inner, i) * side + j % side,
          i * side * side + j);
  }
  return places;
}

static Sums multiply(Accessor &memory, const Descriptor &a, int modeA,
                     const Descriptor &b, int modeB) {
  Sums sums;
  Places right = b.list(memory, modeB);
  for (auto [at, place] : a.list(memory, modeA))
    for (auto other = right.lower_bound({at.second, 0});
         other != right.end() && other->first.first == at.second; ++other)
      sums[{at.first, other->first.second}] +=
          memory.load(a.type, a.values, place) *
          memory.load(b.type, b.values, other->second);
  return sums;
}

template <typename T>
static int create(Handle *handle, T object) {
  ++cuda::current->live["cusparse"];
  *handle = wrap(new T(std::move(object)));
  return 0;
}

template <typename T>
static int destroy(Handle handle) {
  --cuda::current->live["cusparse"];
  delete &unwrap<T>(handle);
  return 0;
}

int sparse::cusparseCreate(Handle *handle) {
  ENTER_LIBRARY();
  return create(handle, Library());
}

int sparse::cusparseSetStream(Handle handle, Handle stream) {
  ENTER_LIBRARY(cuda::getStream(stream).id);
  unwrap<Library>(handle).stream = stream;
  return 0;
}

int sparse::cusparseCreateDnVec(Handle *made, int64_t size, void *values,
                                int type) {
  return create(made,
                Descriptor{Format::Vector, Element(type), size, 1, values});
}

int sparse::cusparseCreateDnMat(Handle *made, int64_t rows, int64_t columns,
                                int64_t pitch, void *values, int type,
                                int order) {
  if (order != rowMajor || pitch < columns)
    return statusInvalidValue;
  return create(made, Descriptor{Format::Dense, Element(type), rows, columns,
                                 values, pitch});
}

static int createSparse(Handle *made, const Descriptor &matrix, int otherIndex,
                        int base) {
  if (matrix.index != otherIndex || matrix.index < index32 || base != baseZero)
    return statusNotSupported;
  return create(made, matrix);
}

int sparse::cusparseCreateCoo(Handle *made, int64_t rows, int64_t columns,
                              int64_t entries, void *outer, void *inner,
                              void *values, int index, int base, int type) {
  ENTER_LIBRARY();
  return createSparse(made,
                      {Format::Coo, Element(type), rows, columns, values,
                       entries, outer, inner, index},
                      index, base);
}

#define DEFINE_COMPRESSED(Name)                                                \
  int sparse::cusparseCreate##Name(Handle *made, int64_t rows,                 \
                                   int64_t columns, int64_t entries,           \
                                   void *outer, void *inner, void *values,     \
                                   int index, int other, int base, int type) { \
    ENTER_LIBRARY();                                                           \
    return createSparse(made,                                                  \
                        {Format::Name, Element(type), rows, columns, values,   \
                         entries, outer, inner, index},                        \
                        other, base);                                          \
  }
DEFINE_COMPRESSED(Csr)
DEFINE_COMPRESSED(Csc)

int sparse::cusparseCreateBsr(Handle *made, int64_t rows, int64_t columns,
                              int64_t entries, int64_t side, int64_t otherSide,
                              void *outer, void *inner, void *values, int index,
                              int other, int base, int type, int order) {
  ENTER_LIBRARY();
  if (side != otherSide || order != rowMajor)
    return statusNotSupported;
  return createSparse(made,
                      {Format::Bsr, Element(type), rows, columns, values,
                       entries, outer, inner, index, side},
                      other, base);
}

int sparse::cusparseSpMatGetSize(Handle handle, int64_t *rows, int64_t *columns,
                                 int64_t *entries) {
  const auto &matrix = unwrap<Descriptor>(handle);
  *rows = matrix.rows;
  *columns = matrix.columns;
  *entries = matrix.entries;
  return 0;
}

int sparse::cusparseCsrSetPointers(Handle handle, void *outer, void *inner,
                                   void *values) {
  auto &matrix = unwrap<Descriptor>(handle);
  matrix.outer = outer;
  matrix.inner = inner;
  matrix.values = values;
  return 0;
}

int sparse::cusparseDestroy(Handle handle) { return destroy<Library>(handle); }
int sparse::cusparseDestroyDnVec(Handle handle) {
  return destroy<Descriptor>(handle);
}
int sparse::cusparseDestroyDnMat(Handle handle) {
  return destroy<Descriptor>(handle);
}
int sparse::cusparseDestroySpMat(Handle handle) {
  return destroy<Descriptor>(handle);
}

static double readScalar(const void *scalar, int type) {
  return Element(type) == Element::F64 ? *static_cast<const double *>(scalar)
                                       : *static_cast<const float *>(scalar);
}

/// All of SpMV, SpMM and SDDMM.
static int accumulate(Handle handle, int modeA, int modeB, const void *alpha,
                      const Descriptor &a, const Descriptor &b,
                      const void *beta, const Descriptor &c, int type,
                      void *workspace) {
  Element wanted = c.type == Element::F16 ? Element::F32 : c.type;
  if (a.type != b.type || Element(type) != wanted || wanted > Element::F64 ||
      (a.format == Format::Bsr && modeA) || c.format == Format::Coo ||
      c.format == Format::Csc)
    return statusNotSupported;
  if (std::max(modeA, modeB) > 1 || !isOnDevice(workspace, workspaceBytes))
    return statusInvalidValue;
  enqueue(unwrap<Library>(handle).stream,
          [=, scale = readScalar(alpha, type),
           keep = readScalar(beta, type)](Accessor &memory) {
            Sums sums = multiply(memory, a, modeA, b, modeB);
            for (auto [at, place] : c.list(memory))
              memory.store(c.type, c.values, place,
                           scale * sums[at] +
                               keep * memory.load(c.type, c.values, place));
          });
  return 0;
}

int sparse::cusparseSpMV_bufferSize(Handle, int, const void *, Handle, Handle,
                                    const void *, Handle, int, int,
                                    size_t *bytes) {
  *bytes = workspaceBytes;
  return 0;
}

int sparse::cusparseSpMV(Handle handle, int mode, const void *alpha, Handle a,
                         Handle x, const void *beta, Handle y, int type, int,
                         void *workspace) {
  ENTER_LIBRARY();
  return accumulate(handle, mode, 0, alpha, unwrap<Descriptor>(a),
                    unwrap<Descriptor>(x), beta, unwrap<Descriptor>(y), type,
                    workspace);
}

#define DEFINE_PRODUCT(Name)                                                   \
  int sparse::cusparse##Name##_bufferSize(Handle, int, int, const void *,      \
                                          Handle, Handle, const void *,        \
                                          Handle, int, int, size_t *bytes) {   \
    *bytes = workspaceBytes;                                                   \
    return 0;                                                                  \
  }                                                                            \
  int sparse::cusparse##Name(                                                  \
      Handle handle, int modeA, int modeB, const void *alpha, Handle a,        \
      Handle b, const void *beta, Handle c, int type, int, void *workspace) {  \
    ENTER_LIBRARY();                                                           \
    return accumulate(handle, modeA, modeB, alpha, unwrap<Descriptor>(a),      \
                      unwrap<Descriptor>(b), beta, unwrap<Descriptor>(c),      \
                      type, workspace);                                        \
  }
DEFINE_PRODUCT(SpMM)
DEFINE_PRODUCT(SDDMM)

int sparse::cusparseSpGEMM_createDescr(Handle *made) {
  return create(made, SpGEMM());
}

int sparse::cusparseSpGEMM_destroyDescr(Handle handle) {
  return destroy<SpGEMM>(handle);
}

int sparse::cusparseSpGEMM_workEstimation(Handle, int modeA, int modeB,
                                          const void *, Handle a, Handle b,
                                          const void *, Handle c, int, int,
                                          Handle state, size_t *bytes,
                                          void *workspace) {
  for (Handle matrix : {a, b, c})
    if (modeA || modeB || !unwrap<Descriptor>(matrix).isCsr32())
      return statusNotSupported;
  *bytes = workspaceBytes;
  if (workspace)
    unwrap<SpGEMM>(state).workspaces.push_back(workspace);
  return 0;
}

int sparse::cusparseSpGEMM_compute(Handle handle, int, int, const void *,
                                   Handle a, Handle b, const void *, Handle c,
                                   int, int, Handle state, size_t *bytes,
                                   void *workspace) {
  ENTER_LIBRARY();
  auto &product = unwrap<SpGEMM>(state);
  *bytes = workspaceBytes;
  if (!workspace)
    return product.workspaces.empty() ? statusInvalidValue : 0;
  product.workspaces.push_back(workspace);
  Handle stream = unwrap<Library>(handle).stream;
  enqueue(stream, [&](Accessor &memory) {
    product.sums =
        multiply(memory, unwrap<Descriptor>(a), 0, unwrap<Descriptor>(b), 0);
  });
  cuda::getStream(stream).drain();
  unwrap<Descriptor>(c).entries = std::ssize(product.sums);
  return 0;
}

int sparse::cusparseSpGEMM_copy(Handle handle, int, int, const void *, Handle,
                                Handle, const void *, Handle result, int, int,
                                Handle state) {
  ENTER_LIBRARY();
  enqueue(unwrap<Library>(handle).stream,
          [product = unwrap<SpGEMM>(state),
           c = unwrap<Descriptor>(result)](Accessor &memory) {
            for (void *workspace : product.workspaces)
              memory.at<char>(workspace, workspaceBytes - 1);
            for (int64_t row = 0; row <= c.rows; ++row)
              memory.at<int32_t>(c.outer, row) = int32_t(std::distance(
                  product.sums.begin(), product.sums.lower_bound({row, 0})));
            for (int64_t i = 0; auto [at, sum] : product.sums) {
              memory.at<int32_t>(c.inner, i) = int32_t(at.second);
              memory.store(c.type, c.values, i++, sum);
            }
          });
  return 0;
}
