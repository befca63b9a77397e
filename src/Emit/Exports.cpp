// Generates the C entry points of a standalone program. Each packs its
// arguments into an array of 64-bit words, and calls through the runtime.

#include "Emit/Exports.h"
#include "IR/LLVMCalls.h"
#include "Support/Signatures.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace gpurunner;

namespace {
/// One parameter of the C function, and its position in the packed words.
struct Parameter {
  /// Null for a memref.
  Type *number;
  uint64_t firstWord, bytes;
  ElementType element;
};

class CallBuilder : public IRBuilder<> {
public:
  CallBuilder(Function &wrapper, GlobalVariable &embedded)
      : IRBuilder(wrapper.getContext()), wrapper(wrapper), embedded(embedded) {}

  /// C has no narrow floats and no odd widths, so those go as their bits.
  Type *getNumberType(ElementType element) {
    if (element.isFloat() && element.bits >= 32)
      return element.bits == 32 ? getFloatTy() : getDoubleTy();
    return getIntNTy(8 * element.partBytes());
  }

  SmallVector<Parameter> layOut(ArrayRef<ValueType> types);
  Function *begin(const std::string &name, Type *result,
                  ArrayRef<Type *> parameters);
  Value *callRuntime(RuntimeCall call) {
    return createRuntimeCall(*this, call, {&embedded, &wrapper, words});
  }
  Value *getWord(uint64_t index) {
    return CreateConstGEP1_64(getInt64Ty(), words, index);
  }

  Function &wrapper;
  GlobalVariable &embedded;
  uint64_t numWords = 1;
  Value *words = nullptr;
};
} // namespace

SmallVector<Parameter> CallBuilder::layOut(ArrayRef<ValueType> types) {
  SmallVector<Parameter> parameters;
  uint64_t next = 0;
  for (const ValueType &type : types) {
    ElementType element = *ElementType::parse(type.element);
    if (type.isMemRef)
      parameters.push_back({nullptr, next, 8 * countWords(type)});
    for (size_t part = 0; !type.isMemRef && part < countWords(type); ++part)
      parameters.push_back({getNumberType(element), next + part,
                            uint64_t(element.partBytes()), element});
    next += countWords(type);
  }
  numWords = std::max(numWords, next);
  return parameters;
}

Function *CallBuilder::begin(const std::string &name, Type *result,
                             ArrayRef<Type *> parameters) {
  llvm::Module &module = *wrapper.getParent();
  if (GlobalValue *hidden = module.getNamedValue(name))
    hidden->setName(name + ".mlir");
  auto *function =
      Function::Create(FunctionType::get(result, parameters, false),
                       GlobalValue::ExternalLinkage, name, module);
  function->setUWTableKind(UWTableKind::Default);
  SetInsertPoint(BasicBlock::Create(Context, "", function));
  words = CreateAlloca(ArrayType::get(getInt64Ty(), numWords));
  return function;
}

void gpurunner::checkDescriptors(const Signature &signature,
                                 Function &wrapper) {
  if (none_of(signature.arguments, std::mem_fn(&ValueType::isMemRef)))
    return;
  llvm::Module &module = *wrapper.getParent();
  BasicBlock *body = &wrapper.getEntryBlock();
  IRBuilder<> builder(
      BasicBlock::Create(module.getContext(), "", &wrapper, body));
  auto list = [&](ArrayRef<int64_t> numbers) -> Value * {
    if (numbers.empty())
      return ConstantPointerNull::get(builder.getPtrTy());
    Constant *array = ConstantDataArray::get(module.getContext(), numbers);
    return new GlobalVariable(module, array->getType(), /*isConstant=*/true,
                              GlobalValue::PrivateLinkage, array);
  };

  createRuntimeCall(builder, RuntimeCall::At, builder.getInt32(signature.site));
  uint64_t word = 0;
  for (auto [number, type] : enumerate(signature.arguments)) {
    if (type.isMemRef)
      createRuntimeCall(builder, RuntimeCall::CheckDescriptor,
                        {builder.CreateConstGEP1_64(builder.getInt64Ty(),
                                                    wrapper.getArg(0), word),
                         builder.getInt64(number),
                         builder.getInt64(type.shape.size()),
                         builder.getInt64(type.offset), list(type.shape),
                         list(type.strides)});
    word += countWords(type);
  }
  BasicBlock *exit = BasicBlock::Create(module.getContext(), "", &wrapper);
  ReturnInst::Create(module.getContext(), exit);
  builder.CreateCondBr(
      builder.CreateIsNotNull(createRuntimeCall(builder, RuntimeCall::Failed)),
      exit, body);
}

