// The extension module `mlir_gpu_runner._native`: the steps that load a
// program, and the table of all its functions. _native.pyi declares those.

#include "ArrayReader.h"
#include "Arrays.h"
#include "Functions.h"
#include "Options/Definitions.h"
#include "Target/TargetJson.h"

#include "llvm/Support/raw_ostream.h"

using namespace gpurunner;
using namespace gpurunner::python;

/// Converters for `O&`. A path need not be UTF-8, so all text comes as bytes.
static int readText(PyObject *bytes, void *result) {
  char *data = nullptr;
  Py_ssize_t size = 0;
  if (PyBytes_AsStringAndSize(bytes, &data, &size))
    return 0;
  static_cast<std::string *>(result)->assign(data, size);
  return 1;
}

static int readTexts(PyObject *list, void *result) {
  auto &texts = *static_cast<std::vector<std::string> *>(result);
  for (Py_ssize_t i = 0; i < PyList_Size(list); ++i)
    if (!readText(PyList_GetItem(list, i), &texts.emplace_back()))
      return 0;
  return !PyErr_Occurred();
}

/// `text` is null if `name` is a file to read.
static Result<Source> readSource(const std::string &name, const char *text,
                                 size_t size,
                                 llvm::ArrayRef<std::string> definitions) {
  GPURUNNER_LET(defined, Definitions::parse(definitions));
  GPURUNNER_LET(source, text ? Source::adopt({text, text + size}, name)
                             : Source::read(name));
  if (definitions.empty() || source.isBytecode())
    return std::move(source);
  return Source::fromText(defined.apply(source.getContents()), name);
}

static PyObject *openProgram(PyObject *, PyObject *positional,
                             PyObject *named) {
  static const char *keywords[] = {
      "name",      "text",      "runner",    "arguments",     "defines",
      "device",    "target",    "cache_dir", "no_cache",      "shared_libs",
      "cuda_path", "rocm_path", "sanitize",  "sync_launches", "schedule_seed",
      "timeout",   nullptr};
  std::string name, device, target, rocmPath;
  const char *text = nullptr;
  Py_ssize_t size = 0;
  std::vector<std::string> definitions;
  int hasNoCache = 0, sanitize = 0, syncLaunches = 0;
  LibraryOptions options;
  Program program{nullptr, std::make_shared<PythonOutput>()};
  if (!PyArg_ParseTupleAndKeywords(
          positional, named, "O&z#O&O&O&O&O&O&pO&O&O&ppKd",
          const_cast<char **>(keywords), readText, &name, &text, &size,
          readText, &options.runner, readTexts, &options.arguments, readTexts,
          &definitions, readText, &device, readText, &target, readText,
          &options.cacheDirectory, &hasNoCache, readTexts,
          &options.sharedLibraries, readText, &options.cudaPath, readText,
          &rocmPath, &sanitize, &syncLaunches, &options.scheduleSeed,
          &program.timeout))
    return nullptr;
  options.sanitize = sanitize;
  options.syncLaunches = syncLaunches;
  options.output = program.output;
  if (hasNoCache || options.cacheDirectory.empty())
    options.cacheDirectory = hasNoCache ? "" : Cache::getDefaultDirectory();

  Status status = withoutGil([&]() -> Status {
    GPURUNNER_LET(choice, DeviceChoice::parse(device, target, rocmPath));
    options.device = std::move(choice);
    GPURUNNER_LET(source, readSource(name, text, size, definitions));
    // Unloading a program waits for the device.
    program.library = {
        new Library(std::move(source), std::move(options)),
        [](Library *library) { withoutGil([&] { delete library; }); }};
    return program.library->open();
  });
  return status.failed() ? raise(status.failure()) : box(std::move(program));
}

static PyObject *getRequest(PyObject *, PyObject *handle) {
  Library &library = *unbox<Program>(handle).library;
  if (withoutGil([&] { return library.findInCache(); }))
    Py_RETURN_NONE;
  std::string request = library.getRequest();
  return PyBytes_FromStringAndSize(request.data(), std::ssize(request));
}

static PyObject *getSource(PyObject *, PyObject *handle) {
  llvm::StringRef text =
      unbox<Program>(handle).library->getSource().getContents();
  return PyBytes_FromStringAndSize(text.data(), std::ssize(text));
}

