// Finds the source location for a fatal error of instruction selection, whose
// text may name a site, an intrinsic, or only a function.

#include "Codegen/InstructionSites.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

#include <map>

using namespace llvm;
using namespace gpurunner;

InstructionSites::InstructionSites(const llvm::Module &module) {
  std::map<std::string, SiteId> intrinsics;
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function))
      if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
        intrinsics.emplace(Intrinsic::getBaseName(call->getIntrinsicID()),
                           getSiteId(instruction));
  // In reverse order, a name is tried before its prefixes.
  clues.assign(intrinsics.rbegin(), intrinsics.rend());
  for (const Function &function : module)
    if (!function.isDeclaration())
      clues.emplace_back(" " + function.getName().str() + "\n",
                         getSiteId(function));
}

Failure InstructionSites::explain(StringRef reason, StringRef machine,
                                  const std::vector<Site> &sites) const {
  auto [summary, named] = reason.split('\n').first.split(", <site>:");
  SiteId site = 0;
  if (named.consumeInteger(10, site)) {
    // A function's name ends a line.
    std::string lines = reason.str() + "\n";
    auto clue = find_if(clues, [&](const auto &one) {
      return StringRef(lines).contains(one.first);
    });
    site = clue == clues.end() ? 0 : clue->second;
  }
  summary.consume_front("Cannot select: intrinsic %");
  return {ExitStatus::Unavailable,
          concat(machine.str(), " lacks an instruction that this code needs (",
                 summary.str(), ")"),
          site < sites.size() ? sites[site] : Site()};
}
