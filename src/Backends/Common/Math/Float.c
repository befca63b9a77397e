// The math library for float: the format, its constants and its polynomials.

#include <stdint.h>

typedef float Real;
typedef uint32_t Bits;

#define EXPORTED(name) __gpurunner_##name##f
#define BUILTIN(name) __builtin_##name##f

enum { FractionBits = 23, ExponentBias = 127 };

#include "Arithmetic.h"

static const Pair ln2 = {0x1.62e43p-1f, -0x1.05c61p-29f};
static const Pair log2OfE = {0x1.715476p+0f, 0x1.4ae0cp-26f};
static const Pair log10OfE = {0x1.bcb7b2p-2f, -0x1.5b235ep-27f};
static const Pair halfPi = {0x1.921fb6p+0f, -0x1.777a5cp-25f};
static const Pair oneThird = {0x1.555556p-2f, -0x1.555556p-27f};

// Multiples are exact, for all parts but the last have only 15 and 12 bits.
static const Real ln2Parts[] = {0x1.62e4p-1f, 0x1.7f7d1cp-20f};
static const Real halfPiParts[] = {0x1.922p+0f, -0x1.2aep-18f, -0x1.deap-31f,
                                   0x1.184p-44f, 0x1.a62634p-58f};

/// The bits of 2/pi, with the binary point after the first word.
static const uint32_t twoOverPiWords[] = {0x00000000, 0xa2f9836e, 0x4e441529,
                                          0xfc2757d1, 0xf534ddc0, 0xdb629599,
                                          0x3c439041, 0xfe5163ab};

/// From here on, erfc rounds to zero.
static const Real erfcLimit = 11;

// Each polynomial interpolates the function above it at the Chebyshev nodes of
// the interval. The constant term comes first.

/// (e^x - 1 - x) / x^2, for |x| <= 0.35.
static const Real expFit[] = {0.5f,          0.16666667f,   0.041666456f,
                              0.0083333105f, 0.0013934532f, 0.0001989197f};

/// (atanh x - x - x^3/3) / x^5 in x^2, for x^2 <= 0.0295.
static const Real atanhFit[] = {0.2f, 0.14285766f, 0.11102345f, 0.09561215f};

/// (sin x - x) / x^3 in x^2, for x^2 <= 0.63.
static const Real sinFit[] = {-0.16666667f, 0.008333332f, -0.00019840036f,
                              2.724341e-06f};

/// (cos x - 1 + x^2/2) / x^4 in x^2, for x^2 <= 0.63.
static const Real cosFit[] = {0.041666664f, -0.0013888278f, 2.4542564e-05f};

/// (atan x - x) / x^3 in x^2, for x^2 <= 0.172.
static const Real atanFit[] = {-0.3333333f, 0.19999537f, -0.1426381f,
                               0.10742158f, -0.06446719f};

/// (erf x - x) / x in x^2, for x^2 <= 0.25.
static const Real erfFit[] = {0.12837917f, -0.37612608f, 0.112828314f,
                              -0.026757732f, 0.0047190827f};

/// (x + 1/2) e^(x^2) erfc x in (x - 3) / (x + 3), for 1/2 <= x <= erfcLimit.
static const Real erfcFit[] = {
    0.626504f,    -0.06781052f,  -0.023781052f, 0.064821385f,  -0.059638627f,
    0.034167517f, -0.011872169f, 0.0012049365f, 0.0009016827f, -0.00028240448f};

#include "Exponential.inc"
#include "InverseTrigonometric.inc"
#include "Logarithm.inc"
#include "Remainder.inc"
#include "Trigonometric.inc"

// These build on the exponential and the logarithm.
#include "ErrorFunction.inc"
#include "Hyperbolic.inc"
#include "Power.inc"
