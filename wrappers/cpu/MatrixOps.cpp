// Moves matrices between the lanes' registers and memory. Lanes that have
// exited supply zeros.

#include "cpu/MatrixOps.h"
#include "cpu/Caller.h"
#include "cpu/PackedElements.h"
#include "tensorcore/Multiply.h"

#include <utility>

using namespace gpurunner;
using namespace gpurunner::cpu;
using matrix::Instruction;

/// A matrix op orders its lanes' accesses, as a barrier for them does.
static void syncLanes(BlockRun &block, uint32_t first,
                      std::span<const Request> lanes) {
  if (!block.tracker)
    return;
  uint64_t mask = 0;
  for (size_t lane = 0; lane < lanes.size(); ++lane)
    mask |= uint64_t(bool(lanes[lane])) << lane;
  block.tracker->syncLanes(first, mask);
}

static const Request &getLeader(std::span<const Request> lanes) {
  return *std::ranges::find_if(lanes, &Request::execute);
}

/// Calls `visit(packed, registers, i, index)` for element `i` of each lane's
/// part of `operand`, which is element `index` of the matrices.
template <typename Visit>
static void forEachElement(const Instruction &instruction,
                           std::span<const Request> lanes, unsigned operand,
                           unsigned width, const Visit &visit) {
  const auto *layout = reinterpret_cast<const uint16_t *>(&instruction + 1);
  for (unsigned earlier = 0; earlier < operand; ++earlier)
    layout += size_t(instruction.numLanes) * instruction.counts[earlier];
  size_t count = instruction.counts[operand];
  withPacked(width, [&](auto packed) {
    for (const Request &lane : lanes) {
      for (size_t i = 0; lane && i < count; ++i)
        if (layout[i] != Instruction::unused)
          visit(packed, lane.registers + instruction.offsets[operand], i,
                layout[i]);
      layout += count;
    }
  });
}

/// Each row of a sparse A meets only the rows of B that its metadata picks, so
/// an infinity in another makes no NaN.
template <typename Word>
static void multiplySparse(matrix::Product product, const Word *a,
                           const Word *metadata, const Word *b, Word *c) {
  size_t m = std::exchange(product.m, 1), n = product.n, k = product.k /= 2;
  size_t width = getWidth(product.a),
         slotWidth = Instruction::getSlotWidth(product.a);
  static thread_local std::vector<Word> picked;
  picked.resize(k * n);
  for (size_t row = 0; row < m; ++row) {
    for (size_t i = 0; i < k; ++i) {
      size_t bit = (row * k + i) * width, slot = bit / slotWidth;
      size_t dense =
          ((slot / 2 * 4 + metadata[slot]) * slotWidth + bit % slotWidth) /
          width;
      std::copy_n(&b[dense % (2 * k) * n], n, &picked[i * n]);
    }
    matrix::multiply(product, &a[row * k], picked.data(), &c[row * n]);
  }
}

template <typename Word>
static void multiply(const Instruction &instruction,
                     std::span<const Request> lanes) {
  using enum Instruction::Operand;
  const matrix::Product &product = instruction.product;
  size_t m = product.m, n = product.n, k = product.k;
  bool isSparse = instruction.counts[Metadata];
  const std::array sizes = {m * k, k * n, m * n, isSparse ? m * k : 0};
  const std::array widths = {getWidth(product.a), getWidth(product.b),
                             getWidth(product.c), 2U};
  static thread_local std::array<std::vector<Word>, NumOperands> matrices;
  for (unsigned operand : {A, B, C, Metadata}) {
    matrices[operand].assign(sizes[operand] * instruction.numBatches, 0);
    Word *words = matrices[operand].data();
    forEachElement(instruction, lanes, operand, widths[operand],
                   [&](auto packed, char *registers, size_t i, size_t index) {
                     words[index] = packed.read(registers, i);
                   });
  }
  if (isSparse)
    multiplySparse(product, matrices[A].data(), matrices[Metadata].data(),
                   matrices[B].data(), matrices[C].data());
  else
    for (size_t batch = 0; batch < instruction.numBatches; ++batch)
      matrix::multiply(product, &matrices[A][batch * sizes[A]],
                       &matrices[B][batch * sizes[B]],
                       &matrices[C][batch * sizes[C]]);
  const Word *result = matrices[C].data();
  forEachElement(instruction, lanes, C, getWidth(product.d),
                 [&](auto packed, char *registers, size_t i, size_t index) {
                   packed.write(registers, i, result[index]);
                 });
}

Status cpu::multiplyMatrices(BlockRun &block, uint32_t first,
                             std::span<const Request> lanes) {
  const auto &instruction =
      *static_cast<const Instruction *>(getLeader(lanes).instruction);
  if (instruction.product.d == matrix::Element::F64)
    multiply<uint64_t>(instruction, lanes);
  else
    multiply<uint32_t>(instruction, lanes);
  syncLanes(block, first, lanes);
  return {};
}

/// Lanes 8i to 8i + 7 have the addresses of the rows of matrix i. Register i of
/// a lane has two neighbours in row lane / 4, or in that column if transposed.
static Status moveMatrices(BlockRun &block, uint32_t first,
                           std::span<const Request> lanes, bool isStore) {
  using Row = std::array<uint16_t, 8>;
  auto [address, count, isTransposed] = getLeader(lanes).operands;
  std::array<Row, warpSize> rows{};
  auto moveRegisters = [&] {
    for (size_t lane = 0; lane < lanes.size(); ++lane) {
      auto *halves = reinterpret_cast<uint16_t *>(lanes[lane].registers);
      for (size_t i = 0; halves && i < 2 * count; ++i) {
        size_t across = lane / 4, along = lane % 4 * 2 + i % 2;
        uint16_t &element = isTransposed ? rows[i / 2 * 8 + along][across]
                                         : rows[i / 2 * 8 + across][along];
        isStore ? element = halves[i] : halves[i] = element;
      }
    }
  };

  if (isStore)
    moveRegisters();
  for (uint32_t lane = 0; lane < std::min(8 * count, lanes.size()); ++lane) {
    if (!lanes[lane])
      continue;
    Caller caller{&block, first + lane, lanes[lane].site};
    auto *row = std::bit_cast<char *>(lanes[lane].operands[0]);
    auto *buffer = reinterpret_cast<char *>(&rows[lane]);
    Range range{row, row + sizeof(Row)};
    GPURUNNER_TRY(caller.checkAlignment(row, sizeof(Row), "a matrix's row"));
    GPURUNNER_TRY(caller.checkInWorkgroup(block, range, "a matrix's row"));
    if (sanitizer::ClusterTracker *tracker = caller.getTracker())
      GPURUNNER_TRY(tracker->access(caller.getClock(), range,
                                    isStore ? sanitizer::AccessKind::Write
                                            : sanitizer::AccessKind::Read,
                                    caller.site, isStore ? buffer : nullptr));
    std::memcpy(isStore ? row : buffer, isStore ? buffer : row, sizeof(Row));
  }
  if (!isStore)
    moveRegisters();
  syncLanes(block, first, lanes);
  return {};
}

Status cpu::loadMatrices(BlockRun &block, uint32_t first,
                         std::span<const Request> lanes) {
  return moveMatrices(block, first, lanes, /*isStore=*/false);
}

Status cpu::storeMatrices(BlockRun &block, uint32_t first,
                          std::span<const Request> lanes) {
  return moveMatrices(block, first, lanes, /*isStore=*/true);
}
