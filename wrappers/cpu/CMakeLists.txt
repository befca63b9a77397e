gpurunner_add_library(
  SOURCES Barriers.cpp BlockRun.cpp BulkCopy.cpp ClusterRun.cpp CopyGroups.cpp Cores.cpp CpuDriver.cpp
    CpuQueue.cpp Divergence.cpp EmulatorCalls.cpp Fibers.cpp Grid.cpp MBarrier.cpp MBarriers.cpp
    MatrixDescriptor.cpp MatrixOps.cpp PhaseChecker.cpp TensorMap.cpp Tracing.cpp Warpgroups.cpp
  USES core sanitizer tensorcore)
