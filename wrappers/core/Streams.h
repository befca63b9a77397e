// What tokens mean: which queue each one uses, and what a wait has covered.

#ifndef GPURUNNER_CORE_STREAMS_H
#define GPURUNNER_CORE_STREAMS_H

#include "contracts/Device.h"

#include <deque>
#include <mutex>

namespace gpurunner {

/// Counts the ops of a run in the order of their issue.
using Tick = uint64_t;

struct Stream;

/// The work of one stream, up to an op.
struct Mark {
  Stream *stream;
  Tick tick;

  inline bool isDone() const;
};

/// Adds `mark` to `marks`, which has at most one for each stream.
void extend(std::vector<Mark> &marks, Mark mark);

/// A queue and what is known of its progress.
struct Stream {
  Device *device;
  QueueKind kind;
  std::unique_ptr<Queue> queue;
  /// The caller's own stream, if the queue only wraps that.
  std::optional<void *> handle;
  /// The token that it serves, if any.
  std::optional<Token> token;
  Tick issued = 0;
  Tick done = 0;
  /// The work of other streams that its last op comes after.
  std::vector<Mark> follows;
  /// The launches that no wait has covered, each once.
  std::vector<const Site *> launches;

  bool isBusy() const { return done < issued; }
  Mark mark() { return {this, issued}; }
  void addLaunch(const Site &site);
};

bool Mark::isDone() const { return stream->done >= tick; }

/// A token borrows a stream while it has work in flight, so a program may make
/// any number of tokens in constant memory.
class Streams {
public:
  Token newToken() { return ++lastToken; }

  /// The stream on `device` for the next op of `token`, after all that the op
  /// must follow. The op counts as issued.
  Result<Stream *> issue(Token token, Device &device);
  Status join(Token token, Token other);

  /// Puts token-free ops on the caller's stream `handle`, and all other ops
  /// after the work that is on it now. With none, they go back to our own.
  Status useCallersStream(std::optional<void *> handle, Device &device);

  /// The stream with the unfinished work of `token`, or null.
  Stream *find(Token token) const;
  bool isIdle() const { return busy.empty(); }

  /// Blocks until the work on `stream` is done. If `lock` is given, other
  /// threads get it meanwhile.
  Status drain(Stream &stream, std::unique_lock<std::mutex> *lock = nullptr);
  Status drainAll(std::unique_lock<std::mutex> *lock = nullptr);

  /// After a failure: drains every queue, whether or not that fails too.
  void drainRegardless() {
    for (Stream &stream : streams)
      if (stream.isBusy())
        (void)stream.queue->drain();
  }

  /// The streams whose work waits have covered since the last call.
  std::vector<Stream *> takeAdvanced() { return std::exchange(advanced, {}); }

  /// Points `failure`, which a queue has just reported, at the launches that
  /// may have caused it.
  void blameLaunches(Failure &failure) const;

private:
  Result<Stream *> borrow(Token token, Device &device);
  Status follow(Stream &stream, Stream &other);

  std::deque<Stream> streams;
  /// In the order in which they were borrowed.
  std::vector<Stream *> busy;
  std::vector<Stream *> advanced;
  std::optional<void *> callersStream;
  Device *callersDevice = nullptr;
  Token lastToken = noToken;
  Tick now = 0;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_STREAMS_H
