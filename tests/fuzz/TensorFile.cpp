// Matrix Market and FROSTT files: each entry is whole, and within the sizes.

#include "sparse/TensorFile.h"
#include "Parsers.h"
#include "Tools/Worker/Channel.h"

#include <sys/mman.h>

using namespace gpurunner;
using namespace gpurunner::fuzz;
using sparse::TensorFile;

static Verdict checkTensorFile(std::string_view input) {
  Descriptor memory(memfd_create("tensor", MFD_CLOEXEC));
  if (write(memory.get(), input.data(), input.size()) != std::ssize(input))
    return Verdict::Wrong;
  Result<TensorFile> file =
      TensorFile::read(concat("/proc/self/fd/", memory.get()),
                       /*wantsComplex=*/input.size() % 2);
  if (file.failed())
    return Verdict::Refused;

  size_t rank = file->sizes.size(), entries = file->countEntries();
  for (size_t i = 0; i < file->coordinates.size(); ++i)
    if (file->coordinates[i] >= file->sizes[i % rank])
      return Verdict::Wrong;
  bool isComplex = file->field == TensorFile::Field::Complex;
  return acceptIf(file->coordinates.size() == rank * entries &&
                  file->lines.size() == entries &&
                  file->imaginaries.size() == (isComplex ? entries : 0));
}

Parser fuzz::getTensorFileParser() {
  std::string banner = "%%MatrixMarket matrix coordinate ";
  return {
      "tensor_file",
      checkTensorFile,
      {banner + "real general\n% comment\n2 3 2\n1 1 1.5\n2 3 -4e2\n",
       banner + "complex symmetric\r\n2 2 1\r\n2 1 1 -1\r\n",
       banner + "pattern general\n2 2 1\n1 2",
       banner + "integer skew-symmetric\n3 3 2\n2 1 5\n3 1 -2\n",
       "%%MatrixMarket matrix array complex hermitian\n2 2\n1 0\n2 3\n4 0\n",
       "# FROSTT\n3 2\n2 3 4\n1 1 1 7\n2 3 4 0.5\n"}};
}
