// Tabulates the fragments' layouts, so that the runtime knows no instruction.

#include "Backends/CPU/MatrixCall.h"

using namespace mlir;
using namespace gpurunner;
using namespace gpurunner::cpu;

Fragment cpu::inRowOrder(ValueRange registers, int64_t rows, int64_t columns,
                         int64_t numLanes) {
  int64_t count = llvm::divideCeilSigned(rows * columns, numLanes);
  return {registers, [=](int64_t lane, int64_t i) {
            int64_t position = (lane * count + i % count) % (rows * columns);
            return Coordinate{position / columns, position % columns};
          }};
}

SmallVector<Value> cpu::emitProduct(EmulatorEmitter &emit,
                                    const matrix::Product &product,
                                    int64_t numBatches, const Fragment &a,
                                    const Fragment &b, const Fragment &c,
                                    TypeRange resultTypes,
                                    const Fragment &metadata) {
  struct Operand {
    const Fragment &fragment;
    int64_t width, rows, columns;
  };
  int64_t columnsOfA = metadata.registers.empty() ? product.k : product.k / 2;
  int64_t numSlots = columnsOfA * getWidth(product.a) /
                     matrix::Instruction::getSlotWidth(product.a);
  const Operand operands[] = {{a, getWidth(product.a), product.m, columnsOfA},
                              {b, getWidth(product.b), product.k, product.n},
                              {c, getWidth(product.c), product.m, product.n},
                              {metadata, 2, product.m, numSlots}};
  matrix::Instruction instruction{product, uint16_t(numBatches),
                                  uint16_t(emit.subgroupSize)};
  std::string layouts;
  int64_t offset = 0;
  for (auto [number, operand] : llvm::enumerate(operands)) {
    int64_t bytes = emit.countBytes(ValueRange(operand.fragment.registers));
    int64_t count = bytes * 8 / operand.width;
    instruction.counts[number] = count;
    instruction.offsets[number] = offset;
    offset += bytes;
    for (int64_t lane = 0; lane < emit.subgroupSize; ++lane) {
      for (int64_t i = 0; i < count; ++i) {
        std::optional<Coordinate> at = operand.fragment.locate(lane, i);
        if (at && (at->batch >= numBatches || at->row >= operand.rows ||
                   at->column >= operand.columns))
          llvm::reportFatalInternalError("a fragment lies outside its matrix");
        layouts += getBytes<uint16_t>(
            at ? (at->batch * operand.rows + at->row) * operand.columns +
                     at->column
               : matrix::Instruction::unused);
      }
    }
  }

  if (resultTypes.empty())
    resultTypes = ValueRange(c.registers);
  int64_t result = instruction.offsets[matrix::Instruction::C];
  Value file = emit.getRegisterFile(
      std::max(offset, result + emit.countBytes(resultTypes)));
  for (auto [operand, start] : llvm::zip_equal(operands, instruction.offsets))
    emit.storeRegisters(file, start, operand.fragment.registers);
  emit.emulate(
      EmulatorCall::Multiply,
      {emit.constantData(getBytes(instruction).str() + layouts), file});
  return emit.loadRegisters(file, result, resultTypes);
}
