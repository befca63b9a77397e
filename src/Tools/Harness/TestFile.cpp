// Parses and evaluates test directives: whole-line `// NAME: value` comments.

#include "Tools/Harness/TestFile.h"
#include "Tools/Worker/Worker.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace gpurunner;
using namespace llvm;

static Status
visitDirectives(StringRef text,
                function_ref<Status(uint32_t, StringRef, StringRef)> visit) {
  uint32_t number = 0;
  for (StringRef line : split(text, '\n')) {
    ++number;
    StringRef comment = line.trim();
    if (!comment.starts_with("//"))
      continue;
    comment = comment.ltrim('/').ltrim();
    StringRef name = comment.take_while([](char c) {
      return isUpper(c) || isDigit(c) || c == '-' || c == '_';
    });
    StringRef value = comment.drop_front(name.size());
    if (name.size() > 1 && isUpper(name.front()) && value.consume_front(":"))
      GPURUNNER_TRY(visit(number, name, value.trim()));
  }
  return {};
}

/// Splits as a shell would. `%s` is the test's path, and `%S` its folder.
static void appendWords(std::vector<std::string> &words, StringRef text,
                        StringRef path) {
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  SmallVector<const char *> tokens;
  cl::TokenizeGNUCommandLine(text, saver, tokens);
  SmallString<128> absolute(path);
  (void)sys::fs::make_absolute(absolute);
  for (StringRef token : tokens) {
    std::string &word = words.emplace_back();
    while (!token.empty()) {
      if (token.consume_front("%s")) {
        word += absolute.str();
      } else if (token.consume_front("%S")) {
        word += sys::path::parent_path(absolute);
      } else {
        word += token.front();
        token = token.drop_front(token.starts_with("%%") ? 2 : 1);
      }
    }
  }
}

Status TestFile::readDirectives() {
  return visitDirectives(
      source.getContents(),
      [&](uint32_t line, StringRef name, StringRef value) -> Status {
        auto refuse = [&](const std::string &text) {
          return Failure(ExitStatus::Rejected, text, {line, 1});
        };
        if (name == "ANALYZE" && value.empty())
          return refuse("ANALYZE takes options, such as --max workgroup=1x");
        if (name == "ANALYZE")
          appendWords(analysisArguments, value, source.getName());
        if (name == "ARGS")
          appendWords(arguments, value, source.getName());
        if (name == "ENV") {
          appendWords(environment, value, source.getName());
          for (StringRef variable : environment)
            if (!variable.contains('=') || variable.starts_with("="))
              return refuse("ENV takes words of the form NAME=VALUE");
        }
        if (name == "EXIT" && (value.getAsInteger(10, exitStatus.emplace()) ||
                               *exitStatus < 0 || *exitStatus > UINT8_MAX))
          return refuse("EXIT takes a status from 0 to 255");
        if (name == "EXPECT-ERROR-LINE" &&
            value.getAsInteger(10, errorLine.emplace()))
          return refuse("EXPECT-ERROR-LINE takes the number of a line");

        std::vector<std::string> *conditions =
            name == "REQUIRES"      ? &required
            : name == "UNSUPPORTED" ? &unsupported
            : name == "XFAIL"       ? &expectedToFail
                                    : nullptr;
        for (StringRef condition : split(value, ',')) {
          if (!conditions || condition.trim().empty())
            continue;
          if (Result<bool> parsed = evaluateCondition(condition.trim(), {});
              parsed.failed())
            return refuse(parsed.failure().error.text);
          conditions->push_back(condition.trim().str());
        }
        return {};
      });
}

void TestFile::substitute(const Definitions &definitions) {
  source = Source::fromText(definitions.apply(source.getContents()),
                            source.getName());
  for (std::string &variable : environment)
    variable = definitions.apply(variable);
}

std::string TestFile::findSkipReason(const Features &features) const {
  for (const std::string &condition : required)
    if (!*evaluateCondition(condition, features))
      return "requires " + condition;
  for (const std::string &condition : unsupported)
    if (*evaluateCondition(condition, features))
      return "unsupported on " + condition;
  return "";
}

bool TestFile::isExpectedToFail(const Features &features) const {
  return any_of(expectedToFail, [&](const std::string &condition) {
    return *evaluateCondition(condition, features);
  });
}

std::string TestFile::findFault(const Outcome &outcome,
                                StringRef output) const {
  bool isAnyError = errorLine && !exitStatus;
  bool isExpected = isAnyError ? outcome.status == 1 || outcome.status == 2
                               : outcome.status == exitStatus.value_or(0);
  if (outcome.signal || !isExpected)
    return concat(describe(outcome), ", expected ",
                  isAnyError ? "1 or 2" : concat(exitStatus.value_or(0)));
  if (errorLine) {
    std::string place = concat(source.getName().str(), ":", *errorLine, ":");
    if (none_of(split(output, '\n'), [&](StringRef line) {
          return line.contains(place) && line.contains(": error: ");
        }))
      return concat("expected an error at line ", *errorLine);
  }
  return "";
}
