// Writes the kinds of output that are a whole program.

#ifndef GPURUNNER_EMIT_PROGRAM_H
#define GPURUNNER_EMIT_PROGRAM_H

#include "Emit/Emit.h"
#include "loader/Package.h"

namespace gpurunner {

/// `package` has the images, and `program` the rest.
Status writeProgram(const EmitRequest &request, CompiledProgram program,
                    Package package);

} // namespace gpurunner

#endif // GPURUNNER_EMIT_PROGRAM_H
