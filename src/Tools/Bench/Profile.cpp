// Brackets each device op with timestamps, and reads them after the run.

#include "Tools/Bench/Profile.h"
#include "Support/Source.h"

#include "llvm/Support/JSON.h"

using namespace gpurunner;
namespace json = llvm::json;

/// Each holds two events of the driver's.
static constexpr size_t maxEvents = 100'000;

Status Profile::synchronizeClocks(Device &device) {
  GPURUNNER_LET(queue, device.createQueue(QueueKind::Blocking));
  ownQueue = std::move(queue);
  // The first attempt is a warm-up.
  for (int attempt = 0; attempt < 2; ++attempt) {
    GPURUNNER_LET(stamp, ownQueue->stamp());
    GPURUNNER_TRY(ownQueue->drain());
    hostOrigin = Clock::now();
    origin = std::move(stamp);
  }
  return {};
}

Status Profile::intercept(const Op &op, const std::function<Status()> &issue) {
  if (events.size() == maxEvents) {
    ++numDropped;
    return issue();
  }
  Event event{std::string(op.name), 0, op.bytes};
  if (op.launch)
    std::tie(event.shape, event.line) =
        std::pair(op.launch->shape, op.launch->site->line);
  if (!op.queue) {
    event.hostBegin = Clock::now();
    GPURUNNER_TRY(issue());
    event.hostEnd = Clock::now();
  } else {
    if (!origin)
      GPURUNNER_TRY(synchronizeClocks(op.device));
    event.stream =
        streams.try_emplace(op.token, streams.size() + 1).first->second;
    GPURUNNER_LET(begin, op.queue->stamp());
    GPURUNNER_TRY(issue());
    GPURUNNER_LET(end, op.queue->stamp());
    event.begin = std::move(begin);
    event.end = std::move(end);
  }
  events.push_back(std::move(event));
  return {};
}

std::string Profile::toJson(const StageLog &log) const {
  constexpr int host = 1, device = 2;
  json::Array trace;
  auto name = [&](const char *what, int process, size_t thread,
                  std::string text) {
    trace.push_back(json::Object{{"ph", "M"},
                                 {"name", what},
                                 {"pid", process},
                                 {"tid", thread},
                                 {"args", json::Object{{"name", text}}}});
  };
  auto add = [&](llvm::StringRef text, const char *category, int process,
                 size_t thread, double begin, double duration,
                 json::Object details) {
    trace.push_back(json::Object{{"ph", "X"},
                                 {"name", json::fixUTF8(text)},
                                 {"cat", category},
                                 {"pid", process},
                                 {"tid", thread},
                                 {"ts", begin},
                                 {"dur", duration},
                                 {"args", std::move(details)}});
  };
  auto micro = [](Clock::duration time) {
    return std::chrono::duration<double, std::micro>(time).count();
  };

  name("process_name", host, 0, "host");
  std::set<unsigned> threads;
  for (const StageLog::Span &span : log.getSpans()) {
    if (threads.insert(span.thread).second)
      name("thread_name", host, span.thread,
           span.thread ? concat("stages, thread ", span.thread) : "stages");
    add(getName(span.stage), "stage", host, span.thread,
        micro(span.begin - log.getStart()), micro(span.end - span.begin), {});
  }

  name("process_name", device, 0,
       numDropped ? concat("device (without its last ", numDropped, " ops)")
                  : "device");
  name("thread_name", device, 0, "mirrors of host buffers");
  for (size_t stream = 1; stream <= streams.size(); ++stream)
    name("thread_name", device, stream, concat("stream ", stream));
  size_t numUntimed = 0;
  std::string reason;
  for (const Event &event : events) {
    double begin = micro(event.hostBegin - log.getStart());
    double duration = micro(event.hostEnd - event.hostBegin);
    if (event.stream) {
      Result<double> start = event.begin->secondsSince(*origin);
      Result<double> length = event.end->secondsSince(*event.begin);
      if (start.failed() || length.failed() || *length < 0) {
        if (numUntimed++ == 0)
          reason = start.failed()    ? start.failure().error.text
                   : length.failed() ? length.failure().error.text
                                     : "the device's clock ran backwards";
        continue;
      }
      begin = micro(hostOrigin - log.getStart()) + *start * 1e6;
      duration = *length * 1e6;
    }
    add(event.name, event.shape ? "kernel" : "copy", device, event.stream,
        begin, duration,
        event.shape ? json::Object{{"grid", json::Array(event.shape->grid)},
                                   {"block", json::Array(event.shape->block)},
                                   {"line", event.line}}
                    : json::Object{{"bytes", event.bytes}});
  }
  if (numUntimed)
    tell(Severity::Warning, concat("the profile lacks ", numUntimed, " of ",
                                   events.size(), " ops: ", reason));
  std::string text;
  llvm::raw_string_ostream(text)
      << json::Value(json::Object{{"traceEvents", std::move(trace)},
                                  {"displayTimeUnit", "ms"}})
      << '\n';
  return text;
}
