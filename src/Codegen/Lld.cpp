// Runs lld in process. It needs files for input and output, and a lock because
// it keeps global state.

#include "Codegen/Lld.h"
#include "Support/Files.h"

#include "lld/Common/Driver.h"

#include <mutex>

LLD_HAS_DRIVER(elf)

using namespace gpurunner;

/// lld's LTO refers to every LLVM backend and to Polly. It never gets bitcode,
/// so cmake/StaticLLVM.cmake resolves those symbols to this stub.
extern "C" void gpurunnerNotLinked() {}

Result<std::string>
gpurunner::linkSharedObject(std::string object,
                            llvm::ArrayRef<std::string> arguments,
                            const TemporaryDirectory &scratch) {
  std::string input = scratch.getPath("code.o");
  std::string output = scratch.getPath("code.so");
  // The object may hold large weights, so it is not kept beside the result.
  GPURUNNER_TRY(writeFile(input, std::string(std::move(object))));
  std::vector<const char *> command = {
      "ld.lld", "-shared", "--threads=1", input.c_str(), "-o", output.c_str()};
  for (const std::string &argument : arguments)
    command.push_back(argument.c_str());

  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  std::string log;
  llvm::raw_string_ostream stream(log);
  if (lld::lldMain(command, stream, stream, {{lld::Gnu, &lld::elf::link}})
          .retCode != 0)
    return Failure(ExitStatus::Rejected,
                   "linking failed: " + llvm::StringRef(log).trim().str());
  return readFile(output);
}
