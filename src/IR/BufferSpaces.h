// The address spaces of AMD's buffers, whose accesses the hardware checks.

#ifndef GPURUNNER_IR_BUFFERSPACES_H
#define GPURUNNER_IR_BUFFERSPACES_H

namespace gpurunner {

/// A buffer's descriptor, with an offset into it.
inline constexpr unsigned fatPointerSpace = 7;
/// The descriptor alone.
inline constexpr unsigned resourceSpace = 8;

} // namespace gpurunner

#endif // GPURUNNER_IR_BUFFERSPACES_H
