// Prints the types of arguments and results, and computes their packed size.

#include "Support/Signatures.h"

using namespace gpurunner;

std::string gpurunner::formatType(ElementType element,
                                  llvm::ArrayRef<int64_t> shape) {
  std::string text;
  for (int64_t size : shape)
    text += size == ValueType::dynamic ? "?x" : std::to_string(size) + "x";
  return text + element.spelling();
}

std::string gpurunner::formatType(const ValueType &type) {
  if (!type.isMemRef)
    return type.element;
  return concat("memref<",
                formatType(*ElementType::parse(type.element), type.shape), ">");
}

bool gpurunner::isOneNumber(const Signature &signature) {
  return signature.arguments.empty() && signature.results.size() == 1 &&
         !signature.results[0].isMemRef &&
         countWords(signature.results[0]) == 1;
}

size_t gpurunner::countWords(const ValueType &type) {
  return type.isMemRef ? 3 + 2 * type.shape.size()
                       : ElementType::parse(type.element)->numParts();
}
