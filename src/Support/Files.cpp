// Whole-file I/O. Writes are atomic, through a temporary file and a rename.

#include "Support/Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdio>
#include <filesystem>
#include <random>
#include <sys/param.h>

using namespace gpurunner;
using namespace llvm;
namespace fs = llvm::sys::fs;

static Failure cannot(const char *verb, const Twine &path,
                      std::error_code error) {
  return {ExitStatus::Rejected,
          concat("cannot ", verb, " '", path.str(), "': ", error.message())};
}

Result<std::string> gpurunner::readFile(const Twine &path) {
  Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file)
    return cannot("read", path, errorToErrorCode(file.takeError()));
  scope_exit closer([&] { (void)fs::closeFile(*file); });

  // Avoid mmap: truncation of a mapped file would raise SIGBUS.
  fs::file_status status;
  std::string bytes(fs::status(*file, status) ? 1 : status.getSize() + 1, 0);
  for (size_t filled = 0;;) {
    if (filled == bytes.size())
      bytes.resize(2 * filled + fs::DefaultReadChunkSize);
    Expected<size_t> count = fs::readNativeFile(
        *file, MutableArrayRef(&bytes[filled], bytes.size() - filled));
    if (!count)
      return cannot("read", path, errorToErrorCode(count.takeError()));
    filled += *count;
    if (!*count) {
      bytes.resize(filled);
      return std::move(bytes);
    }
  }
}

/// Clears the error, which would otherwise be fatal in ~raw_fd_ostream.
static std::error_code writeAll(raw_fd_ostream &stream, StringRef bytes) {
  stream << bytes;
  stream.flush();
  std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

Status gpurunner::replaceFile(const std::string &path, StringRef bytes,
                              std::optional<unsigned> mode) {
  // LLVM's own temporary files would take each '%' in the path for a wildcard.
  constexpr size_t maxStem = 200;
  SmallString<128> temporary = sys::path::parent_path(path);
  sys::path::append(temporary,
                    formatv("{0}.{1:x-8}.tmp",
                            sys::path::filename(path).take_front(maxStem),
                            std::random_device()()));
  int descriptor = -1;
  std::error_code error =
      fs::openFileForWrite(temporary, descriptor, fs::CD_CreateNew);
  if (error)
    return cannot("write", path, error);
  // Some file systems have no permissions.
  if (mode)
    (void)fs::setPermissions(descriptor, fs::perms(*mode));
  raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  error = writeAll(stream, bytes);
  error = error ? error : fs::rename(temporary, path);
  if (!error)
    return {};
  (void)fs::remove(temporary);
  return cannot("write", path, error);
}

/// Whether `path` names one of this process's open descriptors.
static bool isOpenFile(StringRef path) {
  return path == "-" || path.starts_with("/dev/std") ||
         path.starts_with("/dev/fd/") || path.starts_with("/proc/");
}

static Status appendTo(const std::string &path, StringRef bytes) {
  std::fflush(stdout);
  std::error_code error;
  raw_fd_ostream stream(path == "/dev/stdout" ? "-" : path, error,
                        fs::OF_Append);
  error = error ? error : writeAll(stream, bytes);
  return error ? cannot("write", path, error) : Status();
}

/// Unlike real_path(), this resolves dangling symbolic links.
static std::string followLinks(std::filesystem::path path) {
  std::error_code error;
  for (int links = 0; links < MAXSYMLINKS && is_symlink(path, error); ++links)
    path = path.parent_path() / read_symlink(path, error);
  return path;
}

Status gpurunner::writeFile(const Twine &name, StringRef bytes,
                            bool isExecutable) {
  std::string path = name.str();
  fs::file_status status;
  bool exists = !fs::status(path, status);
  if (isOpenFile(path) || (exists && !fs::is_regular_file(status)))
    return appendTo(path, bytes);

  std::optional<unsigned> mode;
  if (isExecutable)
    mode = fs::all_all & ~fs::getUmask();
  else if (exists)
    mode = status.permissions() & fs::all_all;
  return replaceFile(followLinks(path), bytes, mode);
}

Status gpurunner::requireRereadable(const std::string &path,
                                    const char *reader) {
  if (bool isOther = false;
      path != "-" && (fs::is_other(path, isOther) || !isOther))
    return {};
  return Failure(
      ExitStatus::Rejected,
      concat(reader, " reads '", path,
             "' more than once, so it must be a file and not a pipe"));
}

Status gpurunner::createDirectory(const Twine &path) {
  std::error_code error = fs::create_directories(path);
  return error ? cannot("create", path, error) : Status();
}

std::optional<std::string>
gpurunner::findFile(std::span<const std::string> folders,
                    const std::vector<std::string> &names,
                    std::vector<std::string> *tried) {
  for (const std::string &folder : folders) {
    for (const std::string &name : names) {
      std::string path = concat(folder, "/", name);
      if (tried)
        tried->push_back(path);
      if (fs::exists(path))
        return path;
    }
  }
  return std::nullopt;
}
