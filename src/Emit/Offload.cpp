// Embeds device bitcode in the format of Clang's new offload driver. Its linker
// wrapper links the .llvm.offloading section with that of CUDA or HIP sources,
// and registers the symbols in the offloading entries.

#include "Compiler/Backends.h"
#include "Emit/Packager.h"
#include "core/MessageRing.h"

#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/Frontend/Offloading/Utility.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace gpurunner;

/// Two GPU modules may define the same helper. Internalize it and export a weak
/// thunk, so that each module calls its own and other code gets either.
static void exportWeakly(Function &function) {
  auto *outer =
      Function::Create(function.getFunctionType(), GlobalValue::WeakAnyLinkage,
                       "", function.getParent());
  outer->setAttributes(function.getAttributes());
  outer->takeName(&function);
  function.setName(outer->getName() + "_own");
  function.setLinkage(GlobalValue::InternalLinkage);
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", outer));
  Value *result = builder.CreateCall(
      &function, SmallVector<Value *>(make_pointer_range(outer->args())));
  result->getType()->isVoidTy() ? builder.CreateRetVoid()
                                : builder.CreateRet(result);
}

static void addEntry(PackageModule &host, object::OffloadKind kind,
                     const std::string &name, uint64_t bytes) {
  // The variants for several GPUs share their entries.
  if (is_contained(host.package.symbols, name))
    return;
  auto *type = ArrayType::get(Type::getInt8Ty(host.module.getContext()),
                              std::max<uint64_t>(bytes, 1));
  auto *handle = new GlobalVariable(host.module, type, /*isConstant=*/false,
                                    GlobalValue::InternalLinkage,
                                    Constant::getNullValue(type), name);
  offloading::emitOffloadingEntry(host.module, kind, handle, name, bytes,
                                  offloading::OffloadGlobalEntry, /*Data=*/0);
  host.addSymbol(name, handle);
}

static Function *declareFinder(llvm::Module &module, const std::string &name) {
  IRBuilder<> types(module.getContext());
  return cast<Function>(module
                            .getOrInsertFunction(name, types.getInt32Ty(),
                                                 types.getPtrTy(),
                                                 types.getPtrTy())
                            .getCallee());
}

void gpurunner::embedForOffload(PackageModule &host, const Variant &variant,
                                DeviceImage &image, const std::string &suffix) {
  const OffloadInfo &offload = *getBackend(variant.kind).offload;
  object::OffloadKind kind = offload.kind;
  LLVMContext context;
  std::unique_ptr<llvm::Module> device = readBitcode(image.bytes, context);

  SmallVector<Function *> helpers;
  for (Function &function : *device)
    if (!function.isDeclaration() && !function.hasLocalLinkage() &&
        function.getCallingConv() == CallingConv::C)
      helpers.push_back(&function);
  for (KernelInfo &kernel : image.kernels) {
    Function *function = device->getFunction(kernel.symbol);
    function->setName(kernel.symbol += suffix);
    addEntry(host, kind, kernel.symbol, 0);
  }
  for_each(make_pointee_range(helpers), exportWeakly);
  std::string channel = MessageRing::channelSymbol + suffix;
  if (GlobalVariable *global =
          device->getNamedGlobal(MessageRing::channelSymbol)) {
    global->setName(channel);
    addEntry(host, kind, channel, sizeof(MessageRing::Channel));
  }

  std::string bitcode;
  raw_string_ostream stream(bitcode);
  WriteBitcodeToFile(*device, stream);
  object::OffloadBinary::OffloadingImage binary{object::IMG_Bitcode, kind};
  binary.StringData["triple"] = device->getTargetTriple().str();
  binary.StringData["arch"] = variant.arch;
  binary.Image =
      MemoryBuffer::getMemBuffer(bitcode, "", /*RequiresNullTerminator=*/false);
  embedBufferInModule(
      host.module, MemoryBufferRef(object::OffloadBinary::write(binary), ""),
      ".llvm.offloading", Align(object::OffloadBinary::getAlignment()));

  image.format = ImageFormat::Linked;
  image.bytes = channel;
  Function *findKernel = declareFinder(host.module, offload.findKernel);
  if (offload.mayLackFindKernel)
    findKernel->setLinkage(GlobalValue::ExternalWeakLinkage);
  host.findKernel = findKernel;
  host.findVariable = declareFinder(host.module, offload.findVariable);
}
