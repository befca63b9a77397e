// Works around miscompilations in NVPTX and ptxas. The patterns that ptxas gets
// wrong arise in instruction selection, so they are rewritten in the PTX text.

#include "Transforms/Workarounds/LLVMPasses.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

/// LLVM converts a true i1 to the bf16 1, even as a signed number.
/// Test: upstream/nvptx-true-to-bf16-is-one.ll
void gpurunner::widenBoolCasts(Function &function) {
  for (Instruction &cast : make_early_inc_range(instructions(function))) {
    if (!isa<SIToFPInst>(cast) ||
        !cast.getOperand(0)->getType()->isIntOrIntVectorTy(1))
      continue;
    cast.replaceAllUsesWith(IRBuilder<>(&cast).CreateSelect(
        cast.getOperand(0), ConstantFP::get(cast.getType(), -1.0),
        ConstantFP::getZero(cast.getType())));
    cast.eraseFromParent();
  }
}

/// LLVM deletes the stores before its `exit` intrinsic, as if no other thread
/// could read them.
/// Test: upstream/nvptx-exit-drops-stores.ll
void gpurunner::keepStoresBeforeExits(Function &function) {
  for (Instruction &instruction :
       make_early_inc_range(instructions(function))) {
    auto *exit = dyn_cast<IntrinsicInst>(&instruction);
    if (!exit || exit->getIntrinsicID() != Intrinsic::nvvm_exit)
      continue;
    IRBuilder<>(exit)
        .CreateCall(InlineAsm::get(exit->getFunctionType(), "exit;",
                                   "~{memory}",
                                   /*hasSideEffects=*/true))
        ->setConvergent();
    exit->eraseFromParent();
  }
}

/// LLVM turns the store of a large loaded value into a loop that copies bytes,
/// and so reads them only then, whatever has been written since the load.
/// Test: upstream/nvptx-large-load-moves-to-its-store.ll
void gpurunner::keepLargeLoadsInPlace(Function &function) {
  constexpr uint64_t minBytes = 128;
  for (Instruction &instruction : instructions(function)) {
    auto *store = dyn_cast<StoreInst>(&instruction);
    Value *value = store ? store->getValueOperand() : nullptr;
    if (isa_and_present<LoadInst>(value) &&
        function.getDataLayout().getTypeStoreSize(value->getType()) >= minBytes)
      store->setOperand(0, IRBuilder<>(store).CreateFreeze(value));
  }
}

/// Instruction selection loads a vector of sub-byte elements in pieces of one
/// or two bytes, however aligned it is. So load words, and take those apart.
/// Test: upstream/nvptx-sub-byte-load-is-split.ll
void gpurunner::loadSubBytesAsWords(Function &function) {
  constexpr unsigned wordBits = 32;
  for (Instruction &instruction :
       make_early_inc_range(instructions(function))) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    auto *type = dyn_cast<FixedVectorType>(instruction.getType());
    if (!load || !type || !is_contained({1, 2, 4}, type->getScalarSizeInBits()))
      continue;
    unsigned bits = type->getScalarSizeInBits(), perWord = wordBits / bits;
    // Instruction selection folds a bitcast into the load.
    if (type->getNumElements() % perWord ||
        (load->hasOneUse() && isa<BitCastInst>(load->user_back())))
      continue;
    IRBuilder<> builder(load);
    LoadInst *words = builder.CreateAlignedLoad(
        FixedVectorType::get(builder.getIntNTy(wordBits),
                             type->getNumElements() / perWord),
        load->getPointerOperand(), load->getAlign(), load->isVolatile());
    copyMetadataForLoad(*words, *load);
    Value *result = PoisonValue::get(type);
    for (uint64_t i : seq(type->getNumElements())) {
      Value *word = builder.CreateExtractElement(words, i / perWord);
      result = builder.CreateInsertElement(
          result,
          builder.CreateTrunc(builder.CreateLShr(word, i % perWord * bits),
                              type->getElementType()),
          i);
    }
    load->replaceAllUsesWith(result);
    load->eraseFromParent();
  }
}

namespace {
/// A line of PTX as LLVM prints it: `opcode first, rest;`. Inline PTX may go on
/// after that.
struct Line {
  explicit Line(StringRef text);

  StringRef text, opcode;
  /// The destination or the address, which may be a list in braces.
  StringRef first;
  SmallVector<StringRef, 4> rest;
};
} // namespace

static SmallVector<StringRef, 4> splitOperands(StringRef text) {
  SmallVector<StringRef, 4> operands;
  SplitString(text, operands, " \t,{}");
  return operands;
}

Line::Line(StringRef text) : text(text) {
  auto [word, operands] = getToken(text.split(';').first);
  opcode = word;
  operands = operands.ltrim();
  first =
      operands.take_front(operands.find(operands.starts_with('{') ? '}' : ','));
  rest = splitOperands(operands.drop_front(first.size()));
}

/// The registers that a line which `isSource` defines, and their copies.
static StringSet<> trace(ArrayRef<Line> lines,
                         function_ref<bool(const Line &)> isSource) {
  StringSet<> found;
  auto isCopy = [&](const Line &line) {
    return (line.opcode.starts_with("mov.") ||
            line.opcode.starts_with("selp.")) &&
           !line.text.contains('{') && any_of(line.rest, [&](StringRef name) {
             return found.contains(name);
           });
  };
  for (size_t known = -1; std::exchange(known, found.size()) != found.size();)
    for (const Line &line : lines)
      if (isSource(line) || isCopy(line))
        found.insert_range(splitOperands(line.first));
  return found;
}

