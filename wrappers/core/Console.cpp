// Formats kernel messages, and prints them to the same output as the host's.

#include "core/Console.h"
#include "core/Callers.h"
#include "core/Extensions.h"
#include "core/Format.h"

#include <algorithm>
#include <tuple>

using namespace gpurunner;

static constexpr size_t maxListedThreads = 64;

void Console::post(const DeviceImage &image, uint32_t message,
                   std::span<const uint64_t> arguments, const Site &launch) {
  // An out-of-bounds store in a kernel may have corrupted the message.
  if (message >= image.messages.size())
    return;
  const DeviceMessage &posted = image.messages[message];
  std::scoped_lock lock(mutex);
  if (posted.kind == DeviceMessage::Kind::Print) {
    if (isMuted)
      return;
    line.clear();
    appendFormatted(line, posted.text, arguments);
    if (posted.text.starts_with(probeMark))
      output.printError(std::string_view(line).substr(probeMark.size()));
    else if (printer)
      printer(image, line);
    else
      output.print(line);
  } else if (arguments.size() >=
             (posted.kind == DeviceMessage::Kind::Finding ? 7 : 6)) {
    FailedThread &failed = failedThreads.emplace_back();
    failed.image = &image;
    failed.assertion = &posted;
    std::ranges::copy(arguments.first(3), failed.block.begin());
    std::ranges::copy(arguments.subspan(3, 3), failed.thread.begin());
    failed.details.assign(arguments.begin() + 6, arguments.end());
    failed.launch = launch;
  }
}

static std::string toString(const Dim3 &id) {
  return concat("[", id[0], ",", id[1], ",", id[2], "]");
}

void Console::printAsCudaDoes(const FailedThread &failed) const {
  Site site = failed.image->site(failed.assertion->site);
  bool hasOrigin = !site.originFile.empty();
  std::string text =
      concat(hasOrigin ? site.originFile : inputName, ":",
             hasOrigin ? site.originLine : site.line, ": ",
             site.originFunction.empty() ? "(unknown)" : site.originFunction,
             ": block: ", toString(failed.block),
             ", thread: ", toString(failed.thread), " Assertion `",
             failed.assertion->text, "` failed.\n");
  output.printError(text);
}

Failure Console::withCallers(Failure failure, const FailedThread &failed) {
  const DeviceMessage &message = *failed.assertion;
  size_t first = message.kind == DeviceMessage::Kind::Finding
                     ? 1 + parseFormat(message.text)->size()
                     : 0;
  std::vector<SiteId> frames = {message.site};
  for (size_t i = first; i < failed.details.size(); ++i)
    frames.push_back(failed.details[i]);
  noteCallers(failure, frames, failed.image->sites, failed.launch);
  return failure;
}

Failure Console::describeFinding(const FailedThread &failed) const {
  const DeviceMessage &message = *failed.assertion;
  Failure failure(ExitStatus::Failed, "", failed.image->site(message.site));
  std::string &text = failure.error.text;
  appendFormatted(text, message.text, std::span(failed.details).subspan(1));
  text += concat(", thread ", toString(failed.thread), " of block ",
                 toString(failed.block));
  if (message.allocation)
    noteAllocation(failure, failed.image->site(message.allocation));
  else if (monitor)
    noteAllocation(failure, monitor->findAllocation(
                                std::bit_cast<char *>(failed.details[0])));
  return failure;
}

Status Console::takeAssertionFailure() {
  std::scoped_lock lock(mutex);
  if (failedThreads.empty())
    return {};
  std::vector<FailedThread> failed = std::exchange(failedThreads, {});
  auto getBlock = [](const FailedThread &one) {
    return std::tuple(one.block[2], one.block[1], one.block[0]);
  };
  // Blame the lowest block's first failure: later ones may be its consequences.
  const DeviceMessage *cause =
      std::ranges::min_element(failed, {}, getBlock)->assertion;
  std::ranges::sort(failed, {}, [&](const FailedThread &one) {
    return std::tuple(getBlock(one), one.thread[2], one.thread[1],
                      one.thread[0]);
  });
  FailedThread first =
      *std::ranges::find(failed, cause, &FailedThread::assertion);

  auto isFinding = [](const FailedThread &one) {
    return one.assertion->kind == DeviceMessage::Kind::Finding;
  };
  if (isFinding(first))
    return withCallers(describeFinding(first), first);
  std::erase_if(failed, isFinding);

  for (const FailedThread &one :
       std::span(failed).first(std::min(failed.size(), maxListedThreads)))
    printAsCudaDoes(one);

  Failure failure(
      ExitStatus::Failed,
      concat("assertion \"", first.assertion->text, "\" failed in thread ",
             toString(first.thread), " of block ", toString(first.block),
             failed.size() > 1
                 ? concat(", the first of ", failed.size(), " that failed")
                 : ""),
      first.image->site(first.assertion->site));
  return withCallers(std::move(failure), first);
}
