// Turns the buffers that a function returns into arrays of the caller's.

#ifndef GPURUNNER_TOOLS_EMBED_RESULTS_H
#define GPURUNNER_TOOLS_EMBED_RESULTS_H

#include "Tools/Embed/Call.h"

namespace gpurunner {

/// Fills in `call.arrays`, which are on the GPU if the call is, and else on the
/// host. It is a part of the call, and so fails the current run if it fails.
void takeResults(Call &call);

/// Tells the sanitizer of the current run that `buffer` is the caller's, for
/// the time being or for good.
void declareForeign(const Buffer &buffer);
void forgetForeign(const Buffer &buffer);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_EMBED_RESULTS_H