static unsigned getWidth(StringRef name) {
  return name.starts_with("%rs") ? 16 : name.starts_with("%rd") ? 64 : 32;
}

static bool isFloatOp(const Line &line) {
  return any_of(std::array{"f16", ".f32", ".f64"},
                [&](StringRef type) { return line.opcode.contains(type); });
}

/// A store of fewer bits than its register has should truncate. If a float op
/// gave the value, ptxas 13.0 converts that to an integer instead.
/// Test: upstream/ptxas-converts-float-in-truncating-store.ll
static bool truncateFirst(const Line &line, const StringSet<> &floats,
                          raw_ostream &out) {
  unsigned stored = 0;
  // Some stores have an operand after their values.
  bool hasMore =
      line.text.contains('{') ? line.text.contains("},") : line.rest.size() > 1;
  if (!line.opcode.starts_with("st.") || hasMore ||
      line.opcode.rsplit(".b").second.getAsInteger(10, stored))
    return false;
  auto misleads = [&](StringRef name) {
    return floats.contains(name) && getWidth(name) > stored;
  };
  if (none_of(line.rest, misleads))
    return false;
  auto values = to_vector_of<std::string>(
      map_range(line.rest, std::mem_fn(&StringRef::str)));
  out << "\t{ ";
  for (auto [i, value] : enumerate(values)) {
    if (!misleads(value))
      continue;
    out << formatv(".reg .b{0} low{1}; and.b{0} low{1}, {2}, {3}; ",
                   getWidth(value), i, value, maxUIntN(stored));
    value = "low" + utostr(i);
  }
  out << line.opcode << ' ' << line.first << ", "
      << (values.size() > 1 ? "{" + join(values, ", ") + "}" : values.front())
      << "; }";
  return true;
}

static bool splitsWideRegister(const Line &line) {
  return line.opcode == "cvt.u32.u64" ||
         (line.opcode == "mov.b64" && line.first.starts_with('{'));
}

/// Unpacking a half of a 64-bit register again, ptxas 13.0 may read the next
/// register for its upper 16 bits.
/// Test: upstream/ptxas-misreads-half-of-wide-register.ll
static bool unpackByShift(const Line &line, const StringSet<> &halves,
                          raw_ostream &out) {
  if (line.opcode != "mov.b32" || !line.first.starts_with('{') ||
      line.rest.size() != 1 || !halves.contains(line.rest.front()))
    return false;
  SmallVector<StringRef, 4> parts = splitOperands(line.first);
  if (parts.size() != 2)
    return false;
  out << "\t{ ";
  if (parts[0] != "_")
    out << formatv("cvt.u16.u32 {0}, {1}; ", parts[0], line.rest.front());
  if (parts[1] != "_")
    out << formatv(
        ".reg .b32 high; shr.u32 high, {1}, 16; cvt.u16.u32 {0}, high; ",
        parts[1], line.rest.front());
  out << '}';
  return true;
}

/// ptxas 13.0 may invert a comparison of a 16-bit min or max with its operand.
/// Test: upstream/ptxas-inverts-comparison-with-minimum.ll
static bool widenMinOrMax(const Line &line, raw_ostream &out) {
  if (!is_contained({"min.u16", "min.s16", "max.u16", "max.s16"},
                    line.opcode) ||
      line.rest.size() != 2)
    return false;
  char sign = line.opcode[4];
  out << "\t{ .reg .b32 wide<2>; ";
  for (auto [i, operand] : enumerate(line.rest))
    out << formatv("cvt.{0}32.{0}16 wide{1}, {2}; ", sign, i, operand);
  out << formatv("{0}32 wide0, wide0, wide1; cvt.u16.u32 {1}, wide0; ",
                 line.opcode.drop_back(2), line.first)
      << '}';
  return true;
}

/// MLIR's inline PTX for a wgmma on single bits lacks the only operation.
/// Test: upstream/hopper-ops-lowered-wrongly.mlir
static bool completeWgmma(const Line &line, raw_ostream &out) {
  auto [opcode, operands] = line.text.split(".s32.b1.b1 ");
  if (!opcode.contains("wgmma.mma_async") || operands.empty())
    return false;
  out << opcode << ".s32.b1.b1.and.popc " << operands.split(';').first << ';';
  return true;
}

static void rewriteFunction(StringRef text, raw_ostream &out) {
  SmallVector<Line, 0> lines;
  for (StringRef line : split(text, '\n'))
    lines.emplace_back(line);
  StringSet<> floats = trace(lines, isFloatOp);
  StringSet<> halves = trace(lines, splitsWideRegister);
  auto rewrite = [&](const Line &line) {
    if (truncateFirst(line, floats, out) || unpackByShift(line, halves, out) ||
        widenMinOrMax(line, out) || completeWgmma(line, out))
      out << line.text.split(';').second;
    else
      out << line.text;
  };
  interleave(lines, out, rewrite, "\n");
}

std::string gpurunner::prepareForAssembler(StringRef ptx) {
  constexpr StringLiteral functionEnd = "\n}\n";
  std::string result;
  raw_string_ostream out(result);
  interleave(
      split(ptx, functionEnd), out,
      [&](StringRef function) { rewriteFunction(function, out); }, functionEnd);
  return result;
}
