// Finds the regions that are equal but for their locations.

#ifndef GPURUNNER_IR_REGIONSET_H
#define GPURUNNER_IR_REGIONSET_H

#include "mlir/IR/Region.h"

namespace gpurunner {

class RegionSet {
public:
  /// Returns an earlier region that equals `region` and has the same `tag`, or
  /// else adds `region` and returns that. It is isolated from above, and must
  /// not change while the set is in use.
  mlir::Region &intern(mlir::Region &region, mlir::Attribute tag);

private:
  llvm::DenseMap<std::pair<llvm::hash_code, mlir::Attribute>,
                 llvm::SmallVector<mlir::Region *, 1>>
      regions;
};

} // namespace gpurunner

#endif // GPURUNNER_IR_REGIONSET_H
