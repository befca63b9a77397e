// The identity of each kind of reduction, exact for signed zeros and NaNs too.

#include "IR/Identities.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace gpurunner;
using Kind = vector::CombiningKind;

static APFloat getFloatIdentity(Kind kind, const llvm::fltSemantics &format) {
  switch (kind) {
  case Kind::ADD:
    return APFloat::getZero(format, /*Negative=*/true);
  case Kind::MUL:
    return APFloat::getOne(format);
  case Kind::MINIMUMF:
  case Kind::MAXIMUMF:
    return APFloat::getInf(format, /*Negative=*/kind == Kind::MAXIMUMF);
  default:
    return APFloat::getQNaN(format);
  }
}

static APInt getIntegerIdentity(Kind kind, unsigned width) {
  switch (kind) {
  case Kind::MUL:
    return {width, 1};
  case Kind::AND:
  case Kind::MINUI:
    return APInt::getAllOnes(width);
  case Kind::MINSI:
    return APInt::getSignedMaxValue(width);
  case Kind::MAXSI:
    return APInt::getSignedMinValue(width);
  default:
    return APInt::getZero(width);
  }
}

Value gpurunner::buildIdentity(Emitter &emit, Kind kind, Type type) {
  Type element = getElementTypeOrSelf(type);
  TypedAttr identity;
  if (auto real = dyn_cast<FloatType>(element))
    identity =
        FloatAttr::get(real, getFloatIdentity(kind, real.getFloatSemantics()));
  else
    identity = IntegerAttr::get(
        element,
        getIntegerIdentity(
            kind, element.isIndex() ? 64 : element.getIntOrFloatBitWidth()));
  if (auto vector = dyn_cast<VectorType>(type))
    identity = DenseElementsAttr::get(vector, identity);
  return arith::ConstantOp::create(emit, identity);
}
