// How functions return a Failure. The runtime links no LLVM, so these stand
// in for llvm::Error and llvm::Expected, and the compiler shares them.

#ifndef GPURUNNER_CONTRACTS_STATUS_H
#define GPURUNNER_CONTRACTS_STATUS_H

#include "contracts/Diagnostic.h"

#include <concepts>
#include <memory>
#include <sstream>

namespace gpurunner {

/// Success, or a failure.
class [[nodiscard]] Status {
public:
  Status() = default;
  // Kept out of line, which saves a kilobyte of code in every GPURUNNER_TRY.
  [[gnu::cold, gnu::noinline]] Status(Failure &&failure)
      : payload(std::make_unique<Failure>(std::move(failure))) {}
  Status(const Failure &failure) : Status(Failure(failure)) {}

  bool failed() const { return payload != nullptr; }
  Failure &failure() const { return *payload; }

private:
  std::unique_ptr<Failure> payload;
};

/// A value, or a failure.
template <typename T>
class [[nodiscard]] Result : private Status {
public:
  template <std::convertible_to<T> U = T>
  Result(U &&value) : value(std::forward<U>(value)) {}
  Result(Failure &&failure) : Status(std::move(failure)) {}
  Result(const Failure &failure) : Status(failure) {}

  using Status::failed;
  using Status::failure;
  T &operator*() { return value; }
  T *operator->() { return &value; }

private:
  T value{};
};

/// Joins the pieces of a message.
template <typename... Pieces>
std::string concat(const Pieces &...pieces) {
  std::ostringstream text;
  (text << ... << pieces);
  return text.str();
}

std::string joinNumbers(const auto &numbers, const char *separator) {
  std::string text;
  for (auto number : numbers)
    text += concat(text.empty() ? "" : separator, number);
  return text;
}

} // namespace gpurunner

/// Evaluates a Status or a Result, and returns its failure if it has one.
#define GPURUNNER_TRY(expression)                                              \
  do {                                                                         \
    if (auto &&outcome = (expression); outcome.failed())                       \
      return std::move(outcome.failure());                                     \
  } while (false)

/// Like GPURUNNER_TRY, and declares `name` with the value of the Result.
#define GPURUNNER_LET(name, expression)                                        \
  auto name##OrFailure = (expression);                                         \
  GPURUNNER_TRY(name##OrFailure);                                              \
  auto &name = *name##OrFailure

#endif // GPURUNNER_CONTRACTS_STATUS_H
