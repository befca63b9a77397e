// Maps file extensions to formats. Raw is not the default, since any file of
// the right size would then be accepted.

#include "Tools/Values/FileFormat.h"
#include "Support/Reject.h"

#include "llvm/ADT/StringSwitch.h"

using namespace gpurunner;

Result<FileFormat> gpurunner::getFileFormat(llvm::StringRef path) {
  std::string name = path.lower();
  if (auto format = llvm::StringSwitch<std::optional<FileFormat>>(name)
                        .EndsWith(".npy", FileFormat::Npy)
                        .EndsWith(".txt", FileFormat::Text)
                        .EndsWith(".csv", FileFormat::Csv)
                        .EndsWith(".tsv", FileFormat::Tsv)
                        .EndsWith(".bin", FileFormat::Raw)
                        .EndsWith(".raw", FileFormat::Raw)
                        .Default(std::nullopt))
    return *format;
  if (name.ends_with(".npz"))
    return reject(path.str(), ": needs a .npy file, and not a .npz archive")
        .note("take one array out of an archive as in "
              "np.save('a.npy', np.load('a.npz')['arr_0'])");
  return reject("the name '", path.str(),
                "' tells no format; use .npy, or .txt, .csv or .tsv for text, "
                "or .bin or .raw for raw bytes");
}
