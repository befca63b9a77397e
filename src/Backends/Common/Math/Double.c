// The math library for double: the format, its constants and its polynomials.

#include <stdint.h>

typedef double Real;
typedef uint64_t Bits;

#define EXPORTED(name) __gpurunner_##name
#define BUILTIN(name) __builtin_##name

enum { FractionBits = 52, ExponentBias = 1023 };

#include "Arithmetic.h"

static const Pair ln2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const Pair log2OfE = {0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56};
static const Pair log10OfE = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
static const Pair halfPi = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const Pair oneThird = {0x1.5555555555555p-2, 0x1.5555555555555p-56};

// Multiples are exact, for all parts but the last have only 41 and 26 bits.
static const Real ln2Parts[] = {0x1.62e42fefa4p-1, -0x1.8432a1b0e2634p-43};
static const Real halfPiParts[] = {0x1.921fb58p+0, -0x1.dde974p-27,
                                   0x1.1a6263p-54, 0x1.8a2e03707344ap-81};

/// The bits of 2/pi, with the binary point after the first word.
static const uint32_t twoOverPiWords[] = {
    0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599,
    0x3c439041, 0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea,
    0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026,
    0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff,
    0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66,
    0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1,
    0x1f8d5d08, 0x56033046};

/// From here on, erfc rounds to zero.
static const Real erfcLimit = 28;

// Each polynomial interpolates the function above it at the Chebyshev nodes of
// the interval. The constant term comes first.

/// (e^x - 1 - x) / x^2, for |x| <= 0.35.
static const Real expFit[] = {0.5,
                              0.1666666666666667,
                              0.04166666666666667,
                              0.008333333333325551,
                              0.0013888888888883332,
                              0.00019841269876840357,
                              2.480158732699005e-05,
                              2.755725286336732e-06,
                              2.755727183153613e-07,
                              2.5106262550879078e-08,
                              2.0915433598076003e-09};

/// (atanh x - x - x^3/3) / x^5 in x^2, for x^2 <= 0.0295.
static const Real atanhFit[] = {0.2,
                                0.1428571428571469,
                                0.1111111111082441,
                                0.09090909168496285,
                                0.07692297395881176,
                                0.06667406985646002,
                                0.058529940782504536,
                                0.05862885610905572};

/// (sin x - x) / x^3 in x^2, for x^2 <= 0.63.
static const Real sinFit[] = {-0.16666666666666663,    0.008333333333330684,
                              -0.00019841269836362113, 2.755731589908745e-06,
                              -2.5051089888500053e-08, 1.591513837397633e-10};

/// (cos x - 1 + x^2/2) / x^4 in x^2, for x^2 <= 0.63.
static const Real cosFit[] = {0.041666666666666664,   -0.001388888888888723,
                              2.480158729851767e-05,  -2.755731714444461e-07,
                              2.0876120020701785e-09, -1.1380761312687717e-11};

/// (atan x - x) / x^3 in x^2, for x^2 <= 0.172.
static const Real atanFit[] = {
    -0.3333333333333333,  0.19999999999995416,  -0.14285714284644896,
    0.11111111013517383,  -0.0909090450755384,  0.07692181553432291,
    -0.06664488411798739, 0.05857949051651406,  -0.050844051701967326,
    0.03920151873355892,  -0.019140021905694565};

/// (erf x - x) / x in x^2, for x^2 <= 0.25.
static const Real erfFit[] = {
    0.12837916709551256,    -0.37612638903183476,    0.11283791670925353,
    -0.026866170632887928,  0.00522397737302147,     -0.0008548297753674966,
    0.00012053335124353741, -1.4845849259707869e-05, 1.4725865480556744e-06};

/// (x + 1/2) e^(x^2) erfc x in (x - 3) / (x + 3), for 1/2 <= x <= erfcLimit.
static const Real erfcFit[] = {
    0.6265040291348648,      -0.06781055306229042,   -0.02378114717671692,
    0.06482257935135909,     -0.059636831708187954,  0.03415401367278701,
    -0.011885257446226939,   0.0012646958937080185,  0.0009443450154466568,
    -0.00038991598938353746, -5.2578707458275e-05,   6.254874547584198e-05,
    2.4693987671217202e-06,  -1.00464916522943e-05,  -3.5062314865817497e-07,
    1.7262598508076522e-06,  1.515370355154669e-07,  -2.9203737759550225e-07,
    -4.212759786999621e-08,  3.5621225152863984e-08, 4.317840707153914e-09};

#include "Exponential.inc"
#include "InverseTrigonometric.inc"
#include "Logarithm.inc"
#include "Remainder.inc"
#include "Trigonometric.inc"

// These build on the exponential and the logarithm.
#include "ErrorFunction.inc"
#include "Hyperbolic.inc"
#include "Power.inc"
