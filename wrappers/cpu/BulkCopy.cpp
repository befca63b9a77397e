// Moves a bulk copy's bytes, or reduces them into memory.

#include "cpu/BulkCopy.h"
#include "core/Float16.h"

#include <atomic>
#include <cmath>
#include <cstring>
#include <limits>

using namespace gpurunner;
using namespace gpurunner::cpu;

size_t cpu::getSize(DataType type) {
  constexpr uint8_t sizes[] = {1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
  return sizes[size_t(type)];
}

Result<BulkCopy> BulkCopy::describe(const Caller &caller, char *to, char *from,
                                    uint32_t bytes, uint16_t byteMask) {
  constexpr uint32_t granule = 16;
  GPURUNNER_TRY(caller.checkAlignment(to, granule, "a destination"));
  GPURUNNER_TRY(caller.checkAlignment(from, granule, "a source"));
  if (bytes % granule)
    return caller.blame("misaligned access",
                        concat("copies ", bytes,
                               " bytes, which is not a multiple of ", granule));
  if (caller.getTracker() &&
      Range{to, to + bytes}.overlaps({from, from + bytes}))
    return caller.blame("overlapping copy",
                        "issues a bulk copy whose source and "
                        "destination share bytes");
  if (byteMask == UINT16_MAX)
    return BulkCopy{{{to, from, bytes}}, bytes};
  BulkCopy copy{.bytes = bytes};
  for (uint32_t i = 0; i < bytes; ++i)
    if (byteMask >> i % granule & 1)
      copy.pieces.push_back({to + i, from + i, 1});
  return copy;
}

Status BulkCopy::checkReduction(const Caller &caller) const {
  using enum DataType;
  bool isInteger = type >= U32 && type <= S64,
       isHalf = type == F16 || type == BF16;
  bool exists = reduction == Reduction::None  ? true
                : reduction == Reduction::Add ? type >= U32 && type != S64
                : reduction <= Reduction::Max ? isInteger || isHalf
                : reduction <= Reduction::Dec ? type == U32
                                              : isInteger;
  if (exists)
    return {};
  return caller.blame("invalid tensor map",
                      "asks for a reduction that the hardware lacks for the "
                      "tensor's element type");
}

/// Tells the sanitizer of one side of the pieces, joining those that adjoin.
static Status track(const Caller &caller, sanitizer::Epoch epoch,
                    std::span<const BulkCopy::Piece> pieces,
                    char *BulkCopy::Piece::*side, sanitizer::AccessKind kind) {
  sanitizer::ClusterTracker &tracker = *caller.getTracker();
  sanitizer::Thread view = tracker.viewAsync({&caller.getClock(), 1}, epoch);
  Range run;
  for (const BulkCopy::Piece &piece : pieces) {
    char *start = piece.*side;
    if (!start)
      continue;
    if (start != run.end) {
      GPURUNNER_TRY(tracker.copy(view, run, kind, caller.site));
      run.begin = start;
    }
    run.end = start + piece.bytes;
  }
  return tracker.copy(view, run, kind, caller.site);
}

Status BulkCopy::trackReads(const Caller &caller,
                            sanitizer::Epoch epoch) const {
  return track(caller, epoch, pieces, &Piece::from,
               sanitizer::AccessKind::Read);
}

Status BulkCopy::trackWrites(const Caller &caller,
                             sanitizer::Epoch epoch) const {
  return track(caller, epoch, pieces, &Piece::to,
               reduction == Reduction::None
                   ? sanitizer::AccessKind::Write
                   : sanitizer::AccessKind::AtomicUpdate);
}

template <std::integral T>
static T combine(Reduction reduction, T old, T value) {
  using Bits = std::make_unsigned_t<T>;
  // clang-format off
  switch (reduction) {
  case Reduction::None: return value;
  case Reduction::Add: return T(Bits(old) + Bits(value));
  case Reduction::Min: return std::min(old, value);
  case Reduction::Max: return std::max(old, value);
  case Reduction::Inc: return old >= value ? 0 : old + 1;
  case Reduction::Dec: return old == 0 || old > value ? value : old - 1;
  case Reduction::And: return old & value;
  case Reduction::Or: return old | value;
  case Reduction::Xor: return old ^ value;
  }
  // clang-format on
  return value;
}

/// A NaN operand is ignored by Min and Max, which order -0 before +0.
template <std::floating_point T>
static T combine(Reduction reduction, T old, T value) {
  if (reduction == Reduction::Add)
    return old + value;
  bool isMin = reduction == Reduction::Min;
  if (old == value)
    return std::signbit(old) == isMin ? old : value;
  return isMin ? std::fmin(old, value) : std::fmax(old, value);
}

/// NVIDIA's canonical NaN has all bits set but the sign.
template <typename T>
static T canonicalize(bool isNaN, T value) {
  using Bits = std::conditional_t<sizeof(T) == 2, int16_t, int32_t>;
  return isNaN ? std::bit_cast<T>(std::numeric_limits<Bits>::max()) : value;
}

static Half combine(Reduction reduction, Half old, Half value) {
  float result = combine(reduction, old.widen(), value.widen());
  return canonicalize(std::isnan(result), Half::from(result));
}

static BFloat combine(Reduction reduction, BFloat old, BFloat value) {
  float result = combine(reduction, old.widen(), value.widen());
  return canonicalize(std::isnan(result), BFloat::from(result));
}

namespace {
template <bool flushesToZero>
struct Single {
  float value;
};
} // namespace

template <bool flushesToZero>
static Single<flushesToZero> combine(Reduction, Single<flushesToZero> old,
                                     Single<flushesToZero> added) {
  auto flush = [](float value) {
    return flushesToZero && std::fpclassify(value) == FP_SUBNORMAL
               ? std::copysign(0.F, value)
               : value;
  };
  float sum = flush(flush(old.value) + flush(added.value));
  return {canonicalize(std::isnan(sum), sum)};
}

/// To the nearest, and ties to even.
static void roundToTF32(const BulkCopy::Piece &piece) {
  constexpr uint32_t ulp = 1 << 13;
  for (uint32_t &bits : std::span(reinterpret_cast<uint32_t *>(piece.to),
                                  piece.bytes / sizeof(float)))
    bits = std::isnan(std::bit_cast<float>(bits))
               ? INT32_MAX & -ulp
               : (bits + ulp / 2 - 1 + bits / ulp % 2) & -ulp;
}

/// Each element is updated atomically, since other clusters run meanwhile.
template <typename T>
static void reduce(Reduction reduction, const BulkCopy::Piece &piece) {
  for (size_t at = 0; at < piece.bytes; at += sizeof(T)) {
    std::atomic_ref element(*reinterpret_cast<T *>(piece.to + at));
    T old = element.load(), value = *reinterpret_cast<T *>(piece.from + at);
    while (!element.compare_exchange_weak(old, combine(reduction, old, value)))
      continue;
  }
}

void BulkCopy::perform() const {
  // By DataType.
  constexpr std::array reducers = {
      reduce<uint8_t>,     reduce<uint16_t>,      reduce<uint32_t>,
      reduce<int32_t>,     reduce<uint64_t>,      reduce<int64_t>,
      reduce<Half>,        reduce<Single<false>>, reduce<double>,
      reduce<BFloat>,      reduce<Single<true>>,  reduce<Single<false>>,
      reduce<Single<true>>};
  for (const Piece &piece : pieces) {
    if (reduction != Reduction::None)
      reducers[size_t(type)](reduction, piece);
    else if (piece.from)
      std::memmove(piece.to, piece.from, piece.bytes);
    else
      for (size_t i = 0; i < piece.bytes; ++i)
        piece.to[i] = char(fill >> i % 2 * 8);
    if (roundsToTF32 && piece.from)
      roundToTF32(piece);
  }
}
