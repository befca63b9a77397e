// The table of old forms.

#include "Frontend/SyntaxHints.h"

#include "llvm/Support/Regex.h"

using namespace gpurunner;

namespace {
struct Hint {
  const char *pattern;
  const char *text;
};
} // namespace

static constexpr Hint hints[] = {
    {R"(gpu\.printf +"([^"\\]|\\.)*" *%)",
     "gpu.printf now needs a comma after the format string: "
     "gpu.printf \"...\", %value : type"},
    {R"(vector\.splat[ "])", "vector.splat is now vector.broadcast: "
                             "vector.broadcast %x : f32 to vector<4xf32>"},
    {R"(vector\.insertelement[ "])",
     "vector.insertelement is now vector.insert: "
     "vector.insert %x, %v[%i] : f32 into vector<4xf32>"},
    {R"(vector\.extractelement[ "])",
     "vector.extractelement is now vector.extract: "
     "vector.extract %v[%i] : f32 from vector<4xf32>"},
    {R"(vector\.warp_execute_on_lane_0)",
     "vector.warp_execute_on_lane_0 is now gpu.warp_execute_on_lane_0"},
    {R"((!llvm\.|[<(, ])ptr<[^0-9])",
     "LLVM pointers no longer name a type: write "
     "!llvm.ptr, or !llvm.ptr<3> for an address space"},
    {R"(^[^"]*\$\{[A-Za-z0-9_]+\})",
     "give the parameter in this line a value with -D NAME=VALUE"},
    {R"((^|[ "])std\.[a-z])", "the std dialect is gone: its ops are now in "
                              "func, arith, cf, math and memref"},
    {R"(^ *func +(private +)?@)", "func is now func.func"},
    {R"(= *(constant|(add|sub|mul|div|cmp)[fi]|index_cast|select) )",
     "this op is now in the arith dialect, as in arith.constant"},
    {R"((= *|^ *)(alloc|alloca|dealloc|load|store|dim)[ (])",
     "this op is now in the memref dialect, as in memref.load"},
    {R"(arith\.(max|min)f[ "])",
     "arith.maxf and minf are now arith.maximumf and minimumf"},
    {R"(llvm\.mlir\.null)", "llvm.mlir.null is now llvm.mlir.zero"},
    {R"(linalg\.init_tensor)", "linalg.init_tensor is now tensor.empty: "
                               "tensor.empty() : tensor<4xf32>"},
    {R"(bufferization\.to_memref)",
     "bufferization.to_memref is now bufferization.to_buffer"},
    {R"((^|[ "#!{])spv\.[a-zA-Z])", "the spv dialect is now called spirv"},
};

/// These patterns are of the parser's message, and not of the line.
static constexpr Hint messageHints[] = {
    {R"(^Dialect `.*' not found for custom op|^operation being parsed with an )",
     "this runner does not have the op's dialect; pipe the file through that "
     "dialect's own opt tool to lower it"},
    {"^custom op 'vector.extract' expected 'from'",
     "vector.extract now names its result: "
     "vector.extract %v[0] : f32 from vector<4xf32>"},
    {"created with unregistered dialect",
     "this runner does not have that dialect; --allow-unregistered-dialect "
     "lets its attributes through"},
};

void gpurunner::addSyntaxHint(Failure &failure, const Source &source) {
  llvm::StringRef line = source.getLine(failure.error.site.line);
  for (const Hint &hint : hints) {
    if (llvm::Regex(hint.pattern).match(line)) {
      failure.error.text = concat(hint.text, " (", failure.error.text, ")");
      return;
    }
  }
  for (const Hint &hint : messageHints) {
    if (llvm::Regex(hint.pattern).match(failure.error.text)) {
      // The rest is advice for those who build an opt tool.
      llvm::StringRef reason = failure.error.text;
      failure.error.text =
          concat(hint.text, " (", reason.split(". ").first.trim().str(), ")");
      return;
    }
  }
}