template <typename Items, typename Convert>
static PyObject *toList(const Items &items, const Convert &convert) {
  Ref list(PyList_New(0));
  for (const auto &item : items)
    if (Ref value{convert(item)};
        !value || PyList_Append(list.get(), value.get()))
      return nullptr;
  return list.release();
}

static PyObject *evaluateDefinitions(PyObject *, PyObject *list) {
  std::vector<std::string> texts;
  if (!readTexts(list, &texts))
    return nullptr;
  Result<Definitions> defined = Definitions::parse(texts);
  if (defined.failed())
    return raise(defined.failure());
  return toList(defined->values,
                [](const auto &one) { return toPython(one.second); });
}

static PyObject *loadProgram(PyObject *, PyObject *arguments) {
  PyObject *handle = nullptr;
  const char *reply = nullptr;
  Py_ssize_t size = 0;
  if (!PyArg_ParseTuple(arguments, "Oz#", &handle, &reply, &size))
    return nullptr;
  const Program &program = unbox<Program>(handle);
  Library &library = *program.library;
  auto notes = withoutGil([&]() -> Result<std::vector<Diagnostic>> {
    if (reply)
      GPURUNNER_TRY(library.accept({reply, size_t(size)}));
    return library.load();
  });
  if (!program.output->flush())
    return nullptr;
  if (notes.failed())
    return raise(notes.failure(), &library.getSource());

  auto describeNote = [&](const Diagnostic &note) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    print(stream, note, &library.getSource());
    return Py_BuildValue("(NN)",
                         PyBool_FromLong(note.severity == Severity::Warning),
                         toPython(text));
  };
  auto describeFunction = [&](const Function &function) {
    const Callable &callable = function.callable;
    return Py_BuildValue(
        "(NNNN)", toPython(callable.module), toPython(callable.signature.name),
        toPython(callable.refusal),
        callable.signature.symbol.empty() ? Py_NewRef(Py_None)
                                          : makeFunction(program, function));
  };
  const ChosenDevice &device = library.getDevice();
  DeviceKind kind = device.platform.kind;
  return Py_BuildValue(
      "(NNN)",
      toPython(isHost(kind) ? getName(kind)
                            : concat(getName(kind), ":", device.ordinal)),
      toList(*notes, describeNote),
      toList(library.getFunctions(), describeFunction));
}

template <void (*Procedure)()>
static PyObject *callProcedure(PyObject *, PyObject *) {
  withoutGil(Procedure);
  Py_RETURN_NONE;
}

template <typename Function>
static PyCFunction asMethod(Function *function) {
  return reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(function));
}

// Python chooses the name.
// NOLINTNEXTLINE(readability-identifier-naming, bugprone-reserved-identifier)
PyMODINIT_FUNC PyInit__native() {
  static PyMethodDef functions[] = {
      {"open", asMethod(openProgram), METH_VARARGS | METH_KEYWORDS},
      {"get_request", getRequest, METH_O},
      {"get_source", getSource, METH_O},
      {"evaluate", evaluateDefinitions, METH_O},
      {"load", loadProgram, METH_VARARGS},
      {"bench", asMethod(benchFunction), METH_FASTCALL | METH_KEYWORDS},
      {"describe", describeArray, METH_O},
      {"copy", copyArray, METH_VARARGS},
      {"export", exportArray, METH_VARARGS},
      {"compare", compareArray, METH_VARARGS},
      {"release_memory", callProcedure<SharedGpu::trimAll>, METH_NOARGS},
      {"stop_releasing_arrays", callProcedure<stopReleasingArrays>,
       METH_NOARGS},
      {}};
  static PyModuleDef definition = {
      PyModuleDef_HEAD_INIT, "mlir_gpu_runner._native", nullptr, -1, functions};
  Ref module(PyModule_Create(&definition));
  if (!module ||
      PyModule_AddStringConstant(module.get(), "VERSION", GPURUNNER_VERSION) ||
      PyModule_AddStringConstant(module.get(), "SUBCOMMAND", embedSubcommand))
    return nullptr;
  return module.release();
}
