// The format strings of `gpu.printf`, which the compiler checks and the host
// expands.

#ifndef GPURUNNER_CORE_FORMAT_H
#define GPURUNNER_CORE_FORMAT_H

#include "contracts/Status.h"

#include <span>
#include <string_view>

namespace gpurunner {

/// What a conversion takes. Every argument travels as 64 bits: an integer
/// extended to them, or a double.
enum class FormatArgument : uint8_t { Signed, Unsigned, Float };

/// The arguments that `format` takes, in order.
Result<std::vector<FormatArgument>> parseFormat(std::string_view format);

/// Appends what printf would print, for a format that parseFormat accepts.
/// Integers print in full unless `h` or `hh` narrows them, so `%d` suits an
/// index.
void appendFormatted(std::string &text, std::string_view format,
                     std::span<const uint64_t> arguments);

} // namespace gpurunner

#endif // GPURUNNER_CORE_FORMAT_H
