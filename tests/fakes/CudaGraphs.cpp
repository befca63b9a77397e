// The stand-in for libcuda.so.1: graphs, which must be chains of kernels.

#include "Cuda.h"

using namespace gpurunner;
using namespace gpurunner::cuda;

namespace {
struct Node {
  Handle function;
  LaunchShape shape;
  fake::Work work;
};

using Graph = std::deque<Node>;
} // namespace

static int create(Handle *handle, Graph graph) {
  *handle = wrap(new Graph(std::move(graph)));
  ++current->live["graph"];
  return 0;
}

static int destroy(Handle graph) {
  delete &unwrap<Graph>(graph);
  --current->live["graph"];
  return 0;
}

int cuda::cuGraphCreate(Handle *graph, unsigned) {
  ENTER_CONTEXT();
  return create(graph, {});
}

int cuda::cuGraphDestroy(Handle graph) {
  ENTER_CONTEXT();
  return destroy(graph);
}

int cuda::cuGraphAddKernelNode_v2(Handle *node, Handle graph,
                                  const Handle *dependencies, size_t count,
                                  const KernelNode *kernel) {
  ENTER_CONTEXT();
  auto &nodes = unwrap<Graph>(graph);
  LaunchShape shape{
      widen(kernel->grid), widen(kernel->block), {}, kernel->sharedBytes};
  fake::Work work =
      prepareLaunch(kernel->function, shape, kernel->pointers, kernel->extra);
  if (!work || count != !nodes.empty() ||
      (count && *dependencies != wrap(&nodes.back())))
    return errorInvalidValue;
  *node = wrap(&nodes.emplace_back(kernel->function, shape, std::move(work)));
  return 0;
}

int cuda::cuGraphKernelNodeSetAttribute(Handle node, int attribute,
                                        const void *value) {
  ENTER_CONTEXT();
  if (attribute != launchClusterSize)
    return errorInvalidValue;
  unwrap<Node>(node).shape.cluster =
      widen(static_cast<const unsigned *>(value));
  return 0;
}

int cuda::cuGraphInstantiateWithFlags(Handle *executable, Handle graph,
                                      unsigned long long) {
  ENTER_CONTEXT(unwrap<Graph>(graph).size(), " kernels");
  return create(executable, unwrap<Graph>(graph));
}

int cuda::cuGraphUpload(Handle executable, Handle stream) {
  ENTER_CONTEXT();
  for (const Node &node : unwrap<Graph>(executable))
    fake::writeLog("  node " + describe(node.function, node.shape, stream));
  return 0;
}

int cuda::cuGraphLaunch(Handle executable, Handle stream) {
  const auto &nodes = unwrap<Graph>(executable);
  ENTER_CONTEXT(nodes.size(), " kernels on stream ", getStream(stream).id);
  if (&getStream(stream).device != current)
    return errorInvalidHandle;
  for (const Node &node : nodes)
    getStream(stream).launch(node.work, node.shape);
  return 0;
}

int cuda::cuGraphExecDestroy(Handle executable) {
  ENTER_CONTEXT();
  return destroy(executable);
}
