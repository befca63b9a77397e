// Writes a standalone program or a stage's output, for `compile --emit`.

#ifndef GPURUNNER_EMIT_EMIT_H
#define GPURUNNER_EMIT_EMIT_H

#include "Jit/DeviceStart.h"
#include "Options/Options.h"
#include "Support/Source.h"
#include "Support/Stages.h"

namespace gpurunner {

struct EmitKind {
  enum class Form : uint8_t {
    Stage,
    Bitcode,
    Listing,
    Object,
    Shared,
    Executable,
    Header,
    Offload
  };

  const char *name;
  Form form;
  /// The stage whose output is written, if any.
  std::optional<Stage> stage;
  /// The image format, if the output is device images.
  std::optional<ImageFormat> format;

  /// Whether it is the whole program, which may be for several targets.
  bool isProgram() const { return form >= Form::Object; }
};

std::span<const EmitKind> getEmitKinds();

struct EmitRequest {
  const Source &source;
  const EmitKind &kind;
  CompileOptions options;
  /// At least one.
  std::vector<DeviceChoice> choices;
  std::vector<std::string> sharedLibraries;
  /// With several outputs, a folder or "-".
  std::string path;
  DiagnosticSink diagnose;
};

/// `log` must capture the stage of the kind.
Status emit(EmitRequest request, StageLog &log);

} // namespace gpurunner

#endif // GPURUNNER_EMIT_EMIT_H
