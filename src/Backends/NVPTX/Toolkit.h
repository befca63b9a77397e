// The parts of a CUDA toolkit that compiling may need.

#ifndef GPURUNNER_BACKENDS_NVPTX_TOOLKIT_H
#define GPURUNNER_BACKENDS_NVPTX_TOOLKIT_H

#include "contracts/CompiledProgram.h"
#include "contracts/Status.h"

namespace gpurunner {

class Toolkit {
public:
  /// Looks only in `path`, or if that is empty, in the usual places.
  explicit Toolkit(const std::string &path);

  Result<std::string> findLibdevice() const;
  Result<std::string> findTool(const std::string &name) const;

  /// The newest version of PTX that ptxas takes.
  Result<int64_t> getPtxVersion() const;
  /// Turns an image of PTX into one of the given format.
  Status assemble(DeviceImage &image, const std::string &arch,
                  ImageFormat format) const;

private:
  Result<std::string> find(const std::string &what,
                           std::initializer_list<std::string> places) const;

  std::vector<std::string> roots;
};

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_NVPTX_TOOLKIT_H
