// Puts a launch's shape and arguments into the forms that the driver takes.

#include "cuda/KernelCall.h"

#include <algorithm>
#include <bit>
#include <cstring>

using namespace gpurunner;
using namespace gpurunner::cuda;

namespace {
/// The arguments of a call, in one of the driver's two forms.
class Arguments {
public:
  Arguments(const KernelCall &call, const Api &api);
  Arguments(const Arguments &) = delete;

  void **pointers;
  void **extra = nullptr;

private:
  size_t size;
  std::array<void *, 5> packed;
  std::vector<std::byte> padded;
  std::vector<void *> places;
};
} // namespace

Arguments::Arguments(const KernelCall &call, const Api &api)
    : pointers(call.pointers), size(call.arguments.size()),
      packed{std::bit_cast<void *>(intptr_t(launchBufferPointer)),
             const_cast<std::byte *>(call.arguments.data()),
             std::bit_cast<void *>(intptr_t(launchBufferSize)), &size,
             std::bit_cast<void *>(api.launchEnd)} {
  if (call.offsets.empty()) {
    extra = size ? packed.data() : nullptr;
    return;
  }
  // Only the driver knows where a parameter goes that is aligned to over 16
  // bytes: sm_90 aligns it within a bank in which the first is at 0x210. And a
  // GPU may pad a wide integer with 16 bytes more than the host does.
  padded.resize(size + 16);
  std::ranges::copy(call.arguments, padded.begin());
  places.reserve(call.offsets.size());
  for (int64_t offset : call.offsets)
    places.push_back(&padded[offset]);
  pointers = places.data();
}

static LaunchAttribute describeCluster(const LaunchShape &shape) {
  LaunchAttribute attribute{launchClusterSize, {}};
  std::ranges::copy(shape.cluster, attribute.value);
  return attribute;
}

Status KernelCall::submit(const Context &context) const {
  const auto &[grid, block, cluster, sharedBytes] = shape;
  Arguments given(*this, context.api);
  // On a caller's stream, the context is as a rule current, and asking is much
  // quicker than setting it.
  GPURUNNER_TRY(context.enter(/*asksFirst=*/pointers != nullptr));
  if (!shape.hasCluster())
    return context.api.call(&Api::launchKernel, function, grid[0], grid[1],
                            grid[2], block[0], block[1], block[2], sharedBytes,
                            stream, given.pointers, given.extra);

  LaunchAttribute attribute = describeCluster(shape);
  LaunchConfig config{{}, {}, unsigned(sharedBytes), stream, &attribute, 1};
  std::ranges::copy(grid, config.grid);
  std::ranges::copy(block, config.block);
  return context.api.call(&Api::launchKernelEx, &config, function,
                          given.pointers, given.extra);
}

static std::string_view asText(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}

static std::string_view asText(const LaunchShape &shape) {
  static_assert(std::has_unique_object_representations_v<LaunchShape>);
  return asText(std::as_bytes(std::span(&shape, 1)));
}

// The function determines the offsets.
bool KernelCall::operator==(const KernelCall &other) const {
  return function == other.function && stream == other.stream &&
         site == other.site && asText(shape) == asText(other.shape) &&
         asText(arguments) == asText(other.arguments);
}

// Each launch pays for this, and a collision costs only a wrong guess.
uint64_t KernelCall::hash() const {
  uint64_t hash = 0;
  auto add = [&](uint64_t word) { hash = std::rotl(hash, 7) + word; };
  auto addText = [&](std::string_view text) {
    for (uint64_t word; text.size() >= sizeof(word);
         text.remove_prefix(sizeof(word))) {
      std::memcpy(&word, text.data(), sizeof(word));
      add(word);
    }
    std::ranges::for_each(text, add);
  };
  add(std::bit_cast<uint64_t>(function));
  add(std::bit_cast<uint64_t>(stream));
  add(std::bit_cast<uint64_t>(site));
  addText(asText(shape));
  addText(asText(arguments));
  return hash * 0x9e3779b97f4a7c15;
}

SavedCall::SavedCall(const KernelCall &call)
    : KernelCall(call), ownArguments(arguments.begin(), arguments.end()),
      ownOffsets(offsets.begin(), offsets.end()) {
  arguments = ownArguments;
  offsets = ownOffsets;
}

// Stream capture would be shorter, but while it lasts, the driver refuses to
// synchronize the context for any thread of the process.
Status cuda::makeGraph(const Context &context, std::span<const SavedCall> calls,
                       Handle *graph) {
  Owned<&Api::graphDestroy> chain(context);
  GPURUNNER_TRY(context.call(&Api::graphCreate, chain.out(), 0));
  Handle last = nullptr;
  for (const KernelCall &call : calls) {
    Arguments given(call, context.api);
    KernelNode node{.function = call.function,
                    .sharedBytes = unsigned(call.shape.dynamicWorkgroupBytes),
                    .pointers = given.pointers,
                    .extra = given.extra};
    std::ranges::copy(call.shape.grid, node.grid);
    std::ranges::copy(call.shape.block, node.block);
    Handle before = last;
    GPURUNNER_TRY(context.call(&Api::graphAddKernelNode, &last, chain.get(),
                               before ? &before : nullptr, before ? 1 : 0,
                               &node));
    if (call.shape.hasCluster()) {
      LaunchAttribute attribute = describeCluster(call.shape);
      GPURUNNER_TRY(context.call(&Api::graphNodeSetAttribute, last,
                                 attribute.id, attribute.value));
    }
  }
  GPURUNNER_TRY(context.call(&Api::graphInstantiate, graph, chain.get(), 0));
  return context.call(&Api::graphUpload, *graph, calls.front().stream);
}
