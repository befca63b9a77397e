// Parses and checks the limits on counts.

#include "Tools/Analyze/Bounds.h"
#include "Options/Expression.h"
#include "Support/Reject.h"

using namespace gpurunner;
using namespace gpurunner::analysis;

Result<Bound> Bound::parse(llvm::StringRef text) {
  auto [subject, limit] = text.rsplit('=');
  auto [key, scope] = subject.split('@');
  const KindNames *names = llvm::find_if(kindNames, [&](const KindNames &one) {
    return key.trim().equals_insensitive(one.key);
  });
  if (names == std::end(kindNames) || limit.trim().empty())
    return reject("--max '", text.str(),
                  "' is not workgroup, global, divergence or atomic with a "
                  "limit, as in workgroup=1x or global@copy=4096");
  limit = limit.trim();
  bool isFactor = limit.consume_back_insensitive("x");
  Result<double> value = evaluate(limit.str());
  if (value.failed())
    return value.failure().about(concat("--max '", text.str(), "'"));
  return Bound{text.str(), Kind(names - kindNames), scope.trim().str(), *value,
               isFactor};
}

Status Bound::check(const Report &report) const {
  const LineReport *worst = nullptr;
  int64_t sum = 0;
  bool isKnown = scope.empty();
  auto getExcess = [&](const LineReport &line) {
    return double(line.actual) - double(line.ideal) * (isFactor ? limit : 1);
  };
  for (const KernelReport &kernel : report.kernels) {
    bool isInKernel =
        scope == kernel.name || scope == kernel.module + "::" + kernel.name;
    isKnown |= isInKernel;
    for (const LineReport &line : kernel.lines) {
      bool isNamed = scope == concat(getLine(line.site));
      if (line.kind != kind || (!scope.empty() && !isInKernel && !isNamed))
        continue;
      isKnown = true;
      // A branch counts again what other lines count.
      if (isNamed || kind != Kind::Divergence || line.cost <= 0)
        sum += line.actual;
      if (!worst || getExcess(line) > getExcess(*worst))
        worst = &line;
    }
  }
  const KindNames &names = getNames(kind);
  if (!isKnown)
    return reject("--max ", text, " names neither a kernel that was launched ",
                  "nor a line with ", names.unit);
  if (!worst || (isFactor ? getExcess(*worst) <= 0 : double(sum) <= limit))
    return {};
  Failure failure(
      ExitStatus::Failed,
      concat(isFactor ? describeCounts(*worst) : concat(sum, " ", names.unit),
             ", which is over --max ", text),
      worst->site);
  for (const std::string &sentence : {worst->pattern, worst->remedy})
    if (!sentence.empty())
      failure.note(sentence);
  return failure;
}
