// Spells and measures the types of arguments and results.

#include "Support/Signatures.h"

using namespace gpurunner;

std::string gpurunner::spellType(ElementType element,
                                 llvm::ArrayRef<int64_t> shape) {
  std::string text;
  for (int64_t size : shape)
    text += size == ValueType::dynamic ? "?x" : std::to_string(size) + "x";
  return text + element.spelling();
}

std::string gpurunner::spell(const ValueType &type) {
  if (!type.isMemRef)
    return type.element;
  return concat("memref<",
                spellType(*ElementType::parse(type.element), type.shape), ">");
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
