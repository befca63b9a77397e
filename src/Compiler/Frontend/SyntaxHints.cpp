// Adds hints to parse errors, by matching the failing line against outdated
// syntax and unavailable dialects.

#include "Compiler/Frontend/SyntaxHints.h"

#include "mlir/IR/MLIRContext.h"
#include "llvm/ADT/STLExtras.h"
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

/// The first group of each match of `pattern` in `line`.
static llvm::SmallVector<llvm::StringRef> findAll(const char *pattern,
                                                  llvm::StringRef line) {
  llvm::SmallVector<llvm::StringRef> groups, found;
  while (llvm::Regex(pattern).match(line, &groups)) {
    found.push_back(groups[1]);
    line = line.substr(groups[0].end() - line.begin());
  }
  return found;
}

/// Drops the comments and the white space that `text` ends with.
static llvm::StringRef dropTrailingComments(llvm::StringRef text) {
  while (true) {
    text = text.rtrim();
    size_t comment = text.find("//", text.rfind('\n') + 1);
    if (comment == llvm::StringRef::npos)
      return text;
    text = text.take_front(comment);
  }
}

/// For a line that names a dialect which `context` lacks.
static const char *findDialectHint(llvm::StringRef line, unsigned column,
                                   mlir::MLIRContext &context) {
  auto isUnknown = [&](llvm::StringRef name) {
    return !llvm::is_contained(context.getAvailableDialects(), name) &&
           !context.getLoadedDialect(name);
  };
  auto startsWithUnknownOp = [&](llvm::StringRef text) {
    llvm::Regex op(
        R"(^[[:space:]]*(%[^=]*=[[:space:]]*)?"?([a-zA-Z_][a-zA-Z_0-9]*)\.)");
    llvm::SmallVector<llvm::StringRef> groups;
    return op.match(text, &groups) && isUnknown(groups[2]);
  };
  if (startsWithUnknownOp(line) || startsWithUnknownOp(line.substr(column - 1)))
    return "this runner does not have the op's dialect; pipe the file through "
           "that dialect's own opt tool to lower it";
  if (!context.allowsUnregisteredDialects() &&
      llvm::any_of(findAll("[#!]([a-zA-Z_][a-zA-Z_0-9]*)[.<]", line),
                   isUnknown))
    return "this runner does not have that dialect; "
           "--allow-unregistered-dialect lets its attributes through";
  return nullptr;
}

void gpurunner::addSyntaxHint(Failure &failure, const Source &source,
                              mlir::MLIRContext &context) {
  Diagnostic &error = failure.error;
  llvm::StringRef line = source.getLine(error.site.line);
  for (const Hint &hint : hints) {
    if (llvm::Regex(hint.pattern).match(line)) {
      error.text = concat(hint.text, " (", error.text, ")");
      return;
    }
  }

  // The parser stops at the token after such an op, which may be lines later.
  llvm::StringRef before(source.getContents().data(),
                         line.empty() ? 0
                                      : line.data() + error.site.column - 1 -
                                            source.getContents().data());
  before = dropTrailingComments(before);
  const char *hint =
      llvm::Regex(R"(^vector\.extract +%[^:]*: *vector<[^>]*>$)")
              .match(before.substr(before.rfind("vector.extract")))
          ? "vector.extract now names its result: "
            "vector.extract %v[0] : f32 from vector<4xf32>"
          : findDialectHint(dropTrailingComments(line), error.site.column,
                            context);
  // The rest of the message is advice for those who build an opt tool.
  if (hint)
    error.text =
        concat(hint, " (",
               llvm::StringRef(error.text).split(". ").first.trim().str(), ")");
}
