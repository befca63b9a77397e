// Chooses the C names of exports and generates their header. A header is
// self-contained, and several can be included together.

#include "Emit/Exports.h"
#include "Support/Signatures.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/Regex.h"

#include <gnu/lib-names.h>

using namespace gpurunner;
using llvm::StringRef;

static constexpr char commonHeader[] = {
#include "PublicHeader.inc"
};

/// C and C++ keywords, except those that start with an underscore.
static constexpr llvm::StringLiteral keywords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch "
    "char char16_t char32_t char8_t class co_await co_return co_yield compl "
    "concept const const_cast consteval constexpr constinit continue "
    "decltype default delete do double dynamic_cast else enum explicit "
    "export extern false float for friend goto if inline int long main "
    "mutable namespace new noexcept not not_eq nullptr operator or or_eq "
    "private protected public register reinterpret_cast requires restrict "
    "return short signed sizeof static static_assert static_cast struct "
    "switch template this thread_local throw true try typedef typeid "
    "typename typeof union unsigned using virtual void volatile wchar_t "
    "while xor xor_eq ";

/// What the standard headers and the compilers define, and no library exports.
static constexpr llvm::StringLiteral macros =
    " EDOM EILSEQ EOF ERANGE FILE I INFINITY NAN NULL alloca assert "
    "at_quick_exit atexit complex errno fpclassify isfinite isgreater "
    "isgreaterequal isless islessequal islessgreater isnormal isunordered "
    "linux noreturn offsetof pthread_atfork signbit std unix va_arg va_copy "
    "va_end va_list va_start ";

/// An export with such a name would interpose on the C library's function.
static bool isInCLibrary(StringRef name) {
  // dlsym on libm also searches libc, its dependency.
  static auto library = llvm::sys::DynamicLibrary::getLibrary(LIBM_SO);
  return library.getAddressOfSymbol(name.str().c_str());
}

/// Whether the language, the C library or our runtime reserves `name`.
static bool isTaken(StringRef name) {
  static const llvm::Regex isLimit("^[A-Z0-9_]+_(MIN|MAX|WIDTH|C)$");
  std::string word = concat(" ", name.str(), " ");
  return isLimit.match(name) || keywords.contains(word) ||
         macros.contains(word) || isInCLibrary(name) || name.ends_with("_t") ||
         name.starts_with_insensitive("gpurunner") ||
         name.starts_with("memref_") || name.starts_with("mgpu");
}

static std::string toIdentifier(std::string text) {
  std::ranges::replace_if(text, std::not_fn(llvm::isAlnum), '_');
  return text;
}

Result<std::vector<std::string>>
gpurunner::nameExports(const CompiledProgram &program) {
  std::vector<std::string> names;
  llvm::StringSet<> taken;
  for (const Signature &signature : program.host.exports) {
    // The prepare pipeline appends '$' to names that clash with the C library.
    std::string name = toIdentifier(StringRef(signature.name).rtrim('$').str());
    if (name != signature.name || name.empty() || !llvm::isAlpha(name[0]) ||
        isTaken(name))
      name.insert(0, "mlir_");
    if (!taken.insert(name).second)
      return Failure(
          ExitStatus::Rejected,
          concat("this function and another would both be '", name, "' in C"),
          program.site(signature.site));
    names.push_back(std::move(name));
  }
  return names;
}

static std::string getCTypeName(ElementType element) {
  if (element.isBool())
    return "bool";
  if (element.isFloat() && element.bits >= 32)
    return element.bits == 32 ? "float" : "double";
  bool isUnsigned =
      element.isFloat() || element.kind == ElementType::Kind::Unsigned;
  return concat(isUnsigned ? "uint" : "int", 8 * element.partBytes(), "_t");
}

namespace {
struct HeaderWriter {
  void addParameters(llvm::ArrayRef<ValueType> types, bool areResults);

  /// The typedefs of descriptors, by their names.
  std::map<std::string, std::string> descriptors;
  std::vector<std::string> parameters, meanings;
};
} // namespace

void HeaderWriter::addParameters(llvm::ArrayRef<ValueType> types,
                                 bool areResults) {
  for (auto [i, type] : llvm::enumerate(types)) {
    ElementType element = *ElementType::parse(type.element);
    std::string name = concat(areResults ? "ret" : "arg", i),
                number = getCTypeName(element);
    meanings.push_back(concat(name, ": ", formatType(type)));
    if (!type.isMemRef) {
      for (int64_t part = 0; part < element.numParts(); ++part)
        parameters.push_back(concat(number, areResults ? " *" : " ", name,
                                    !element.isComplex ? ""
                                    : part             ? "_imag"
                                                       : "_real"));
      continue;
    }
    size_t rank = type.shape.size();
    std::string descriptor =
        concat("memref_", rank, "d_",
               toIdentifier(StringRef(type.element).rtrim('>').str()));
    descriptors[descriptor] =
        rank ? concat("GPURUNNER_MEMREF(", number, ", ", rank, ")")
             : concat("GPURUNNER_MEMREF_0D(", number, ")");
    parameters.push_back(
        concat(areResults ? "" : "const ", descriptor, " *", name));
  }
}

Result<std::string> gpurunner::buildHeader(const CompiledProgram &program) {
  GPURUNNER_LET(names, nameExports(program));
  HeaderWriter writer;
  std::string functions;
  for (auto [signature, name] : llvm::zip_equal(program.host.exports, names)) {
    writer.parameters = writer.meanings = {};
    writer.addParameters(signature.arguments, /*areResults=*/false);
    writer.addParameters(signature.results, /*areResults=*/true);
    if (!writer.meanings.empty())
      functions += concat("/* ", llvm::join(writer.meanings, ", "), " */\n");
    functions +=
        concat("const GpuRunnerError *", name, "(",
               writer.parameters.empty() ? "void"
                                         : llvm::join(writer.parameters, ", "),
               ");\n\n");
  }

  std::string text =
      concat("/* Written by mlir-gpu-runner. */\n\n", commonHeader, "\n");
  for (const auto &[name, type] : writer.descriptors)
    text += concat("#ifndef GPURUNNER_HAS_", name, "\n#define GPURUNNER_HAS_",
                   name, "\ntypedef ", type, " ", name, ";\n#endif\n\n");
  return concat(text, "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n",
                functions, "#ifdef __cplusplus\n}\n#endif\n");
}
