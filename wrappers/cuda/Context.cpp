// Keeps the calls in a context behind the launches that were held back.

#include "cuda/Context.h"
#include "cuda/Replayer.h"

using namespace gpurunner;
using namespace gpurunner::cuda;

Status Context::enter(bool asksFirst) const {
  if (replayer)
    replayer->flush();
  return asksFirst && isCurrent() ? Status() : makeCurrent();
}
