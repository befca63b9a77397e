// The names that SSA values have in the source, which the IR does not keep.

#ifndef GPURUNNER_IR_NAMEDVALUE_H
#define GPURUNNER_IR_NAMEDVALUE_H

#include "mlir/IR/Value.h"

namespace gpurunner {

struct NamedValue {
  mlir::Value value;
  /// As a use spells it, such as "%sum" or "%pair#1".
  std::string name;
  /// Where the name is defined, which need not be the line of its op.
  uint32_t line = 0, column = 0;
};

} // namespace gpurunner

#endif // GPURUNNER_IR_NAMEDVALUE_H
