// A built-in function is the only callable that the stable ABI of Python 3.11
// lets take its arguments without a tuple and a dictionary.

#include "Functions.h"
#include "Arguments.h"
#include "Arrays.h"
#include "Support/Reject.h"
#include "Tools/Bench/Bench.h"

#include "llvm/Support/FormatVariadic.h"

using namespace gpurunner;
using namespace gpurunner::python;

namespace {
/// The `__self__` of a function.
struct Binding {
  Program program;
  const Function &function;
  std::string name, doc;
  PyMethodDef definition{};
};

/// One call, from its arguments to its results. Each step returns false if it
/// has raised.
class Invocation {
public:
  explicit Invocation(const Binding &binding)
      : program(binding.program), call(binding.function),
        reader(binding.function.gpu) {}

  bool bind(const Arguments &arguments);
  bool run(Interceptor *interceptor = nullptr);
  bool check(const Status &status, const char *type = "Error") const {
    if (status.failed())
      raise(status.failure(), &program.library->getSource(), type);
    return !status.failed();
  }
  PyObject *takeResults() {
    return python::takeResults(call, reader.streamOwner.get());
  }

  const Program &program;
  Call call;
  ArrayReader reader;

private:
  bool hasWork = false;
};
} // namespace

bool Invocation::bind(const Arguments &arguments) {
  Result<bool> bound = arguments.bind(call, reader);
  if (bound.failed())
    return check(bound.failure(), "ArgumentError");
  hasWork = *bound;
  return true;
}

bool Invocation::run(Interceptor *interceptor) {
  if (!hasWork)
    return true;
  Library &library = *program.library;
  std::optional<Status> status =
      call.isOnGpu() && !call.waits && program.timeout <= 0
          ? withoutGil([&] { return library.call(call, nullptr, interceptor); })
          : callPatiently(
                [&](Interruption &interruption) {
                  return library.call(call, &interruption, interceptor);
                },
                *program.output, program.timeout);
  return status && check(reader.outlastStream()) && program.output->flush() &&
         check(*status);
}

static PyObject *callFunction(PyObject *self, PyObject *const *values,
                              Py_ssize_t count, PyObject *keywords) {
  const Binding &binding = unbox<Binding>(self);
  Invocation invocation(binding);
  if (!invocation.bind({values, size_t(count), keywords}) || !invocation.run())
    return nullptr;
  size_t numResults = binding.function.results.size();
  if (!numResults)
    Py_RETURN_NONE;
  Ref results(invocation.takeResults());
  return results && numResults == 1
             ? Py_NewRef(PyTuple_GetItem(results.get(), 0))
             : results.release();
}

static const auto callAsMethod =
    reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(callFunction));

PyObject *python::makeFunction(const Program &program,
                               const Function &function) {
  auto asText = [](const std::string &bytes) {
    return llvm::json::fixUTF8(bytes);
  };
  Ref self(box(Binding{
      program, function, asText(function.callable.signature.name),
      asText(concat(function.describe(), "\n\n",
                    function.isKernel()
                        ? "A kernel. Its keywords are grid, block, cluster, "
                          "dynamic_workgroup_memory and stream."
                        : "A host function. Its one keyword is stream."))}));
  Binding &binding = unbox<Binding>(self.get());
  binding.definition = {binding.name.c_str(), callAsMethod,
                        METH_FASTCALL | METH_KEYWORDS, binding.doc.c_str()};
  return PyCFunction_NewEx(&binding.definition, self.get(), nullptr);
}

PyObject *python::benchFunction(PyObject *, PyObject *const *values,
                                Py_ssize_t count, PyObject *keywords) {
  constexpr Py_ssize_t numOwn = 4;
  if (count < numOwn || !PyCFunction_Check(values[0]) ||
      PyCFunction_GetFunction(values[0]) != callAsMethod)
    return raise(reject("bench takes a function or a kernel of a program"),
                 nullptr, "ArgumentError");
  Bench bench({values[1] == Py_True, PyFloat_AsDouble(values[2]),
               PyFloat_AsDouble(values[3])});
  Invocation invocation(unbox<Binding>(PyCFunction_GetSelf(values[0])));
  if (PyErr_Occurred() ||
      !invocation.bind({values + numOwn, size_t(count - numOwn), keywords}))
    return nullptr;
  invocation.call.waits = true;
  auto copies = withoutGil([&] { return invocation.call.useCopies(); });
  if (copies.failed())
    return raise(copies.failure());
  if (!invocation.run(&bench))
    return nullptr;

  Ref written(PyDict_New());
  for (auto &[index, copy] : *copies) {
    Ref key(PyLong_FromSize_t(index)),
        array(toPython(std::move(copy), invocation.reader.streamOwner.get()));
    if (!array || PyDict_SetItem(written.get(), key.get(), array.get()))
      return nullptr;
  }
  std::string json =
      llvm::formatv("{0}", llvm::json::Value(toJson(bench.takeResult())));
  return Py_BuildValue("(NON)", toPython(json), written.get(),
                       invocation.takeResults());
}
