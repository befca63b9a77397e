gpurunner_add_library(
  SOURCES BlockTracker.cpp Checker.cpp Clock.cpp ClusterTracker.cpp Hooks.cpp Overlap.cpp
    PrivateMemory.cpp Races.cpp Regions.cpp Releases.cpp Reports.cpp Sanitizer.cpp Shadow.cpp
    StreamOrder.cpp
  USES core)
