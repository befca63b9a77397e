// Implements `compile --emit`: chooses a platform for each target, compiles,
// and writes the output. No kind of output needs a GPU.

#include "Emit/Emit.h"
#include "Backends/Common/Listing.h"
#include "Cache/Cache.h"
#include "Compiler/Backends.h"
#include "Compiler/Build.h"
#include "Emit/Program.h"
#include "Support/Files.h"
#include "Support/Redirection.h"
#include "Support/Reject.h"
#include "Target/Targets.h"

using namespace gpurunner;
using Form = EmitKind::Form;

std::span<const EmitKind> gpurunner::getEmitKinds() {
  static constexpr EmitKind kinds[] = {
      {"ptx", Form::Stage, Stage::KernelCode, ImageFormat::Ptx},
      {"cubin", Form::Stage, Stage::KernelBinary, ImageFormat::Cubin},
      {"fatbin", Form::Stage, Stage::KernelBinary, ImageFormat::Fatbin},
      {"hsaco", Form::Stage, Stage::KernelBinary, ImageFormat::Hsaco},
      {"spirv", Form::Stage, Stage::KernelBinary, ImageFormat::Spirv},
      {"bitcode", Form::Bitcode, Stage::KernelBinary},
      {"sass", Form::Listing, Stage::KernelBinary, ImageFormat::Cubin},
      {"asm", Form::Listing, Stage::KernelBinary},
      {"mlir", Form::Stage, Stage::Lowered},
      {"llvm", Form::Stage, Stage::HostLLVM},
      {"obj", Form::Object},
      {"shared", Form::Shared},
      {"exe", Form::Executable},
      {"header", Form::Header},
      {"offload", Form::Offload},
  };
  return kinds;
}

/// The kind of device that has this output, if only one has.
static std::optional<DeviceKind> findDeviceKind(const EmitKind &kind) {
  for (const BackendInfo &backend : getBackends())
    if (kind.format && backend.writes(*kind.format))
      return backend.kind;
  return std::nullopt;
}

/// The requested target, else the local device's, else a default. If `wanted`
/// is set, only a device of that kind is considered.
static Result<Platform> choosePlatform(DeviceChoice choice,
                                       std::optional<DeviceKind> wanted) {
  // The output format overrides a --device of another kind.
  if (wanted && (!choice.driver || choice.driver->kind != wanted))
    std::tie(choice.driver, choice.ordinal) = std::pair(&getDriver(*wanted), 0);
  bool isForCpu = choice.driver && isHost(choice.driver->kind);
  if (choice.target)
    return Platform{isForCpu ? choice.driver->kind : choice.target->kind,
                    *choice.target};

  Result<ChosenDevice> chosen = chooseDevice(choice);
  if (chosen.failed() && chosen.failure().status != ExitStatus::Unavailable)
    return chosen.failure();
  if (!chosen.failed() && (isForCpu || !isHost(chosen->platform.kind)))
    return Platform{chosen->platform.kind, chosen->platform.target,
                    Platform::Origin::LocalDevice};
  DeviceKind kind =
      choice.driver ? choice.driver->kind : getBackends().front().kind;
  return Platform{kind, getDefaultTarget(kind),
                  choice.driver ? Platform::Origin::DefaultOfKind
                                : Platform::Origin::Default};
}

static Status writeOutputs(const std::vector<StageLog::Output> &outputs,
                           const std::string &path) {
  if (outputs.size() == 1)
    return writeFile(path, outputs.front().bytes);
  if (path != "-")
    GPURUNNER_TRY(createDirectory(path));
  for (const StageLog::Output &output : outputs)
    GPURUNNER_TRY(writeFile(path == "-" ? path : path + "/" + output.fileName,
                            output.bytes));
  return {};
}

namespace {
struct Compiled {
  CompiledProgram program;
  DeviceUse use = DeviceUse::None;
  Platform platform;
};
} // namespace

static Result<Compiled> compile(const EmitRequest &request,
                                const DeviceChoice &choice, bool showsWarnings,
                                StageLog &log) {
  const EmitKind &kind = request.kind;
  Compiled compiled;
  // Keep what a transform script prints out of the output on stdout.
  Redirection redirection(STDERR_FILENO);
  Cache noCache("");
  Build build(request.source, request.options, noCache, log);
  auto finish = [&]() -> Result<CompiledProgram> {
    GPURUNNER_LET(use, build.getDeviceUse());
    compiled.use = use;
    return build.finish([&]() -> Result<Platform> {
      std::optional<DeviceKind> wanted = findDeviceKind(kind);
      GPURUNNER_LET(platform, choosePlatform(choice, wanted));
      bool needsBitcode =
          kind.form == Form::Bitcode || kind.form == Form::Offload;
      if ((wanted && wanted != platform.kind) ||
          (needsBitcode && !getBackend(platform.kind).hasBitcode))
        return reject("there is no ", kind.name, " for the target ",
                      platform.target.arch);
      return compiled.platform = platform;
    });
  };
  Result<CompiledProgram> program = finish();
  if (showsWarnings)
    llvm::for_each(build.getWarnings(), request.diagnose);
  GPURUNNER_TRY(program);
  compiled.program = std::move(*program);
  return compiled;
}

Status gpurunner::emit(EmitRequest request, StageLog &log) {
  const EmitKind &kind = request.kind;
  if (request.choices.size() > 1 && !kind.isProgram())
    return reject(
        "--emit ", kind.name,
        " is for one --target; obj, shared, exe and offload take several");
  request.options.isPackaged = kind.isProgram();
  // A header stops at bitcode too, so that it needs no vendor toolkit.
  if (kind.form == Form::Bitcode || kind.form == Form::Offload ||
      kind.form == Form::Header)
    request.options.kernels.use = ImageUse::Bitcode;
  else if (kind.isProgram())
    request.options.kernels.use = ImageUse::Package;
  else if (kind.form == Form::Listing)
    requestListing(request.options.kernels);

  CompiledProgram program;
  Package package{request.source.getName().str()};
  for (const DeviceChoice &choice : request.choices) {
    GPURUNNER_LET(compiled,
                  compile(request, choice, package.variants.empty(), log));
    program = std::move(compiled.program);
    package.use = compiled.use;
    package.variants.push_back(
        {program.kind, program.arch,
         getBackend(program.kind).needsCapabilities
             ? compiled.platform.target.listCapabilities()
             : std::vector<std::string>(),
         program.limits, std::move(program.images)});
  }
  if (kind.isProgram())
    return writeProgram(request, std::move(program), std::move(package));

  std::vector<StageLog::Output> outputs = log.takeCaptured();
  if (outputs.empty())
    return reject("there are no kernels to compile to ", kind.name);
  if (kind.form == Form::Listing)
    for (StageLog::Output &output : outputs)
      output.bytes = quoteSource(output.bytes, request.source);
  return writeOutputs(outputs, request.path);
}
