// Stands in for NVIDIA's libdevice, on top of the portable math library. It has
// every function that MLIR's ops become.

/// Defines the function `name` for double, and with the suffix `f` for float.
#define FOR_BOTH(DEFINE, name) DEFINE(double, name) DEFINE(float, name##f)

#define LIBRARY_UNARY(Real, name)                                              \
  Real __gpurunner_##name(Real);                                               \
  Real __nv_##name(Real x) { return __gpurunner_##name(x); }
#define LIBRARY_BINARY(Real, name)                                             \
  Real __gpurunner_##name(Real, Real);                                         \
  Real __nv_##name(Real x, Real y) { return __gpurunner_##name(x, y); }

FOR_BOTH(LIBRARY_UNARY, acos)
FOR_BOTH(LIBRARY_UNARY, acosh)
FOR_BOTH(LIBRARY_UNARY, asin)
FOR_BOTH(LIBRARY_UNARY, asinh)
FOR_BOTH(LIBRARY_UNARY, atan)
FOR_BOTH(LIBRARY_UNARY, atanh)
FOR_BOTH(LIBRARY_UNARY, cbrt)
FOR_BOTH(LIBRARY_UNARY, cos)
FOR_BOTH(LIBRARY_UNARY, cosh)
FOR_BOTH(LIBRARY_UNARY, erf)
FOR_BOTH(LIBRARY_UNARY, erfc)
FOR_BOTH(LIBRARY_UNARY, exp)
FOR_BOTH(LIBRARY_UNARY, exp2)
FOR_BOTH(LIBRARY_UNARY, expm1)
FOR_BOTH(LIBRARY_UNARY, log)
FOR_BOTH(LIBRARY_UNARY, log10)
FOR_BOTH(LIBRARY_UNARY, log1p)
FOR_BOTH(LIBRARY_UNARY, log2)
FOR_BOTH(LIBRARY_UNARY, sin)
FOR_BOTH(LIBRARY_UNARY, sinh)
FOR_BOTH(LIBRARY_UNARY, tan)
FOR_BOTH(LIBRARY_UNARY, tanh)
FOR_BOTH(LIBRARY_BINARY, atan2)
FOR_BOTH(LIBRARY_BINARY, fmod)
FOR_BOTH(LIBRARY_BINARY, pow)

// LLVM has instructions for these.

#define BUILTIN_UNARY(Real, name)                                              \
  Real __nv_##name(Real x) { return __builtin_##name(x); }
#define BUILTIN_BINARY(Real, name)                                             \
  Real __nv_##name(Real x, Real y) { return __builtin_##name(x, y); }
#define BUILTIN_TERNARY(Real, name)                                            \
  Real __nv_##name(Real x, Real y, Real z) { return __builtin_##name(x, y, z); }

FOR_BOTH(BUILTIN_UNARY, ceil)
FOR_BOTH(BUILTIN_UNARY, fabs)
FOR_BOTH(BUILTIN_UNARY, floor)
FOR_BOTH(BUILTIN_UNARY, nearbyint)
FOR_BOTH(BUILTIN_UNARY, rint)
FOR_BOTH(BUILTIN_UNARY, round)
FOR_BOTH(BUILTIN_UNARY, sqrt)
FOR_BOTH(BUILTIN_UNARY, trunc)
FOR_BOTH(BUILTIN_BINARY, copysign)
FOR_BOTH(BUILTIN_BINARY, fmax)
FOR_BOTH(BUILTIN_BINARY, fmin)
FOR_BOTH(BUILTIN_TERNARY, fma)

int __nv_abs(int n) { return n < 0 ? (int)-(unsigned)n : n; }
int __nv_finitef(float x) { return __builtin_isfinite(x); }
int __nv_isfinited(double x) { return __builtin_isfinite(x); }
int __nv_isinff(float x) { return __builtin_isinf(x); }
int __nv_isinfd(double x) { return __builtin_isinf(x); }
int __nv_isnanf(float x) { return __builtin_isnan(x); }
int __nv_isnand(double x) { return __builtin_isnan(x); }
float __nv_rsqrtf(float x) { return __nvvm_rsqrt_approx_f(x); }
double __nv_rsqrt(double x) { return 1 / __builtin_sqrt(x); }

/// By repeated squaring.
#define POWI(Real, name)                                                       \
  Real __nv_##name(Real x, int n) {                                            \
    Real power = 1;                                                            \
    for (unsigned left = __nv_abs(n); left; left >>= 1, x *= x)                \
      if (left & 1)                                                            \
        power *= x;                                                            \
    return n < 0 ? 1 / power : power;                                          \
  }
FOR_BOTH(POWI, powi)

#define SINCOS(Real, name, sin, cos)                                           \
  void __nv_##name(Real x, Real *sine, Real *cosine) {                         \
    *sine = __nv_##sin(x);                                                     \
    *cosine = __nv_##cos(x);                                                   \
  }
SINCOS(double, sincos, sin, cos)
SINCOS(float, sincosf, sinf, cosf)

// The hardware's approximations, for ops with `afn`.

float __nv_fast_sinf(float x) { return __nvvm_sin_approx_f(x); }
float __nv_fast_cosf(float x) { return __nvvm_cos_approx_f(x); }
float __nv_fast_log2f(float x) { return __nvvm_lg2_approx_f(x); }
float __nv_fast_logf(float x) { return __nv_fast_log2f(x) * 0.69314718f; }
float __nv_fast_log10f(float x) { return __nv_fast_log2f(x) * 0.30103f; }
float __nv_fast_expf(float x) { return __nvvm_ex2_approx_f(x * 1.44269504f); }
float __nv_fast_fdividef(float x, float y) { return __nvvm_div_approx_f(x, y); }
float __nv_fast_tanf(float x) {
  return __nv_fast_fdividef(__nv_fast_sinf(x), __nv_fast_cosf(x));
}
float __nv_fast_powf(float x, float y) {
  return __nvvm_ex2_approx_f(y * __nv_fast_log2f(x));
}
SINCOS(float, fast_sincosf, fast_sinf, fast_cosf)
