// The text of values: whatever is accepted prints, and reads back equal. The
// first byte picks the element type, and the second the shape.

#include "Parsers.h"
#include "Tools/Values/Compare.h"
#include "Tools/Values/Parse.h"
#include "Tools/Values/Write.h"

using namespace gpurunner;
using namespace gpurunner::fuzz;

static Verdict checkValue(std::string_view bytes) {
  constexpr int64_t any = ValueType::dynamic;
  const char *elements[] = {"i1",    "i5",           "si8",         "ui64",
                            "index", "f16",          "bf16",        "f32",
                            "f64",   "complex<f16>", "complex<f64>"};
  const std::vector<int64_t> shapes[] = {{}, {3}, {2, 2}, {any}, {any, 2, any}};
  // A '@' would read this machine's files.
  llvm::StringRef input = bytes;
  if (input.size() < 2 || input.contains('@'))
    return Verdict::Refused;
  ValueType wanted{elements[uint8_t(input[0]) % std::size(elements)], true,
                   shapes[uint8_t(input[1]) % std::size(shapes)]};

  Result<Array> array = parseValue(input.drop_front(2), wanted, 0);
  if (array.failed())
    return Verdict::Refused;
  if (array->numElements() > 1000)
    return Verdict::Accepted;
  Result<Array> again = parseValue(formatValue(*array), wanted, 0);
  return acceptIf(!again.failed() && !compare(*again, *array, {0, 0}).failed());
}

Parser fuzz::getValueParser() {
  auto pick = [](char element, char shape) {
    return std::string{element, shape};
  };
  return {"value",
          checkValue,
          {pick(0, 1) + "1,0,1", pick(2, 2) + "[[1 -2] [3 127]]",
           pick(3, 0) + "18446744073709551615", pick(4, 4) + "1x2x3xindex=iota",
           pick(6, 3) + "4xbf16=random:7", pick(7, 1) + "3xf32=1.5e-3,-inf,nan",
           pick(10, 3) + "2xcomplex<f64>=random",
           pick(9, 1) + "1e-3-2j (0x1p-2, 3) 4j", pick(5, 3) + "7xf16"}};
}
