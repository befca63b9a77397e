// An op builder with shorthands for integer arithmetic, control flow and calls.

#ifndef GPURUNNER_IR_EMITTER_H
#define GPURUNNER_IR_EMITTER_H

#include "IR/Search.h"
#include "contracts/RuntimeCalls.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

class Emitter;

/// An integer, index or vector value whose C++ operators emit unsigned arith
/// ops.
class Int {
public:
  Int(Emitter &builder, mlir::Value value) : builder(&builder), value(value) {}
  operator mlir::Value() const { return value; }

  /// A value of the same type, or a constant.
  struct Operand {
    Operand(mlir::Value value) : value(value) {}
    Operand(const Int &other) : value(other.value) {}
    template <std::integral T>
    Operand(T constant) : constant(static_cast<int64_t>(constant)) {}

    mlir::Value value;
    int64_t constant = 0;
  };

  // clang-format off
  Int operator+(Operand other) const { return apply<mlir::arith::AddIOp>(other); }
  Int operator-(Operand other) const { return apply<mlir::arith::SubIOp>(other); }
  Int operator*(Operand other) const { return apply<mlir::arith::MulIOp>(other); }
  Int operator/(Operand other) const { return apply<mlir::arith::DivUIOp>(other); }
  Int operator%(Operand other) const { return apply<mlir::arith::RemUIOp>(other); }
  Int operator&(Operand other) const { return apply<mlir::arith::AndIOp>(other); }
  Int operator|(Operand other) const { return apply<mlir::arith::OrIOp>(other); }
  Int operator^(Operand other) const { return apply<mlir::arith::XOrIOp>(other); }
  Int operator<<(Operand other) const { return apply<mlir::arith::ShLIOp>(other); }
  Int operator>>(Operand other) const { return apply<mlir::arith::ShRUIOp>(other); }
  Int min(Operand other) const { return apply<mlir::arith::MinUIOp>(other); }
  Int eq(Operand other) const { return compare(mlir::arith::CmpIPredicate::eq, other); }
  Int ne(Operand other) const { return compare(mlir::arith::CmpIPredicate::ne, other); }
  Int lt(Operand other) const { return compare(mlir::arith::CmpIPredicate::ult, other); }
  Int gt(Operand other) const { return compare(mlir::arith::CmpIPredicate::ugt, other); }
  // clang-format on

  /// Selects on this condition. At least one operand must be a Value.
  Int select(Operand ifTrue, Operand ifFalse) const;
  Int countTrailingZeros() const;
  /// Extends or truncates each element to `type`, which may be `index`.
  Int to(mlir::Type type, bool isSigned = false) const;
  Int toBits(unsigned width) const;
  Int toIndex() const;
  /// A constant of this value's type.
  Int like(Operand operand) const;

private:
  template <typename Op>
  Int apply(Operand other) const;
  Int compare(mlir::arith::CmpIPredicate predicate, Operand other) const;

  Emitter *builder;
  mlir::Value value;
};

class Emitter : public mlir::ImplicitLocOpBuilder {
public:
  /// Builds before `op`, at its location.
  explicit Emitter(mlir::Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op) {}

  /// Creates or folds a single-result `Op`.
  template <typename Op, typename... Arguments>
  mlir::Value make(Arguments &&...arguments) {
    return createOrFold<Op>(std::forward<Arguments>(arguments)...);
  }

  Int wrap(mlir::Value value) { return {*this, value}; }
  Int constant(mlir::Type type, int64_t value);
  Int index(int64_t value) { return constant(getIndexType(), value); }
  Int i32(int64_t value) { return constant(getI32Type(), value); }
  Int i64(int64_t value) { return constant(getI64Type(), value); }
  /// The bits of a float, or of a vector of them.
  Int bitsOf(mlir::Value value);
  /// The inverse of bitsOf(), to the element type `element`.
  mlir::Value fromBits(Int bits, mlir::Type element);

  /// Calls the runtime. `index` arguments are cast to i64.
  mlir::Value call(RuntimeCall callee,
                   llvm::ArrayRef<mlir::Value> arguments = {});
  /// Calls an external function, and declares it on first use.
  mlir::Value call(llvm::StringRef name, mlir::Type result,
                   llvm::ArrayRef<mlir::Value> arguments);
  /// A pointer to a constant copy of `text`, followed by a null.
  mlir::Value string(llvm::StringRef text);
  /// An `alloca` of `type` in the function's entry block, so that loops do not
  /// grow the stack.
  mlir::Value stackSlot(mlir::Type type);
  mlir::Type getPointerType();
  /// The size in bytes of an LLVM type, as an i64.
  Int sizeOf(mlir::Type type);
  /// A new static buffer in workgroup memory.
  mlir::Value workgroupBuffer(llvm::ArrayRef<int64_t> shape,
                              mlir::Type element);
  mlir::Value workgroupBuffer(mlir::MemRefType type,
                              mlir::IntegerAttr alignment = {});
  /// An LLVM pointer to an element of a strided memref.
  mlir::Value elementAddress(mlir::Value memref, mlir::ValueRange indices);
  /// Casts `value` with an unrealized_conversion_cast, unless it has `type`.
  mlir::Value reinterpret(mlir::Value value, mlir::Type type);

  /// Builds `body` so that it runs only if `condition` holds.
  void when(mlir::Value condition, llvm::function_ref<void()> body);
  /// Builds a loop over `begin` to `end` that carries one value, or none if
  /// `initial` is null.
  mlir::Value loop(mlir::Value begin, mlir::Value end, mlir::Value initial,
                   llvm::function_ref<mlir::Value(Int, mlir::Value)> body);

  mlir::ModuleOp getModule();
};

template <typename Op>
Int Int::apply(Operand other) const {
  return builder->wrap(builder->make<Op>(value, mlir::Value(like(other))));
}

/// `element`, in a vector of the same shape if `type` is one.
mlir::Type withElement(mlir::Type type, mlir::Type element);

/// The bits that a number of `width` bits takes in memory, with its padding.
unsigned getStoredWidth(unsigned width);

/// Replaces `op` and erases it.
void replace(mlir::Operation *op, llvm::ArrayRef<mlir::Value> values);

/// Changes the type of `value` in place. Its existing uses get the result of
/// `restore`, which is emitted right after the definition.
void retype(Emitter &emit, mlir::Value value, mlir::Type type,
            llvm::function_ref<mlir::Value(mlir::Value)> restore);

} // namespace gpurunner

#endif // GPURUNNER_IR_EMITTER_H
