// Loads each image once for each device.

#include "core/Kernels.h"

using namespace gpurunner;

Status Kernels::loadAll(Device &device) {
  for (const DeviceImage &image : program.images) {
    for (const KernelInfo &info : image.kernels) {
      Result<const LoadedKernel *> kernel = load(device, image, info);
      if (kernel.failed())
        return kernel.failure().locate(image.site(1));
    }
  }
  return {};
}

const LoadedKernel *Kernels::findByName(Device &device, std::string_view name) {
  const auto &kernels = loaded[&device].kernels;
  auto found = kernels.find(name);
  return found == kernels.end() ? nullptr : &found->second;
}

Result<const LoadedKernel *> Kernels::find(Device &device, const char *name) {
  const LoadedKernel *&known = loaded[&device].byAddressOfName[name];
  known = known ? known : findByName(device, name);
  if (!known)
    return Failure(ExitStatus::Failed, concat("there is no kernel ", name));
  return known;
}

const DeviceImage &Kernels::adopt(DeviceImage image) {
  // The null character keeps the name distinct from every source symbol.
  image.name = concat('\0', adopted.size());
  image.limits = program.limits;
  return adopted.emplace_back(std::move(image));
}

Result<const LoadedKernel *> Kernels::load(Device &device,
                                           const DeviceImage &image,
                                           const KernelInfo &info) {
  auto &[modules, kernels, byAddressOfName] = loaded[&device];
  std::string name = image.name + "::" + info.name;
  if (auto found = kernels.find(name);
      found != kernels.end() && !info.isGuarded)
    return &found->second;

  std::unique_ptr<Module> &module = modules[&image];
  if (!module) {
    GPURUNNER_LET(fresh, device.load(image, console));
    module = std::move(fresh);
  }
  GPURUNNER_LET(kernel, module->load(info));
  LoadedKernel &entry = kernels[name];
  if (info.isGuarded)
    entry.fast = std::move(kernel);
  else
    entry = {info, &image, std::move(kernel)};
  return &entry;
}
