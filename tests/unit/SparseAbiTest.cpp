// Compares the runtime's declarations of the sparse libraries' ABIs with their
// headers.

#include "contracts/SparseAbi.h"
#include "Signatures.h"
#include "sparse/Api.h"

#include <gtest/gtest.h>

using namespace gpurunner;
using namespace gpurunner::sparse;

#define EXPECT_SAME_FUNCTION(Table, member, symbol)                            \
  EXPECT_EQ(describeFunction(Table().member.function),                         \
            describeFunction(static_cast<decltype(&::symbol)>(nullptr)))       \
      << #symbol;
#define EXPECT_SAME_NUMBER(ours, theirs) EXPECT_EQ(int(ours), int(theirs))

#if __has_include(<cusparse.h>) && __has_include(<crt/host_config.h>)
#include <cusparse.h>

TEST(SparseAbi, Cusparse){
#define GPURUNNER_SPARSE_ENTRY(member, symbol, ...)                            \
  EXPECT_SAME_FUNCTION(Cusparse, member, symbol)
#include "sparse/Cusparse.def"
}

TEST(SparseAbi, Constants) {
  EXPECT_SAME_NUMBER(defaultAlgorithm, CUSPARSE_SPMV_ALG_DEFAULT);
  EXPECT_SAME_NUMBER(defaultAlgorithm, CUSPARSE_SPMM_ALG_DEFAULT);
  EXPECT_SAME_NUMBER(defaultAlgorithm, CUSPARSE_SDDMM_ALG_DEFAULT);
  EXPECT_SAME_NUMBER(defaultAlgorithm, CUSPARSE_SPGEMM_DEFAULT);
  EXPECT_SAME_NUMBER(baseZero, CUSPARSE_INDEX_BASE_ZERO);
  EXPECT_SAME_NUMBER(rowMajor, CUSPARSE_ORDER_ROW);
  EXPECT_SAME_NUMBER(index32, CUSPARSE_INDEX_32I);
  EXPECT_SAME_NUMBER(index64, CUSPARSE_INDEX_64I);
  EXPECT_SAME_NUMBER(majorVersion, MAJOR_VERSION);
  EXPECT_SAME_NUMBER(minorVersion, MINOR_VERSION);
  EXPECT_SAME_NUMBER(statusArchMismatch, CUSPARSE_STATUS_ARCH_MISMATCH);
  EXPECT_SAME_NUMBER(statusNotSupported, CUSPARSE_STATUS_NOT_SUPPORTED);
  EXPECT_SAME_NUMBER(Mode::Plain, CUSPARSE_OPERATION_NON_TRANSPOSE);
  EXPECT_SAME_NUMBER(Mode::Transposed, CUSPARSE_OPERATION_TRANSPOSE);
  EXPECT_SAME_NUMBER(Mode::Adjoint, CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  EXPECT_SAME_NUMBER(Element::F16, CUDA_R_16F);
  EXPECT_SAME_NUMBER(Element::BF16, CUDA_R_16BF);
  EXPECT_SAME_NUMBER(Element::F32, CUDA_R_32F);
  EXPECT_SAME_NUMBER(Element::F64, CUDA_R_64F);
  EXPECT_SAME_NUMBER(Element::I8, CUDA_R_8I);
  EXPECT_SAME_NUMBER(Element::I32, CUDA_R_32I);
  EXPECT_SAME_NUMBER(Element::C32, CUDA_C_32F);
  EXPECT_SAME_NUMBER(Element::C64, CUDA_C_64F);
}
#else
TEST(SparseAbi, Cusparse) { GTEST_SKIP() << "there is no cusparse.h here"; }
#endif

#if __has_include(<cusparseLt.h>)
#include <cusparseLt.h>

TEST(SparseAbi, CusparseLt) {
#define GPURUNNER_SPARSE_ENTRY(member, symbol, ...)                            \
  EXPECT_SAME_FUNCTION(CusparseLt, member, symbol)
#include "sparse/CusparseLt.def"

  EXPECT_SAME_NUMBER(defaultAlgorithm, CUSPARSELT_MATMUL_ALG_DEFAULT);
  EXPECT_SAME_NUMBER(computeI32, CUSPARSE_COMPUTE_32I);
  EXPECT_SAME_NUMBER(computeF32, CUSPARSE_COMPUTE_32F);
  EXPECT_SAME_NUMBER(halfZeros, CUSPARSELT_SPARSITY_50_PERCENT);
  EXPECT_SAME_NUMBER(pruneStrips, CUSPARSELT_PRUNE_SPMMA_STRIP);
  for (size_t bytes :
       {sizeof(cusparseLtHandle_t), sizeof(cusparseLtMatDescriptor_t),
        sizeof(cusparseLtMatmulDescriptor_t), sizeof(cusparseLtMatmulPlan_t),
        sizeof(cusparseLtMatmulAlgSelection_t)})
    EXPECT_LE(bytes, sizeof(Opaque));
}
#else
TEST(SparseAbi, CusparseLt) { GTEST_SKIP() << "there is no cusparseLt.h here"; }
#endif