void gpurunner::addCFunction(const std::string &name,
                             const Signature &signature, Function &wrapper,
                             GlobalVariable &embedded) {
  CallBuilder builder(wrapper, embedded);
  SmallVector<Parameter> arguments = builder.layOut(signature.arguments);
  SmallVector<Parameter> results = builder.layOut(signature.results);
  SmallVector<Type *> types(arguments.size() + results.size(),
                            builder.getPtrTy());
  for (auto [type, argument] : zip(types, arguments))
    type = argument.number ? argument.number : type;

  Function *function = builder.begin(name, builder.getPtrTy(), types);
  for (auto [value, argument] : zip(function->args(), arguments)) {
    Value *word = builder.getWord(argument.firstWord);
    if (argument.number)
      builder.CreateStore(&value, word);
    else
      builder.CreateMemCpy(word, Align(8), &value, Align(8), argument.bytes);
  }
  Value *error = builder.callRuntime(RuntimeCall::Call);
  Value *hasSucceeded = builder.CreateIsNull(error);
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(
      hasSucceeded, builder.CreateRet(error), /*Unreachable=*/false));
  for (auto [place, result] :
       zip(drop_begin(function->args(), arguments.size()), results)) {
    Value *word = builder.getWord(result.firstWord);
    ElementType element = result.element;
    if (result.number && element.bits < 8 * result.bytes)
      builder.CreateStore(
          builder.CreateIntCast(
              builder.CreateLoad(builder.getIntNTy(element.bits), word),
              result.number, element.minInteger() < 0 && !element.isBool()),
          &place);
    else
      builder.CreateMemCpy(&place, Align(1), word, Align(8), result.bytes);
  }
}

/// Appends code to `wrapper` that prints its scalar result, as `run` would.
static void printResult(Function &wrapper, ElementType element) {
  IRBuilder<> builder(wrapper.back().getTerminator());
  Type *type = element.kind == ElementType::Kind::BFloat ? builder.getBFloatTy()
               : !element.isFloat() || element.small
                   ? builder.getIntNTy(element.bits)
               : element.bits == 16 ? builder.getHalfTy()
               : element.bits == 32 ? builder.getFloatTy()
                                    : builder.getDoubleTy();
  bool isSigned = element.minInteger() < 0 && !element.isBool();
  Value *value = builder.CreateLoad(type, wrapper.getArg(0));
  llvm::Module &module = *wrapper.getParent();
  if (element.small) {
    Constant *values =
        ConstantDataArray::get(module.getContext(), element.small->values);
    auto *table =
        new GlobalVariable(module, values->getType(), /*isConstant=*/true,
                           GlobalValue::PrivateLinkage, values);
    value = builder.CreateLoad(
        builder.getDoubleTy(),
        builder.CreateGEP(builder.getDoubleTy(), table,
                          builder.CreateZExt(value, builder.getInt64Ty())));
  }
  value = element.isFloat()
              ? builder.CreateFPCast(value, builder.getDoubleTy())
              : builder.CreateIntCast(value, builder.getInt64Ty(), isSigned);
  Value *hasFailed =
      builder.CreateIsNotNull(createRuntimeCall(builder, RuntimeCall::Failed));
  Value *format = builder.CreateGlobalString(element.isFloat() ? "%e\n"
                                             : isSigned        ? "%lld\n"
                                                               : "%llu\n");
  builder.CreateCall(
      module.getOrInsertFunction(
          "printf",
          FunctionType::get(builder.getInt32Ty(), builder.getPtrTy(), true)),
      {builder.CreateSelect(hasFailed, builder.CreateGlobalString(""), format),
       value});
}

void gpurunner::addMain(const Signature &signature, Function &wrapper,
                        GlobalVariable &embedded) {
  IRBuilder<> body(wrapper.getContext());
  auto *printing =
      Function::Create(wrapper.getFunctionType(), GlobalValue::InternalLinkage,
                       "__gpurunner_main", wrapper.getParent());
  body.SetInsertPoint(BasicBlock::Create(wrapper.getContext(), "", printing));
  body.CreateCall(&wrapper, printing->getArg(0));
  body.CreateRetVoid();
  if (isOneNumber(signature))
    printResult(*printing,
                *ElementType::parse(signature.results.front().element));

  CallBuilder builder(*printing, embedded);
  builder.layOut(signature.results);
  builder.begin("main", builder.getInt32Ty(), {})
      ->setLinkage(GlobalValue::WeakAnyLinkage);
  builder.CreateRet(builder.callRuntime(RuntimeCall::Main));
}
