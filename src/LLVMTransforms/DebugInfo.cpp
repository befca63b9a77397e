// Builds what GDB and LLDB need. Unlike the line tables of LineInfo.cpp, it has
// inlined calls, scopes and variables.

#include "LLVMTransforms/DebugInfo.h"
#include "LLVMTransforms/DebugVariables.h"
#include "LLVMTransforms/KernelModule.h"
#include "LLVMTransforms/KernelStandIns.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"

#include <map>

using namespace llvm;
using namespace gpurunner;
using Position = SourceValue::Position;

/// LLVM and the debuggers recurse through scopes. Deeper values share one, and
/// so are visible too early.
static constexpr unsigned maxScopeDepth = 256;

namespace {
/// The scopes of a function. As with Rust's `let`, each value opens one, so
/// that a debugger lists only those that have been computed.
class Scopes {
public:
  void add(const SourceValue &value) {
    if (!value.from.empty() && value.from <= value.to)
      ranges.emplace(value.from, value.to);
  }
  /// Call it after add(), and before find().
  void build(DIBuilder &builder, DISubprogram *function);
  DILocalScope *find(const Position &position) const {
    return getBlock(position).scope;
  }

private:
  struct Block {
    DILocalScope *scope;
    Position to;
    const Block *parent = nullptr;
    unsigned depth = 0;
  };
  const Block &getBlock(const Position &position) const;

  std::map<Position, Position> ranges;
  /// By where they start. The first is the function.
  std::map<Position, Block> blocks;
};

class Describer {
public:
  Describer(llvm::Module &module, PassContext &context)
      : module(module), context(context), builder(module) {}
  void run();

private:
  /// A function that is inlined describes its memrefs in another way.
  using Key = std::pair<DISubprogram *, bool>;
  static Key getKey(const DILocation *old) {
    return {old->getScope()->getSubprogram(), old->getInlinedAt() != nullptr};
  }
  std::tuple<DIFile *, unsigned, unsigned> locate(SiteId id);
  DISubprogram *convert(Key key);
  DILocation *convert(DILocation *old);
  DILocation *findStatement(DILocation *old) const;
  void describe(Function &function, DISubprogram *old);

  llvm::Module &module;
  PassContext &context;
  DIBuilder builder;
  // What the module said in terms of sites.
  DenseMap<Instruction *, DILocation *> oldLocations;
  DenseMap<Instruction *, SourceValue> values;

  std::map<Key, Scopes> scopes;
  std::map<Key, DISubprogram *> subprograms;
  DenseMap<DILocation *, DILocation *> locations;
};
} // namespace

const Scopes::Block &Scopes::getBlock(const Position &position) const {
  const Block *block = &std::prev(blocks.upper_bound(position))->second;
  while (block->parent && block->to < position)
    block = block->parent;
  return *block;
}

void Scopes::build(DIBuilder &builder, DISubprogram *function) {
  blocks[{}] = {function};
  for (const auto &[from, to] : ranges)
    if (const Block &outer = getBlock(from);
        outer.depth < maxScopeDepth || to < outer.to)
      blocks[from] = {builder.createLexicalBlock(
                          outer.scope, function->getFile(), from[0], from[1]),
                      to, &outer, outer.depth + 1};
}

/// Bytecode has no text, but its ops may name the file that they came from.
std::tuple<DIFile *, unsigned, unsigned> Describer::locate(SiteId id) {
  Site site = context.image.site(id);
  if (!site.line && site.isKnown())
    return {builder.createFile(site.originFile, ""), site.originLine,
            site.originColumn};
  return {builder.createFile(context.options.lineInfoFile, ""), site.line,
          site.column};
}

DISubprogram *Describer::convert(Key key) {
  DISubprogram *&function = subprograms[key];
  if (function)
    return function;
  auto [file, line, column] = locate(key.first->getLine());
  function = builder.createFunction(
      file, key.first->getName(), "", file, line,
      builder.createSubroutineType(builder.getOrCreateTypeArray({nullptr})),
      line, DINode::FlagPrototyped,
      DISubprogram::toSPFlags(/*IsLocalToUnit=*/false, /*IsDefinition=*/true,
                              context.options.optLevel > 0));
  scopes[key].build(builder, function);
  return function;
}

DILocation *Describer::convert(DILocation *old) {
  if (DILocation *known = locations.lookup(old); known || !old)
    return known;
  DILocation *call = convert(old->getInlinedAt());
  // The lines of a linked library are not sites.
  if (old->getFilename() != siteFile)
    return call;
  SiteId id = old->getLine();
  auto [file, line, column] = locate(id);
  convert(getKey(old));
  DILocalScope *scope = builder.createLexicalBlockFile(
      scopes[getKey(old)].find(SourceValue::locate(context.image.site(id))),
      file, id);
  // Two calls are told apart only by the identity of their locations.
  return locations[old] = old->isDistinct()
                              ? DILocation::getDistinct(old->getContext(), line,
                                                        column, scope, call)
                              : DILocation::get(old->getContext(), line, column,
                                                scope, call);
}

