// Converts between DeviceImage and `gpu.binary`. The image's metadata is stored
// in discardable attributes of the op.

#include "Compiler/Binaries.h"
#include "Compiler/Backends.h"
#include "Target/Targets.h"

using namespace mlir;
using namespace gpurunner;

/// From each kernel's name to its symbol.
static constexpr StringLiteral kernelsAttrName = "gpurunner.kernels";
/// For each message, {print = "..."} or {assertion = "..."}.
static constexpr StringLiteral messagesAttrName = "gpurunner.messages";

/// Nothing if the device cannot load such an object.
static std::optional<ImageFormat> getFormat(gpu::ObjectAttr object,
                                            const Target &target) {
  const BackendInfo &backend = getBackend(target.kind);
  switch (object.getFormat()) {
  case gpu::CompilationTarget::Assembly:
    return backend.assembly;
  case gpu::CompilationTarget::Binary:
    return backend.binary;
  case gpu::CompilationTarget::Fatbin:
    return backend.fatbin;
  default:
    return std::nullopt;
  }
}

/// Among the loadable objects, prefers the one that the offloading handler
/// selects, then one for our architecture, then assembly or a fatbin.
static gpu::ObjectAttr chooseObject(gpu::BinaryOp binary, const Target &target,
                                    Attribute objectTarget) {
  auto handler = dyn_cast_or_null<gpu::SelectObjectAttr>(
      binary.getOffloadingHandlerAttr());
  Attribute selected = handler ? handler.getTarget() : Attribute();
  auto position = dyn_cast_or_null<IntegerAttr>(selected);

  gpu::ObjectAttr best;
  int bestScore = 0;
  for (auto [i, object] :
       llvm::enumerate(binary.getObjects().getAsRange<gpu::ObjectAttr>())) {
    Attribute own = object.getTarget();
    if (!objectTarget || own.getTypeID() != objectTarget.getTypeID() ||
        !getFormat(object, target))
      continue;
    std::string spelling;
    llvm::raw_string_ostream(spelling) << own;
    bool isSelected = position ? position.getValue() == i : own == selected;
    int score = isSelected                                             ? 4
                : StringRef(spelling).contains(getBaseArch(target))    ? 3
                : object.getFormat() != gpu::CompilationTarget::Binary ? 2
                                                                       : 1;
    if (score > bestScore)
      std::tie(best, bestScore) = std::pair(object, score);
  }
  return best;
}

Result<DeviceImage> gpurunner::importBinary(gpu::BinaryOp binary,
                                            const Site &site,
                                            const Target &target,
                                            Attribute objectTarget,
                                            ArrayRef<KnownLaunch> launches) {
  gpu::ObjectAttr object = chooseObject(binary, target, objectTarget);
  if (!object)
    return Failure(
        ExitStatus::Unavailable,
        "this gpu.binary holds no code that the device can load; run "
        "the file as it was before it was lowered",
        site);

  DeviceImage image{binary.getName().str()};
  image.format = *getFormat(object, target);
  image.bytes = object.getObject().str();
  image.sites = {{}, site};
  DictionaryAttr properties = object.getProperties();
  auto level = properties ? properties.getAs<IntegerAttr>("O") : IntegerAttr();
  image.optLevel = level ? level.getValue().getLimitedValue(3) : 3;

  std::map<std::string, std::string> symbols;
  for (const KnownLaunch &launch : launches)
    if (launch.module == image.name)
      symbols[launch.kernel] = launch.kernel;
  if (auto kernels = binary->getAttrOfType<DictionaryAttr>(kernelsAttrName))
    for (NamedAttribute kernel : kernels)
      if (auto symbol = dyn_cast<StringAttr>(kernel.getValue()))
        symbols[kernel.getName().str()] = symbol.str();
  for (const auto &[name, symbol] : symbols)
    image.kernels.push_back({name, symbol});

  if (auto messages = binary->getAttrOfType<ArrayAttr>(messagesAttrName)) {
    for (Attribute entry : messages) {
      using enum DeviceMessage::Kind;
      auto message = dyn_cast<DictionaryAttr>(entry);
      bool isPrint = message && message.contains("print");
      auto text =
          message ? message.getAs<StringAttr>(isPrint ? "print" : "assertion")
                  : StringAttr();
      image.messages.push_back(
          {isPrint ? Print : Assertion, text ? text.str() : "", 1});
    }
  }
  return image;
}

void gpurunner::exportBinary(ModuleOp module, const DeviceImage &image,
                             Attribute objectTarget) {
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  gpu::CompilationTarget format =
      image.format == ImageFormat::Ptx      ? gpu::CompilationTarget::Assembly
      : image.format == ImageFormat::Fatbin ? gpu::CompilationTarget::Fatbin
                                            : gpu::CompilationTarget::Binary;
  auto object = gpu::ObjectAttr::get(
      objectTarget, format, builder.getStringAttr(image.bytes),
      builder.getDictionaryAttr(NamedAttribute(
          "O", builder.getI32IntegerAttr(int32_t(image.optLevel)))),
      gpu::KernelTableAttr());
  auto binary =
      gpu::BinaryOp::create(builder, module.getLoc(), image.name, Attribute(),
                            builder.getArrayAttr(object));

  NamedAttrList kernels;
  for (const KernelInfo &kernel : image.kernels)
    if (!kernel.isGuarded)
      kernels.set(kernel.name, builder.getStringAttr(kernel.symbol));
  binary->setAttr(kernelsAttrName, kernels.getDictionary(module.getContext()));

  SmallVector<Attribute> messages;
  for (const DeviceMessage &message : image.messages)
    messages.push_back(builder.getDictionaryAttr(NamedAttribute(
        message.kind == DeviceMessage::Kind::Print ? "print" : "assertion",
        builder.getStringAttr(message.text))));
  if (!messages.empty())
    binary->setAttr(messagesAttrName, builder.getArrayAttr(messages));
}
