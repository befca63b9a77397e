// The functions that the runtime offers to compiled code, by name.

#ifndef GPURUNNER_CORE_SYMBOLS_H
#define GPURUNNER_CORE_SYMBOLS_H

#include "contracts/RuntimeCalls.h"

#include <string>
#include <unordered_map>

namespace gpurunner {

class SymbolTable {
public:
  struct Symbol {
    void *address = nullptr;
    CallFlags flags = NoFlags;
  };

  void add(std::string name, Symbol symbol) {
    symbol.flags = symbol.flags | groupFlags;
    symbols.emplace(std::move(name), symbol);
  }
  template <typename Function>
  void add(std::string name, Function *function, CallFlags flags = NoFlags) {
    add(std::move(name), {reinterpret_cast<void *>(function), flags});
  }
  /// Gives `flags` to all that `addAll` adds.
  void addGroup(void (*addAll)(SymbolTable &), CallFlags flags) {
    groupFlags = flags;
    addAll(*this);
    groupFlags = NoFlags;
  }

  /// Its address is null if there is no such symbol.
  Symbol find(const std::string &name) const {
    auto found = symbols.find(name);
    return found == symbols.end() ? Symbol() : found->second;
  }

private:
  std::unordered_map<std::string, Symbol> symbols;
  CallFlags groupFlags = NoFlags;
};

/// Adds the per-run replacements for `malloc`, `free`, `printf`, `exit`, etc.
void addLibcSymbols(SymbolTable &table);

} // namespace gpurunner

#endif // GPURUNNER_CORE_SYMBOLS_H
