// Hashes the ops of a region, and compares their operands only on a match.

#include "IR/RegionSet.h"

#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace gpurunner;
using Equivalence = OperationEquivalence;

Region &RegionSet::intern(Region &region, Attribute tag) {
  auto hashType = [](Value value) { return hash_value(value.getType()); };
  llvm::hash_code hash = 0;
  region.walk([&](Operation *op) {
    hash = llvm::hash_combine(
        hash,
        Equivalence::computeHash(op, hashType, Equivalence::ignoreHashValue,
                                 Equivalence::IgnoreLocations));
  });
  SmallVector<Region *, 1> &alike = regions[{hash, tag}];
  for (Region *other : alike)
    if (Equivalence::isRegionEquivalentTo(other, &region,
                                          Equivalence::IgnoreLocations))
      return *other;
  return *alike.emplace_back(&region);
}
