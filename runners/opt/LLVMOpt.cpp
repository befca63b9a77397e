// Runs the runner's LLVM passes on textual IR, as `opt` would. Each exported
// function is a kernel, and function attributes supply its launch facts:
// "block"="X,Y,Z", "proved", and "roles", with a letter for each parameter (r
// and w for pointers, e for extents, - for others).

#include "LLVMOpt.h"
#include "Backends/Common/LLVMBackend.h"
#include "Compiler/Backends.h"
#include "Support/Source.h"
#include "Target/Targets.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace gpurunner;

static Dim3 readSizes(const Function &function, StringRef attribute) {
  SmallVector<StringRef> texts(
      split(function.getFnAttribute(attribute).getValueAsString(), ','));
  Dim3 sizes{};
  for (auto [text, size] : zip(texts, sizes))
    to_integer(text, size);
  return sizes;
}

static void addKernel(PassContext &context, const Function &function) {
  std::string name = function.getName().str();
  KernelInfo &kernel =
      context.image.kernels.emplace_back(KernelInfo{name, name});
  LaunchFacts &facts = context.facts[name];
  kernel.requiredBlock = readSizes(function, "block");
  facts.grid = readSizes(function, "grid");
  facts.isProved = function.hasFnAttribute("proved");
  if (function.hasFnAttribute("only-fast"))
    facts.versions = LaunchFacts::Versions::Fast;
  else if (function.hasFnAttribute("only-general"))
    facts.versions = LaunchFacts::Versions::General;
  for (char letter : function.getFnAttribute("roles").getValueAsString())
    facts.roles.push_back(LaunchFacts::Role(StringRef("rwe").find(letter) + 1));
}

static Status run(const std::string &file, const std::string &pipeline,
                  const std::string &targetName, const KernelOptions &options) {
  GPURUNNER_LET(target, loadTarget(targetName));
  std::unique_ptr<Backend> owner =
      createBackend({target.kind, target}, options);
  auto &backend = static_cast<LLVMBackend &>(*owner);
  if (pipeline == "help") {
    for (ArrayRef<LLVMPass> table :
         {getSharedLLVMPasses(), backend.getPasses()})
      for (const LLVMPass &pass : table)
        outs() << formatv("{0,-34}{1}\n", pass.name, pass.description);
    return {};
  }

  GPURUNNER_LET(machine, backend.createMachine());
  LLVMContext types;
  SMDiagnostic error;
  std::unique_ptr<llvm::Module> module = parseIRFile(file, error, types);
  if (!module)
    return Failure(ExitStatus::Rejected,
                   gpurunner::concat(file, ":", error.getLineNo(), ": ",
                                     error.getMessage().str()));
  module->setTargetTriple(machine->getTargetTriple());
  module->setDataLayout(machine->createDataLayout());

  DeviceImage image;
  PassContext context{*machine, options, target, image, backend.getPasses()};
  for (const Function &function : *module)
    if (!function.isDeclaration() && !function.hasLocalLinkage())
      addKernel(context, function);
  GPURUNNER_TRY(context.run(*module, pipeline));
  outs() << *module;
  return {};
}

int gpurunner::runLLVMOpt(int argc, char **argv) {
  cl::opt<std::string> file(cl::Positional, cl::desc("<LLVM IR>"),
                            cl::init("-"));
  cl::opt<std::string> pipeline(
      "passes", cl::desc("Ours and LLVM's, or 'help' to list ours"));
  cl::opt<std::string> target(
      "target", cl::init("cpu"),
      cl::desc("It chooses the backend whose passes there are"));
  cl::opt<bool> sanitize("sanitize", cl::desc("As the runner's option"));
  cl::ParseCommandLineOptions(argc, argv);
  Status status = run(file, pipeline, target, {.sanitize = sanitize});
  if (status.failed())
    print(errs(), status.failure(), nullptr);
  return status.failed();
}
