// The table of `--emit` kinds. None of them needs a GPU.

#include "Emit/Emit.h"
#include "Cache/Cache.h"
#include "Emit/Program.h"
#include "Pipeline/Build.h"
#include "Support/Files.h"
#include "Support/Redirection.h"
#include "Target/Targets.h"

using namespace gpurunner;
using Form = EmitKind::Form;

std::span<const EmitKind> gpurunner::getEmitKinds() {
  using enum DeviceKind;
  static constexpr EmitKind kinds[] = {
      {"ptx", Form::Stage, Stage::KernelCode, Cuda, ImageFormat::Ptx},
      {"cubin", Form::Stage, Stage::KernelBinary, Cuda, ImageFormat::Cubin},
      {"fatbin", Form::Stage, Stage::KernelBinary, Cuda, ImageFormat::Fatbin},
      {"hsaco", Form::Stage, Stage::KernelBinary, Hip},
      {"spirv", Form::Stage, Stage::KernelBinary, Vulkan},
      {"bitcode", Form::Bitcode, Stage::KernelBinary},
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

/// The target that was asked for, or else the device that is here, or else a
/// default. `wanted` is the only kind that will do, if there is one.
static Result<Platform> choosePlatform(DeviceChoice choice,
                                       std::optional<DeviceKind> wanted) {
  // The device that runs programs by default has no say in what is written.
  for (const DriverEntry &entry : getDrivers())
    if (entry.kind == wanted &&
        (!choice.driver || choice.driver->kind != wanted))
      std::tie(choice.driver, choice.ordinal) = std::pair(&entry, 0);
  bool isForCpu = choice.driver && choice.driver->kind == DeviceKind::Cpu;
  if (choice.target)
    return Platform{isForCpu ? DeviceKind::Cpu : choice.target->kind,
                    *choice.target};

  Result<ChosenDevice> chosen = chooseDevice(choice);
  if (chosen.failed() && chosen.failure().status != ExitStatus::Unavailable)
    return chosen.failure();
  if (!chosen.failed() &&
      (isForCpu || chosen->platform.kind != DeviceKind::Cpu))
    return Platform{chosen->platform.kind, chosen->platform.target,
                    Platform::Origin::Bystander};
  DeviceKind kind = choice.driver ? choice.driver->kind : DeviceKind::Cuda;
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
  CompileOptions options = request.options;
  // What a transform script prints is no part of the output.
  Redirection redirection(STDERR_FILENO);
  Cache noCache("");
  Build build(request.source, options, noCache, log);
  auto finish = [&]() -> Result<CompiledProgram> {
    GPURUNNER_LET(use, build.getDeviceUse());
    compiled.use = use;
    return build.finish([&]() -> Result<Platform> {
      GPURUNNER_LET(platform, choosePlatform(choice, kind.device));
      bool needsBitcode =
          kind.form == Form::Bitcode || kind.form == Form::Offload;
      if ((kind.device && kind.device != platform.kind) ||
          (needsBitcode && platform.kind == DeviceKind::Vulkan))
        return Failure(ExitStatus::Rejected,
                       concat("there is no ", kind.name, " for the target ",
                              platform.target.arch));
      // A header is to need no vendor's library either.
      options.kernels.stopsAtBitcode =
          needsBitcode || kind.form == Form::Header ||
          (kind.isProgram() && platform.kind == DeviceKind::Cpu);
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
    return Failure(
        ExitStatus::Rejected,
        concat(
            "--emit ", kind.name,
            " is for one --target; obj, shared, exe and offload take several"));
  request.options.isPackaged = kind.isProgram();
  request.options.kernels.format =
      kind.format.value_or(request.options.kernels.format);

  CompiledProgram program;
  Package package{request.source.getName().str()};
  for (const DeviceChoice &choice : request.choices) {
    GPURUNNER_LET(compiled,
                  compile(request, choice, package.variants.empty(), log));
    program = std::move(compiled.program);
    package.use = compiled.use;
    package.variants.push_back(
        {program.kind, program.arch,
         program.kind == DeviceKind::Vulkan
             ? compiled.platform.target.listCapabilities()
             : std::vector<std::string>(),
         program.limits, std::move(program.images)});
  }
  if (kind.isProgram())
    return writeProgram(request, std::move(program), std::move(package));

  std::vector<StageLog::Output> outputs = log.takeCaptured();
  if (outputs.empty())
    return Failure(ExitStatus::Rejected,
                   concat("there are no kernels to compile to ", kind.name));
  return writeOutputs(outputs, request.path);
}
