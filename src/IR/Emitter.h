// Builds integer arithmetic and calls in few words, for the expansions.

#ifndef GPURUNNER_IR_EMITTER_H
#define GPURUNNER_IR_EMITTER_H

#include "IR/Search.h"
#include "contracts/RuntimeCalls.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

class Emitter;

/// An integer, an index or a vector of them, whose operators build ops. They
/// take it to be unsigned.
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

  /// For a condition. One of the two must be a value.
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

  /// The one result of a new `Op`, folded if it can be.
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
  /// The other way, to numbers of the type `element`.
  mlir::Value fromBits(Int bits, mlir::Type element);

  /// Calls the runtime. An `index` may stand for a 64-bit argument.
  mlir::Value call(RuntimeCall callee,
                   llvm::ArrayRef<mlir::Value> arguments = {});
  /// Calls any other external function, which this declares if need be.
  mlir::Value call(llvm::StringRef name, mlir::Type result,
                   llvm::ArrayRef<mlir::Value> arguments);
  /// A pointer to a constant copy of `text`, followed by a null.
  mlir::Value string(llvm::StringRef text);
  /// A pointer to room for `type` in the function's frame, which does not grow
  /// if the op is in a loop.
  mlir::Value stackSlot(mlir::Type type);
  /// A new static buffer in workgroup memory.
  mlir::Value workgroupBuffer(llvm::ArrayRef<int64_t> shape,
                              mlir::Type element);
  mlir::Value workgroupBuffer(mlir::MemRefType type, int64_t alignment = 0);
  /// An LLVM pointer to an element of a strided memref.
  mlir::Value elementAddress(mlir::Value memref, mlir::ValueRange indices);
  /// Sees `value` as another type, across a conversion that is yet to come.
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

/// Gives `value` another type, and its users what `restore` builds of it, right
/// after its definition.
void retype(Emitter &emit, mlir::Value value, mlir::Type type,
            llvm::function_ref<mlir::Value(mlir::Value)> restore);

} // namespace gpurunner

#endif // GPURUNNER_IR_EMITTER_H
