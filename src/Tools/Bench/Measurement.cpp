// Reads and writes the stable format of `bench --json`, and matches results to
// a baseline. forEachMember() drives both directions.

#include "Tools/Bench/Measurement.h"
#include "Support/Json.h"

using namespace gpurunner;
namespace json = llvm::json;

template <typename One, typename Visit>
static void forEachMember(One &one, const Visit &visitor) {
  auto visit = [&](llvm::StringLiteral key, auto &member) {
    visitor(key, member);
  };
  visit("kernel", one.kernel);
  visit("defines", one.defines);
  visit("status", one.status);
  if (one.status != Measurement::ok)
    return visit("reason", one.reason);
  visit("line", one.line);
  visit("grid", one.grid);
  visit("block", one.block);
  visit("launches", one.launches);
  visit("samples", one.samples);
  visit("median_seconds", one.medianSeconds);
  visit("min_seconds", one.minSeconds);
  visit("spread", one.spread);
  visit("registers", one.resources.registers);
  visit("spill_bytes", one.resources.localBytes);
  visit("occupancy", one.resources.occupancy);
  visit("workgroup_bytes", one.workgroupBytes);
  visit("bytes_per_second", one.bytesPerSecond);
  visit("peak_bytes_per_second", one.peakBytesPerSecond);
  visit("flops", one.flops);
  visit("peak_flops", one.peakFlops);
  visit("arithmetic", one.arithmetic);
  visit("baseline_seconds", one.baselineSeconds);
}

template <typename T>
static json::Value toValue(const T &value) {
  return value;
}
static json::Value toValue(const std::string &text) {
  return json::fixUTF8(text);
}
static json::Value toValue(const std::map<std::string, std::string> &texts) {
  json::Object object;
  for (const auto &[name, text] : texts)
    object[name] = toValue(text);
  return object;
}

json::Object gpurunner::toJson(const BenchResult &result) {
  json::Array results;
  for (const Measurement &one : result.measurements) {
    json::Object object;
    forEachMember(one, [&](llvm::StringRef key, const auto &value) {
      object[key] = toValue(value);
    });
    results.push_back(std::move(object));
  }
  return json::Object{{"schema", 1},
                      {"device", result.device},
                      {"device_name", toValue(result.deviceName)},
                      {"hot", result.isHot},
                      {"results", std::move(results)}};
}

namespace gpurunner {
static bool fromJSON(const json::Value &value, Measurement &one,
                     json::Path path) {
  json::ObjectMapper mapper(value, path);
  bool isValid = mapper && mapper.map("kernel", one.kernel);
  forEachMember(one, [&](llvm::StringLiteral key, auto &member) {
    isValid = isValid && mapper.mapOptional(key, member);
  });
  return isValid;
}

static bool fromJSON(const json::Value &value, BenchResult &result,
                     json::Path path) {
  json::ObjectMapper mapper(value, path);
  int64_t schema = 0;
  if (!mapper || !mapper.map("schema", schema))
    return false;
  if (schema != 1) {
    path.field("schema").report("a version that is newer than this runner");
    return false;
  }
  return mapper.map("results", result.measurements) &&
         mapper.mapOptional("device", result.device) &&
         mapper.mapOptional("device_name", result.deviceName) &&
         mapper.mapOptional("hot", result.isHot);
}
} // namespace gpurunner

Result<BenchResult> gpurunner::parseBenchResult(llvm::StringRef text) {
  llvm::Expected<json::Value> value = parseJson(text);
  json::Path::Root root;
  if (BenchResult result; value && fromJSON(*value, result, root))
    return result;
  return Failure(ExitStatus::Rejected,
                 "it is not a result of `bench --json`: " +
                     toString(value ? root.getError() : value.takeError()));
}

void gpurunner::addBaseline(BenchResult &result, const BenchResult &baseline) {
  // A baseline with a single kernel is compared with every measurement.
  if (baseline.measurements.size() == 1 &&
      baseline.measurements[0].medianSeconds > 0) {
    for (Measurement &one : result.measurements)
      one.baselineSeconds = baseline.measurements[0].medianSeconds;
    return;
  }
  // Match a kernel's launches by order, since edits change line numbers.
  std::vector<Measurement> unused = baseline.measurements;
  for (Measurement &one : result.measurements) {
    auto like = llvm::find_if(unused, [&](const Measurement &old) {
      return old.kernel == one.kernel && old.defines == one.defines &&
             old.medianSeconds > 0;
    });
    if (like == unused.end())
      continue;
    one.baselineSeconds = like->medianSeconds;
    unused.erase(like);
  }
}
