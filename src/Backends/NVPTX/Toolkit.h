// The parts of a CUDA toolkit that compiling may need.

#ifndef GPURUNNER_BACKENDS_NVPTX_TOOLKIT_H
#define GPURUNNER_BACKENDS_NVPTX_TOOLKIT_H

#include "contracts/CompiledProgram.h"
#include "contracts/Status.h"

namespace gpurunner {

class Toolkit {
public:
  /// Looks only in `named`, or if that is empty, in the usual places.
  explicit Toolkit(std::string named) : named(std::move(named)) {}

  /// These append to `tried` each place where they look.
  using Paths = std::vector<std::string>;
  Result<std::string> findLibdevice(Paths *tried = nullptr) const;
  Result<std::string> findTool(const std::string &name,
                               Paths *tried = nullptr) const;
  /// For ImageUse::Listing. conda-forge has the tool in `package`.
  Result<std::string> findListingTool(const std::string &name,
                                      const char *package) const;

  /// The newest version of PTX that ptxas takes.
  Result<int64_t> getPtxVersion() const;
  /// Turns an image of PTX into one of the given format. `report`, if given,
  /// gets what ptxas says of each kernel.
  Status assemble(DeviceImage &image, const std::string &arch,
                  ImageFormat format, std::string *report = nullptr) const;
  /// The code of a cubin as text, with its line table.
  Result<std::string> disassemble(const std::string &cubin) const;

private:
  Result<std::string> find(const std::string &what, const Paths &places,
                           Paths *tried) const;

  std::string named;
};

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_NVPTX_TOOLKIT_H
