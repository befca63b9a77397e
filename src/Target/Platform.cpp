// Reconciles the targets that a module declares with the available device.

#include "Target/Platform.h"
#include "Target/TargetJson.h"
#include "Target/Targets.h"

#include "llvm/Support/FormatVariadic.h"

using namespace gpurunner;

Result<Platform> Platform::specialize(std::span<const Target> declared) const {
  if (origin == Origin::Option || declared.empty())
    return *this;
  if (isHost(kind))
    return Platform{kind, declared.front()};
  if (origin == Origin::Default)
    return Platform{declared.front().kind, declared.front()};

  // Pick the newest declared target that the device can run.
  std::optional<Target> best;
  Status refusal;
  for (Target candidate : declared) {
    if (candidate.kind != kind)
      continue;
    Status fit =
        origin == Origin::Device ? adaptTarget(candidate, target) : Status();
    if (fit.failed())
      refusal = fit.failure().note(
          "the file asks for that target; --target overrides it");
    else if (!best ||
             llvm::StringRef(candidate.arch).compare_numeric(best->arch) > 0)
      best = std::move(candidate);
  }
  if (best)
    return Platform{kind, std::move(*best)};
  GPURUNNER_TRY(refusal);
  return *this;
}

std::string Platform::getKey() const {
  return llvm::formatv("{0} {1} {2}", getName(kind), int(origin),
                       llvm::json::Value(toJson(target)));
}
