// Describes a value as JSON.

#include "IR/SourceValue.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using namespace gpurunner;

std::string SourceValue::print() const {
  return formatv("{0}", json::Value(json::Object{{"name", name},
                                                 {"element", element},
                                                 {"lanes", lanes},
                                                 {"sizes", sizes},
                                                 {"contiguous", numContiguous},
                                                 {"argument", argument},
                                                 {"from", from},
                                                 {"to", to}}));
}

std::optional<SourceValue> SourceValue::parse(StringRef symbol) {
  if (!symbol.starts_with(symbolPrefix))
    return std::nullopt;
  std::optional<json::Value> object =
      expectedToOptional(json::parse(symbol.substr(symbol.find('{'))));
  if (!object)
    return std::nullopt;
  SourceValue value;
  json::Path::Root root;
  json::ObjectMapper fields(*object, root);
  if (fields && fields.map("name", value.name) &&
      fields.map("element", value.element) &&
      fields.map("lanes", value.lanes) && fields.map("sizes", value.sizes) &&
      fields.map("contiguous", value.numContiguous) &&
      fields.map("argument", value.argument) &&
      fields.map("from", value.from) && fields.map("to", value.to))
    return value;
  return std::nullopt;
}
