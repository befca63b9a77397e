// Compares the portable math library, compiled for the host, with the C
// library's long double functions.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>
#include <vector>

namespace {

using Exact = long double;

constexpr int sampleCount = 1000;

/// The error in units of the last place. It is infinite if the sign is wrong,
/// or if only one of the two is NaN or infinite.
template <typename Real>
double errorInUlps(Real actual, Exact exact) {
  using Limits = std::numeric_limits<Real>;
  if (std::isnan(actual) || std::isnan(exact))
    return std::isnan(actual) && std::isnan(exact) ? 0 : HUGE_VAL;
  if (std::signbit(actual) != std::signbit(exact))
    return HUGE_VAL;
  if (std::isinf(actual) || std::isinf(Real(exact)))
    return actual == Real(exact) ? 0 : HUGE_VAL;
  if (exact == 0)
    return actual == 0 ? 0 : HUGE_VAL;
  int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
  return std::ldexp(std::abs(actual - exact), Limits::digits - 1 - exponent);
}

/// Special values, and the ends of ranges with their neighbours.
template <typename Real>
std::vector<Real> specialArguments() {
  using Limits = std::numeric_limits<Real>;
  std::vector<Real> values;
  for (Real x : std::initializer_list<Real>{
           0, 0.5, 1, 2, 3, std::numbers::pi_v<Real>, Limits::min(),
           2 / Limits::epsilon(), std::log(Limits::max()),
           std::acosh(Limits::max()), std::log(Limits::denorm_min()),
           Limits::infinity(), Limits::quiet_NaN()})
    for (Real y :
         {std::nextafter(x, Real(0)), x, std::nextafter(x, Limits::infinity())})
      values.insert(values.end(), {y, -y});
  return values;
}

template <typename Real>
class Sampler {
public:
  Real uniform(Exact low, Exact high) {
    return low + (high - low) * std::ldexp(Exact(engine()), -64);
  }

  /// Of either sign, and with a uniform logarithm.
  Real between(int lowExponent, int highExponent) {
    int exponent = lowExponent + int(engine() % (highExponent - lowExponent));
    return std::ldexp(uniform(1, 2), exponent) * (engine() % 2 ? 1 : -1);
  }

  /// Draws from the whole format, and from where functions change the most.
  Real next() {
    using Limits = std::numeric_limits<Real>;
    switch (engine() % 5) {
    case 0:
      return between(Limits::min_exponent - Limits::digits,
                     Limits::max_exponent);
    case 1:
      return between(-Limits::digits, Limits::digits);
    case 2:
      return between(-1, 11);
    case 3:
      return 1 + between(-Limits::digits, 0);
    default:
      return uniform(-2, 2);
    }
  }

private:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): failures must repeat.
  std::mt19937_64 engine{1};
};

/// Fails, on destruction, if the worst error it has seen exceeds the bound.
template <typename Real>
class WorstError {
public:
  explicit WorstError(double bound) : bound(bound) {}
  ~WorstError() {
    EXPECT_LE(worst, bound) << "f" << 8 * sizeof(Real) << " at "
                            << testing::PrintToString(arguments);
  }

  void see(Real actual, Exact exact, std::initializer_list<Real> at) {
    double error = errorInUlps(actual, exact);
    if (error > worst) {
      worst = error;
      arguments = at;
    }
  }

private:
  double bound, worst = 0;
  std::vector<Real> arguments;
};

template <typename Real>
void compare(Real (*ours)(Real), Exact (*theirs)(Exact), double bound) {
  WorstError<Real> worst(bound);
  auto check = [&](Real x) { worst.see(ours(x), theirs(x), {x}); };
  for (Real x : specialArguments<Real>())
    check(x);
  Sampler<Real> sampler;
  for (int i = 0; i < sampleCount; ++i)
    check(sampler.next());
}

