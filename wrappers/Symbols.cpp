// The table of the functions that host code can call.

#include "sparse/Symbols.h"
#include "compat/Compat.h"
#include "core/Descriptors.h"
#include "sanitizer/Sanitizer.h"

void gpurunner::addBuiltInSymbols(SymbolTable &table) {
  addAbiSymbols(table);
  addDescriptorSymbols(table);
  addLibcSymbols(table);
  addScalarUtilSymbols(table);
  addMemRefUtilSymbols(table);
  addAsyncSymbols(table);
  addMgpuSymbols(table);
  sparse::addSymbols(table);
  Sanitizer::addSymbols(table);
}
