// Runs lld in process. It needs files for input and output, and a lock because
// it keeps global state.

#include "Backends/AMDGPU/Linker.h"
#include "Support/Files.h"
#include "Support/Tools.h"

#include "lld/Common/Driver.h"

#include <mutex>

LLD_HAS_DRIVER(elf)

using namespace gpurunner;

/// lld's LTO refers to every LLVM backend and to Polly. It never gets bitcode,
/// so cmake/StaticLLVM.cmake resolves those symbols to this stub.
extern "C" void gpurunnerNotLinked() {}

Result<std::string> gpurunner::linkCodeObject(const std::string &object) {
  GPURUNNER_LET(directory, TemporaryDirectory::create());
  std::string input = directory->getPath("kernels.o");
  std::string output = directory->getPath("kernels.hsaco");
  GPURUNNER_TRY(writeFile(input, object));

  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  std::string log;
  llvm::raw_string_ostream stream(log);
  lld::Result result =
      lld::lldMain({"ld.lld", "-shared", "--no-undefined", "--threads=1",
                    input.c_str(), "-o", output.c_str()},
                   stream, stream, {{lld::Gnu, &lld::elf::link}});
  if (result.retCode != 0)
    return Failure(ExitStatus::Rejected, "cannot link the kernels: " +
                                             llvm::StringRef(log).trim().str());
  return readFile(output);
}