/// What an inlined function does on its own line, such as to store its
/// arguments, is part of its call. A step into it then finds them in place.
DILocation *Describer::findStatement(DILocation *old) const {
  if (!old || !old->getInlinedAt() || !isForStepping(context.options))
    return old;
  const DeviceImage &image = context.image;
  return image.site(old->getLine()) == image.site(getKey(old).first->getLine())
             ? old->getInlinedAt()
             : old;
}

/// A breakpoint on a function stops at the first instruction with a location,
/// so none up to `last` may have one.
static void markPrologue(Instruction &last) {
  DominatorTree dominators(*last.getFunction());
  for (Instruction &instruction : instructions(*last.getFunction()))
    if (&instruction == &last ||
        (instruction.getParent() == last.getParent()
             ? instruction.comesBefore(&last)
             : dominators.dominates(instruction.getParent(), last.getParent())))
      instruction.setDebugLoc({});
}

void Describer::describe(Function &function, DISubprogram *old) {
  DISubprogram *own = convert(Key(old, false));
  function.setSubprogram(own);
  if (isForStepping(context.options))
    function.addFnAttr("frame-pointer", "all");
  for (Instruction &instruction : instructions(function))
    instruction.setDebugLoc(
        convert(findStatement(oldLocations.lookup(&instruction))));

  // The copies of an op, as in an unrolled loop, assign the same variable.
  std::map<std::pair<std::string, DILocation *>, AllocaInst *> slots;
  Instruction *prologueEnd = nullptr;
  for (CallInst *call : collectAll<CallInst>(function)) {
    auto found = values.find(call);
    if (found == values.end())
      continue;
    const SourceValue &value = found->second;
    DILocation *at = convert(oldLocations[call]);
    AllocaInst *&slot = slots[{value.print(), at->getInlinedAt()}];
    if (!slot) {
      // The last value of a region is never visible, but its line needs code.
      DILocalScope *scope =
          value.from <= value.to
              ? scopes[getKey(oldLocations[call])].find(value.from)
              : builder.createLexicalBlock(at->getScope(), at->getFile(), 0, 0);
      slot = declareVariable(builder, function, value,
                             DILocation::get(at->getContext(), at->getLine(),
                                             at->getColumn(), scope,
                                             at->getInlinedAt()));
    }
    assignVariable(*call, value, *slot);
    if (value.from.empty() && !at->getInlinedAt())
      prologueEnd = call;
  }
  if (prologueEnd)
    markPrologue(*prologueEnd);

  // The verifier wants a location on each call that could be inlined.
  for (CallBase *call : collectAll<CallBase>(function))
    if (Function *callee = call->getCalledFunction();
        callee && !callee->isDeclaration() && !call->getDebugLoc())
      call->setDebugLoc(DILocation::get(module.getContext(), 0, 0, own));
}

void Describer::run() {
  MapVector<Function *, DISubprogram *> functions;
  SiteId lastSite = 0;
  for (Function &function : module) {
    DISubprogram *old = function.getSubprogram();
    if (!old || old->getFilename() != siteFile)
      continue;
    functions[&function] = old;
    for (Instruction &instruction : instructions(function)) {
      DILocation *location = instruction.getDebugLoc();
      oldLocations[&instruction] = location;
      lastSite = std::max(lastSite, getSiteId(instruction));
      if (std::optional<SourceValue> value =
              SourceValue::parse(getCalleeName(&instruction));
          value && location) {
        scopes[getKey(location)].add(*value);
        values[&instruction] = std::move(*value);
      }
    }
  }
  StripDebugInfo(module);

  DIFile *file = std::get<DIFile *>(locate(0));
  builder.createCompileUnit(dwarf::DW_LANG_C99, file, "mlir-gpu-runner",
                            context.options.optLevel > 0, "", 0, "",
                            DICompileUnit::FullDebug, 0, true, false,
                            DICompileUnit::DebugNameTableKind::None);
  for (auto [function, old] : functions)
    describe(*function, old);
  // In the host's table, the kernels' sites follow its own.
  ArrayRef<Site> sites = context.image.sites;
  if (context.image.name.empty() && context.options.use == ImageUse::Load &&
      lastSite < sites.size())
    addKernelStandIns(module, builder, file, sites.drop_front(lastSite + 1));
  builder.finalize();

  for (Function &function : make_early_inc_range(module)) {
    if (!function.getName().starts_with(SourceValue::symbolPrefix))
      continue;
    while (!function.use_empty())
      cast<CallInst>(function.user_back())->eraseFromParent();
    function.eraseFromParent();
  }
}

Status gpurunner::describeSource(llvm::Module &module, PassContext &context) {
  if (!context.options.lineInfoFile.empty()) {
    Describer(module, context).run();
    context.image.hasLines = true;
  }
  return {};
}
