// The form of a target that users store; docs/targets.md describes it.

#ifndef GPURUNNER_TARGET_TARGETJSON_H
#define GPURUNNER_TARGET_TARGETJSON_H

#include "contracts/Status.h"
#include "contracts/Target.h"

#include "llvm/Support/JSON.h"

namespace gpurunner {

llvm::json::Object toJson(const Target &target);

/// What a description leaves out is taken from the table's row for its
/// architecture, if there is one.
Result<Target> fromJson(const llvm::json::Value &description);
Result<Target> parseTarget(llvm::StringRef json);

/// As in `--device` and in a description's "api".
const char *getName(DeviceKind kind);

} // namespace gpurunner

#endif // GPURUNNER_TARGET_TARGETJSON_H
