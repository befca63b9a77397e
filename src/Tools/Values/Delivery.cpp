// Writes and checks a run's results. Several mismatches merge into one failure,
// with the later ones as notes.

#include "Tools/Values/Delivery.h"
#include "Support/Reject.h"
#include "Tools/Values/Parse.h"
#include "Tools/Values/Write.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cstdio>

using namespace gpurunner;
using llvm::StringRef;

/// Merges `status` into `all`, prefixing its message with `what`.
static void gather(Status &all, Status status, const std::string &what = "") {
  if (!status.failed())
    return;
  Failure &failure = status.failure();
  if (!what.empty())
    failure.about(what);
  if (!all.failed()) {
    all = std::move(status);
    return;
  }
  llvm::append_range(all.failure().note(failure.error.text).notes,
                     failure.notes);
}

static Status checkSlot(const Signature &signature, const char *option,
                        StringRef text) {
  std::vector<std::string> slots;
  slots.reserve(signature.arguments.size() + signature.results.size());
  for (size_t i = 0; i < signature.arguments.size(); ++i)
    slots.push_back(concat("arg", i));
  for (size_t i = 0; i < signature.results.size(); ++i)
    slots.push_back(concat("ret", i));
  if (text.contains(':') && llvm::is_contained(slots, text.split(':').first))
    return {};
  return reject(option, " '", text.take_front(40).str(),
                "' must start with a slot and a colon, and @", signature.name,
                " has ", slots.empty() ? "no slot" : llvm::join(slots, ", "));
}

Status Delivery::validate(const Signature &signature) const {
  for (StringRef output : outputs) {
    GPURUNNER_TRY(checkSlot(signature, "--output", output));
    if (Status status = checkDestination(output.split(':').second);
        status.failed())
      return status.failure().about("--output " +
                                    output.split(':').first.str());
  }
  for (StringRef expectation : expectations) {
    GPURUNNER_TRY(checkSlot(signature, "--expect", expectation));
    auto [slot, text] = expectation.split(':');
    if (Status status = checkFileOfValue(text); status.failed())
      return status.failure().about("--expect for " + slot.str());
  }
  return {};
}

static const Array &find(const NamedValues &values, StringRef slot) {
  return llvm::find_if(values, [&](auto &one) { return one.first == slot; })
      ->second;
}

/// In the forms of `mlir-runner`.
static void printNumber(const Array &value) {
  ElementType element = value.element();
  if (element.isFloat())
    std::printf("%e\n", element.loadFloat(value.data()));
  else if (WideInteger number = element.loadInteger(value.data()); number < 0)
    std::printf("%lld\n", static_cast<long long>(number));
  else
    std::printf("%llu\n", static_cast<unsigned long long>(number));
}

Status Delivery::write(const Signature &signature,
                       const NamedValues &values) const {
  for (StringRef output : outputs) {
    auto [slot, destination] = output.split(':');
    GPURUNNER_TRY(writeValue(find(values, slot), destination));
  }
  if (!outputs.empty() || !expectations.empty())
    return {};
  if (isOneNumber(signature)) {
    printNumber(values.front().second);
    return {};
  }
  for (const auto &[slot, value] :
       llvm::drop_begin(values, signature.arguments.size()))
    GPURUNNER_TRY(writeValue(value, "-"));
  return {};
}

Status Delivery::check(const NamedValues &values) const {
  Status all;
  for (StringRef expectation : expectations) {
    auto [slot, text] = expectation.split(':');
    const Array &actual = find(values, slot);
    // The seed is that of the argument, so that `random` means the same data.
    uint64_t seed = 0;
    (void)slot.drop_front(3).getAsInteger(10, seed);
    Result<Array> expected = parseValue(text, actual.type(), seed);
    if (expected.failed())
      return expected.failure().about("--expect for " + slot.str());
    gather(all, gpurunner::compare(actual, *expected, tolerance),
           slot.str() + " is not as expected");
  }
  return all;
}

Status Delivery::compare(const Observation &own, const Observation &reference,
                         const std::string &what) const {
  if (!llvm::equal(llvm::make_first_range(own.values),
                   llvm::make_first_range(reference.values)))
    return Failure(ExitStatus::Failed,
                   "the schedule changes the entry point's arguments or "
                   "results, so they cannot be compared with those on " +
                       what);
  Status all;
  for (auto [value, other] : llvm::zip_equal(own.values, reference.values))
    gather(all, gpurunner::compare(value.second, other.second, tolerance),
           concat(value.first, " is not as on ", what));
  gather(all,
         gpurunner::compare(own.printout, reference.printout, tolerance, what));
  return all;
}