template <typename Real>
void compare(Real (*ours)(Real, Real), Exact (*theirs)(Exact, Exact),
             double bound) {
  WorstError<Real> worst(bound);
  auto check = [&](Real x, Real y) {
    worst.see(ours(x, y), theirs(x, y), {x, y});
  };
  std::vector<Real> special = specialArguments<Real>();
  for (Real x : special)
    for (Real y : special)
      check(x, y);
  Sampler<Real> sampler;
  for (int i = 0; i < sampleCount; ++i) {
    Real x = sampler.next();
    check(x, sampler.next());
    // Powers throughout the range, where the logarithm's error counts most.
    Real y = sampler.uniform(-1, 1) * std::numeric_limits<Real>::max_exponent /
             std::log2(std::abs(x));
    check(x, y);
    check(x, std::round(y));
  }
}

} // namespace

#define TEST_FUNCTION(name, bound, ARITY)                                      \
  extern "C" float __gpurunner_##name##f(ARITY(float));                        \
  extern "C" double __gpurunner_##name(ARITY(double));                         \
  TEST(PortableMath, name) {                                                   \
    compare(__gpurunner_##name##f, name##l, bound);                            \
    compare(__gpurunner_##name, name##l, bound);                               \
  }
#define UNARY(Real) Real
#define BINARY(Real) Real, Real

TEST_FUNCTION(exp, 1, UNARY)
TEST_FUNCTION(exp2, 1, UNARY)
TEST_FUNCTION(expm1, 1.5, UNARY)
TEST_FUNCTION(log, 1, UNARY)
TEST_FUNCTION(log2, 1, UNARY)
TEST_FUNCTION(log10, 1, UNARY)
TEST_FUNCTION(log1p, 1, UNARY)
TEST_FUNCTION(sin, 1, UNARY)
TEST_FUNCTION(cos, 1, UNARY)
TEST_FUNCTION(tan, 1.5, UNARY)
TEST_FUNCTION(asin, 2, UNARY)
TEST_FUNCTION(acos, 2, UNARY)
TEST_FUNCTION(atan, 1, UNARY)
TEST_FUNCTION(atan2, 1.5, BINARY)
TEST_FUNCTION(sinh, 1.5, UNARY)
TEST_FUNCTION(cosh, 1.5, UNARY)
TEST_FUNCTION(tanh, 1.5, UNARY)
TEST_FUNCTION(asinh, 2, UNARY)
TEST_FUNCTION(acosh, 2.5, UNARY)
TEST_FUNCTION(atanh, 2, UNARY)
TEST_FUNCTION(erf, 2, UNARY)
TEST_FUNCTION(erfc, 3, UNARY)
TEST_FUNCTION(pow, 1.5, BINARY)
TEST_FUNCTION(cbrt, 1, UNARY)
TEST_FUNCTION(fmod, 0, BINARY)

template <typename Real>
static void compareTrigonometry(Real (*sine)(Real), Real (*cosine)(Real),
                                Real hardest) {
  WorstError<Real> worst(1);
  auto check = [&](Real x) {
    worst.see(sine(x), sinl(x), {x});
    worst.see(cosine(x), cosl(x), {x});
  };
  check(hardest);
  Sampler<Real> sampler;
  for (int i = 0; i < sampleCount; ++i)
    check(std::round(sampler.between(0, 40)) * std::numbers::pi_v<Exact> / 2);
}

TEST(PortableMath, NearMultiplesOfHalfPi) {
  // Of all numbers in their formats, these are the closest to one.
  compareTrigonometry(__gpurunner_sinf, __gpurunner_cosf, 16367173 * 0x1p72f);
  compareTrigonometry(__gpurunner_sin, __gpurunner_cos,
                      6381956970095103 * 0x1p797);
}

TEST(PortableMath, RepresentableResultsAreExact) {
  for (int i = 1; i <= 100; ++i) {
    SCOPED_TRACE(i);
    EXPECT_EQ(__gpurunner_powf(-i, 3), -i * i * i);
    EXPECT_EQ(__gpurunner_pow(-i, 3), -i * i * i);
    EXPECT_EQ(__gpurunner_cbrtf(i * i * i), i);
    EXPECT_EQ(__gpurunner_cbrt(i * i * i), i);
    EXPECT_EQ(__gpurunner_log2f(__gpurunner_exp2f(i)), i);
    EXPECT_EQ(__gpurunner_log2(__gpurunner_exp2(i)), i);
  }
}
