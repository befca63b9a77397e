// Finds ops in the IR.

#ifndef GPURUNNER_IR_SEARCH_H
#define GPURUNNER_IR_SEARCH_H

#include "mlir/IR/Operation.h"

namespace gpurunner {

/// Collects the ops of the given types in post-order, so that the caller may
/// rewrite them. With one type the elements have that type, else Operation *.
template <typename Op, typename... Others>
auto collect(mlir::Operation *root) {
  llvm::SmallVector<
      std::conditional_t<sizeof...(Others) == 0, Op, mlir::Operation *>>
      ops;
  root->walk([&](mlir::Operation *op) {
    if (mlir::isa<Op, Others...>(op))
      ops.emplace_back(op);
  });
  return ops;
}

/// Collects the ops that satisfy `isWanted`, in post-order.
inline auto collectIf(mlir::Operation *root,
                      llvm::function_ref<bool(mlir::Operation *)> isWanted) {
  llvm::SmallVector<mlir::Operation *> ops;
  root->walk([&](mlir::Operation *op) {
    if (isWanted(op))
      ops.push_back(op);
  });
  return ops;
}

/// The first op in pre-order, `root` included, that satisfies `isWanted`, or
/// null.
inline mlir::Operation *
findOp(mlir::Operation *root,
       llvm::function_ref<bool(mlir::Operation *)> isWanted) {
  mlir::Operation *found = nullptr;
  root->walk<mlir::WalkOrder::PreOrder>([&](mlir::Operation *op) {
    if (!isWanted(op))
      return mlir::WalkResult::advance();
    found = op;
    return mlir::WalkResult::interrupt();
  });
  return found;
}

template <typename... Ops>
bool hasOp(mlir::Operation *root) {
  return findOp(root, llvm::IsaPred<Ops...>) != nullptr;
}

/// Applies `check` to `root` and all in it, until it fails.
inline mlir::LogicalResult
checkEach(mlir::Operation *root,
          llvm::function_ref<mlir::LogicalResult(mlir::Operation *)> check) {
  return mlir::success(
      !findOp(root, [&](mlir::Operation *op) { return failed(check(op)); }));
}

inline bool usesDialect(mlir::Operation *root, llvm::StringRef name) {
  return findOp(root, [&](mlir::Operation *op) {
    return op->getName().getDialectNamespace() == name;
  });
}

} // namespace gpurunner

#endif // GPURUNNER_IR_SEARCH_H
