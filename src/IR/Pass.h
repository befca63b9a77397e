// Support for the passes that the Passes.td files declare.

#ifndef GPURUNNER_IR_PASS_H
#define GPURUNNER_IR_PASS_H

#include "contracts/Target.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

/// Lets a pass have a Target as an option.
template <>
class llvm::cl::parser<gpurunner::Target>
    : public basic_parser<gpurunner::Target> {
public:
  using basic_parser::basic_parser;

  bool parse(Option &option, StringRef name, StringRef text,
             gpurunner::Target &target);
  void printOptionDiff(const Option &option, const gpurunner::Target &,
                       const OptVal &, size_t width) const {
    printOptionNoValue(option, width);
  }
  static void print(raw_ostream &out, const gpurunner::Target &target) {
    out << target.arch;
  }
};

namespace gpurunner {

/// Returns `target`, or sm_80 if the pass's option was not set.
const Target &orDefault(const Target &target);

/// Adds the dialects whose ops any of our passes may build.
void insertCoreDialects(mlir::DialectRegistry &registry);

/// Calls `rewrite`, which returns a LogicalResult unless it cannot fail.
template <typename Rewrite>
bool succeeds(const Rewrite &rewrite) {
  if constexpr (std::is_void_v<decltype(rewrite())>)
    return rewrite(), true;
  else
    return mlir::succeeded(rewrite());
}

/// Defines the pass `Name` of a Passes.td as an expression, which may use the
/// pass's options. It follows the pass's GEN_PASS_DEF, in our namespace.
#define GPURUNNER_DEFINE_PASS(Name, ...)                                       \
  namespace {                                                                  \
  struct Name : impl::Name##Base<Name> {                                       \
    using Base::Base;                                                          \
    void                                                                       \
    getDependentDialects(mlir::DialectRegistry &registry) const override {     \
      insertCoreDialects(registry);                                            \
      Base::getDependentDialects(registry);                                    \
    }                                                                          \
    void runOnOperation() override {                                           \
      if (!succeeds([&] { return __VA_ARGS__; }))                              \
        signalPassFailure();                                                   \
    }                                                                          \
  };                                                                           \
  }

} // namespace gpurunner

#endif // GPURUNNER_IR_PASS_H
