// Decorators for Device, Module and Queue that route ops through an
// Interceptor.

#include "Tools/Run/Interceptor.h"

using namespace gpurunner;

namespace {
class InterceptedDevice : public Device {
public:
  InterceptedDevice(std::unique_ptr<Device> inner, Interceptor &interceptor)
      : inner(std::move(inner)), interceptor(interceptor) {}

  Result<std::unique_ptr<Memory>> allocate(size_t bytes,
                                           MemoryKind kind) override {
    return device.allocate(bytes, kind);
  }
  bool canMap() const override { return device.canMap(); }
  Result<std::unique_ptr<Memory>> map(char *host, size_t bytes) override {
    return device.map(host, bytes);
  }
  bool canReach(const void *address) override {
    return device.canReach(address);
  }
  bool sharesHostMemory() const override { return device.sharesHostMemory(); }
  Status copyNow(char *to, const char *from, size_t bytes) override {
    return interceptor.intercept(
        {device, nullptr, noToken, "copy", int64_t(bytes)},
        [&] { return device.copyNow(to, from, bytes); });
  }
  Result<std::unique_ptr<Queue>> createQueue(QueueKind kind) override;
  Result<std::unique_ptr<Queue>> wrapStream(void *stream) override;
  Result<uint64_t> findCapture(void *stream) override {
    return device.findCapture(stream);
  }
  Result<std::unique_ptr<Module>> load(const DeviceImage &image,
                                       Console &own) override;
  void cancel() override { device.cancel(); }
  void flushMessages() override { device.flushMessages(); }
  Status encodeTensorMap(void *encoded, const TensorMapSpec &spec) override {
    return device.encodeTensorMap(encoded, spec);
  }

  std::unique_ptr<Device> inner;
  Device &device = *inner;
  Interceptor &interceptor;
  Console *console = nullptr;
  std::map<const Kernel *, const DeviceImage *> images;
};

class InterceptedModule : public Module {
public:
  InterceptedModule(InterceptedDevice &owner, std::unique_ptr<Module> module,
                    const DeviceImage &image)
      : owner(owner), module(std::move(module)), image(image) {}

  Result<std::unique_ptr<Kernel>> load(const KernelInfo &info) override {
    GPURUNNER_LET(kernel, module->load(info));
    owner.images[kernel.get()] = &image;
    return std::move(kernel);
  }

private:
  InterceptedDevice &owner;
  std::unique_ptr<Module> module;
  const DeviceImage &image;
};

class InterceptedQueue : public Queue {
public:
  InterceptedQueue(InterceptedDevice &owner, std::unique_ptr<Queue> queue)
      : owner(owner), queue(std::move(queue)) {}

  Status copy(char *to, const char *from, const Rows &rows) override {
    return owner.interceptor.intercept(
        {owner.device, queue.get(), token, "copy", rows.bytes * rows.count},
        [&] { return queue->copy(to, from, rows); });
  }
  Status fill(char *to, std::span<const std::byte> pattern,
              const Rows &rows) override {
    return owner.interceptor.intercept(
        {owner.device, queue.get(), token, "fill", rows.bytes * rows.count},
        [&] { return queue->fill(to, pattern, rows); });
  }
  Status launch(Kernel &kernel, const Launch &launch) override {
    return owner.interceptor.intercept(
        {owner.device, queue.get(), token, launch.info->name, 0, &kernel,
         &launch, owner.console, owner.images[&kernel]},
        [&] { return queue->launch(kernel, launch); });
  }
  Status follow(Queue &other) override { return queue->follow(other); }
  Status drain() override { return queue->drain(); }
  Result<std::unique_ptr<Timestamp>> stamp() override { return queue->stamp(); }
  Status batch(const std::function<Status()> &issue) override {
    return queue->batch(issue);
  }
  Status call(const std::function<Status()> &task) override {
    return queue->call(task);
  }
  void lendTo(Token next) override {
    token = next;
    queue->lendTo(next);
  }
  Queue &unwrap() override { return queue->unwrap(); }

private:
  InterceptedDevice &owner;
  std::unique_ptr<Queue> queue;
  Token token = noToken;
};
} // namespace

Result<std::unique_ptr<Queue>> InterceptedDevice::createQueue(QueueKind kind) {
  GPURUNNER_LET(queue, device.createQueue(kind));
  return std::make_unique<InterceptedQueue>(*this, std::move(queue));
}

Result<std::unique_ptr<Queue>> InterceptedDevice::wrapStream(void *stream) {
  GPURUNNER_LET(queue, device.wrapStream(stream));
  return std::make_unique<InterceptedQueue>(*this, std::move(queue));
}

Result<std::unique_ptr<Module>>
InterceptedDevice::load(const DeviceImage &image, Console &own) {
  console = &own;
  GPURUNNER_LET(module, device.load(image, own));
  return std::make_unique<InterceptedModule>(*this, std::move(module), image);
}

std::unique_ptr<Device>
gpurunner::interceptDevice(std::unique_ptr<Device> device,
                           Interceptor &interceptor) {
  return std::make_unique<InterceptedDevice>(std::move(device), interceptor);
}
