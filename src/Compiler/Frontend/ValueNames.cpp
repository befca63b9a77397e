// Gives each value its name, and the text in which that is visible: from its
// definition to the end of its region.

#include "Compiler/Frontend/ValueNames.h"
#include "IR/Search.h"
#include "IR/Sites.h"
#include "IR/ValueMarks.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace gpurunner;
using Position = SourceValue::Position;

/// `%sum` is `sum`, `%0` is `_0`, `%r#1` is `r_1`, and `%int` is `int_`.
static std::string toIdentifier(StringRef text) {
  std::string name = text.drop_front().str();
  std::ranges::replace_if(name, std::not_fn(llvm::isAlnum), '_');
  static constexpr StringLiteral keywords[] = {
      "bool",  "char",     "class",  "const",   "delete", "double",
      "else",  "enum",     "float",  "if",      "int",    "long",
      "new",   "short",    "signed", "sizeof",  "struct", "this",
      "union", "unsigned", "void",   "volatile"};
  return llvm::isDigit(name[0])               ? "_" + name
         : llvm::is_contained(keywords, name) ? name + "_"
                                              : name;
}

static SmallVector<Value> listDefinedValues(Operation *op) {
  SmallVector<Value> values(op->getResults());
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::append_range(values, block.getArguments());
  return values;
}

ValueNames gpurunner::recordNames(ModuleOp module,
                                  ArrayRef<NamedValue> values) {
  DenseMap<Value, DefinedNames::Name> names;
  for (const NamedValue &named : values)
    names[named.value] = {toIdentifier(named.name), {named.line, named.column}};
  ValueNames all;
  module.walk([&](Operation *op) {
    DefinedNames defined{op->getName()};
    for (Value value : listDefinedValues(op))
      defined.names.push_back(names.lookup(value));
    all.try_emplace(getSiteId(op->getLoc()), std::move(defined));
  });
  return all;
}

/// Whether the regions of `op` may hold any ops, and run them as they are.
static bool holdsStatements(Operation *op) {
  return isa<FunctionOpInterface, affine::AffineForOp, affine::AffineIfOp,
             affine::AffineParallelOp, async::ExecuteOp, gpu::LaunchOp,
             memref::AllocaScopeOp, scf::ExecuteRegionOp, scf::ForallOp,
             scf::ForOp, scf::IfOp, scf::IndexSwitchOp, scf::ParallelOp,
             scf::WhileOp>(op) ||
         op->getName().getStringRef() == "linalg.generic";
}

namespace {
class Marker {
public:
  Marker(ModuleOp module, const ValueNames &recorded, std::vector<Site> &sites);
  void markRegions(Operation *op);

private:
  Position locate(Operation &op) const {
    return SourceValue::locate(sites[getSiteId(op.getLoc())]);
  }
  template <typename Unit>
  Position findEnd(Unit &unit) const;
  void mark(Value value, Location location, SourceValue described);
  void markArguments(Block &block, const Position &end);
  void markResults(Operation &op, const Position &end);
  void markTerminator(Operation &op);

  OpBuilder builder;
  std::vector<Site> &sites;
  DenseMap<Value, DefinedNames::Name> names;
};
} // namespace

Marker::Marker(ModuleOp module, const ValueNames &recorded,
               std::vector<Site> &sites)
    : builder(module), sites(sites) {
  module.walk([&](Operation *op) {
    auto found = recorded.find(getSiteId(op->getLoc()));
    SmallVector<Value> values = listDefinedValues(op);
    if (found != recorded.end() && found->second.op == op->getName() &&
        found->second.names.size() == values.size())
      for (auto [value, name] : llvm::zip(values, found->second.names))
        names[value] = name;
  });
}

/// The position of the last op in an op or a region.
template <typename Unit>
Position Marker::findEnd(Unit &unit) const {
  Position end;
  unit.walk([&](Operation *op) { end = std::max(end, locate(*op)); });
  return end;
}

void Marker::mark(Value value, Location location, SourceValue described) {
  described.name = names.lookup(value).text;
  if (!described.name.empty())
    markValue(builder, location, value, std::move(described));
}

void Marker::markArguments(Block &block, const Position &end) {
  if (block.args_empty())
    return;
  Operation *owner = block.getParentOp();
  Location location = owner->getLoc();
  if (Site label = names.lookup(block.getArgument(0)).definition;
      label.isKnown() && !block.isEntryBlock()) {
    location = getSiteLocation(owner->getContext(), sites.size());
    sites.push_back(label);
  }
  SourceValue value;
  auto function = dyn_cast<FunctionOpInterface>(owner);
  if (!block.isEntryBlock() || owner->getNumRegions() > 1)
    value = {.from = locate(block.front()), .to = end};
  // A loop's own line sees its variables, as in C.
  else if (!function && !isa<gpu::LaunchOp>(owner))
    value = {.from = locate(*owner), .to = end};
  // Those of a gpu.func's block go on with its workgroup and private memory.
  size_t numParameters =
      function && block.isEntryBlock() ? function.getNumArguments() : 0;
  builder.setInsertionPointToStart(&block);
  for (auto [i, argument] : llvm::enumerate(block.getArguments())) {
    value.argument = i < numParameters ? int64_t(i) + 1 : 0;
    mark(argument, location, value);
  }
}

void Marker::markResults(Operation &op, const Position &end) {
  Position after = findEnd(op);
  ++after.back();
  builder.setInsertionPointAfter(&op);
  for (Value result : op.getResults())
    mark(result, op.getLoc(), {.from = after, .to = end});
}

/// A yield has no code of its own, but is the place to see its region's last
/// value. So it stores a value that is visible nowhere.
void Marker::markTerminator(Operation &op) {
  Operation *parent = op.getParentOp();
  if (locate(op) == locate(*parent) ||
      isa<FunctionOpInterface, gpu::LaunchOp>(parent))
    return;
  builder.setInsertionPoint(&op);
  Value unseen =
      arith::ConstantIntOp::create(builder, op.getLoc(), 0, /*width=*/1);
  markValue(builder, op.getLoc(), unseen,
            {.name = "yield", .from = locate(op)});
}

void Marker::markRegions(Operation *op) {
  for (Region &region : op->getRegions()) {
    Position end = findEnd(region);
    for (Block &block : region) {
      SmallVector<Operation *> ops(
          llvm::make_pointer_range(block.without_terminator()));
      markArguments(block, end);
      for (Operation *inner : ops) {
        if (holdsStatements(inner))
          markRegions(inner);
        markResults(*inner, end);
      }
      markTerminator(block.back());
    }
    // Such a region becomes a function, which needs variables of its own.
    if (isa<async::ExecuteOp, gpu::LaunchOp>(op)) {
      SetVector<Value> captured;
      getUsedValuesDefinedAbove(region, captured);
      builder.setInsertionPointToStart(&region.front());
      for (Value value : captured)
        mark(value, op->getLoc(), {});
    }
  }
}

void gpurunner::markNamedValues(ModuleOp module, const ValueNames &names,
                                std::vector<Site> &sites) {
  module.getContext()->loadDialect<arith::ArithDialect>();
  Marker marker(module, names, sites);
  for (auto function : collect<FunctionOpInterface>(module))
    marker.markRegions(function);
}
