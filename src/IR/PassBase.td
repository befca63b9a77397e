// The base classes and shared options of the passes in each Passes.td.

include "mlir/Pass/PassBase.td"

class ModulePass<string name, string text> : Pass<name, "::mlir::ModuleOp"> {
  let summary = text;
}

class TensorPass<string name, string text> : ModulePass<name, text> {
  let dependentDialects = ["::mlir::bufferization::BufferizationDialect"];
}

def entryOption : Option<"entry", "entry", "std::string", [{"main"}],
                         "The entry point, or none for all that is public">;

class TargetPass<string name, string text> : ModulePass<name, text> {
  let options = [Option<"target", "target", "::gpurunner::Target", "",
                        "As --target takes it (default: sm_80)">];
}

// A pass that inserts run-time checks.
class CheckPass<string name, string text> : ModulePass<name, text> {
  let options = [
    Option<"inKernel", "kernel", "bool", "false", "Whether the module is one of kernels">,
    Option<"hasRuntime", "runtime", "bool", "true", "Whether it can call the runtime">
  ];
}
