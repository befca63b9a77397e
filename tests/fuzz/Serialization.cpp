// Serialized data: only the very bytes that a value gives are accepted for it.

#include "Cache/Serialization.h"
#include "Parsers.h"
#include "Tools/Worker/Channel.h"
#include "loader/Package.h"

using namespace gpurunner;
using namespace gpurunner::fuzz;

template <typename T>
static Verdict checkStored(std::string_view input) {
  std::optional<T> value = deserialize<T>(input);
  return value ? acceptIf(serialize(*value) == input) : Verdict::Refused;
}

template <auto decode>
static Verdict checkMessage(std::string_view input) {
  auto message = decode(input);
  return message ? acceptIf(encode(*message) == input) : Verdict::Refused;
}

static Site makeSite() { return {1, 2, "model.py", "forward", 3, 4}; }

static DeviceImage makeImage() {
  return {.name = "kernels",
          .bytes = "code",
          .kernels = {{.name = "k"}},
          .messages = {{.text = "%d"}},
          .sites = {makeSite()}};
}

Parser fuzz::getCacheEntryParser() {
  CompiledProgram program{
      .host = {.object = "object",
               .imports = {{"puts", 1}},
               .signature = {.arguments = {{"f32", true, {2, 3}}}}},
      .images = {makeImage()},
      .warnings = {{Severity::Warning, makeSite(), "odd"}}};
  return {"cache_entry", checkStored<CompiledProgram>, {serialize(program)}};
}

Parser fuzz::getPackageParser() {
  Package package{.inputName = "a.mlir",
                  .imports = {"gpurunnerWaitAll"},
                  .variants = {{.arch = "sm_80", .images = {makeImage()}}}};
  auto check = [](std::string_view input) {
    std::optional<Package> read = readPackage(packageFormat, input);
    return read ? acceptIf(writePackage(*read) == input) : Verdict::Refused;
  };
  return {"package", check, {writePackage(package)}};
}

Parser fuzz::getRequestParser() {
  return {"request",
          checkMessage<decodeRequest>,
          {encode(Request{{"run", "a.mlir"}, {"A=b"}, "/tmp", 022, true})}};
}

Parser fuzz::getOutcomeParser() {
  return {"outcome", checkMessage<decodeOutcome>, {encode(Outcome{1, 9})}};
}
