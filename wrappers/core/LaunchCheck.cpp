// Says which limit a launch breaks, with both numbers.

#include "core/LaunchCheck.h"

using namespace gpurunner;

template <typename... Pieces>
static Failure refuse(const Pieces &...pieces) {
  return Failure(ExitStatus::Failed, concat(pieces...)).overLimit();
}

static Status checkAxes(const char *what, const Dim3 &size, const Dim3 &limit) {
  for (int i = 0; i < 3; ++i) {
    if (size[i] < 1)
      return refuse("the ", what, " size in ", "xyz"[i], " is ", size[i],
                    ", but must be at least 1");
    if (size[i] > limit[i])
      return refuse("the ", what, " size in ", "xyz"[i], " is ", size[i],
                    ", but the device's limit is ", limit[i]);
  }
  return {};
}

static Status checkCluster(const LaunchShape &shape, int64_t limit) {
  if (!limit)
    return Failure(ExitStatus::Unavailable, "the device has no clusters");
  GPURUNNER_TRY(checkAxes("cluster", shape.cluster, {limit, limit, limit}));
  if (volume(shape.cluster) > limit)
    return refuse("a cluster of ", joinNumbers(shape.cluster, "x"), " has ",
                  volume(shape.cluster), " blocks, but the device's limit is ",
                  limit);
  for (int i = 0; i < 3; ++i)
    if (shape.grid[i] % shape.cluster[i])
      return refuse("the grid size in ", "xyz"[i], " is ", shape.grid[i],
                    ", which is no multiple of the cluster size, ",
                    shape.cluster[i]);
  return {};
}

Status gpurunner::checkLaunch(const LaunchShape &shape,
                              const KernelInfo &kernel, const Limits &limits) {
  GPURUNNER_TRY(checkAxes("grid", shape.grid, limits.grid));
  GPURUNNER_TRY(checkAxes("block", shape.block, limits.block));
  if (volume(shape.block) > limits.threadsPerBlock)
    return refuse("a block of ", joinNumbers(shape.block, "x"), " has ",
                  volume(shape.block), " threads, but the device's limit is ",
                  limits.threadsPerBlock);
  if (kernel.requiredBlock != Dim3{} && kernel.requiredBlock != shape.block)
    return refuse("the block size is ", joinNumbers(shape.block, "x"),
                  ", but the known_block_size of '", kernel.name, "' is ",
                  joinNumbers(kernel.requiredBlock, "x"));
  for (int i = 0; i < 3 && limits.threadsPerAxis; ++i)
    if (int64_t threads = shape.grid[i] * shape.block[i];
        threads > limits.threadsPerAxis)
      return refuse("the grid has ", threads, " threads in ", "xyz"[i],
                    ", but the device's limit is ", limits.threadsPerAxis);
  if (shape.hasCluster())
    GPURUNNER_TRY(checkCluster(shape, limits.blocksPerCluster));

  int64_t dynamic = shape.dynamicWorkgroupBytes;
  if (dynamic < 0)
    return refuse("the size of dynamic workgroup memory is ", dynamic);
  int64_t total = kernel.staticWorkgroupBytes + dynamic;
  if (total > limits.workgroupBytes)
    return refuse("the kernel needs ", total, " bytes of workgroup memory",
                  dynamic && dynamic != total
                      ? concat(" (", dynamic, " of them dynamic)")
                      : "",
                  ", but the device's limit is ", limits.workgroupBytes);
  if (limits.staticWorkgroupBytes &&
      kernel.staticWorkgroupBytes > limits.staticWorkgroupBytes)
    return refuse(
        "the kernel needs ", kernel.staticWorkgroupBytes,
        " bytes of static workgroup memory, but the device's limit is ",
        limits.staticWorkgroupBytes, "; with gpu.dynamic_shared_memory it is ",
        limits.workgroupBytes);
  return {};
}
