// Maps async tokens to device queues, and tracks which work has completed.

#ifndef GPURUNNER_CORE_STREAMS_H
#define GPURUNNER_CORE_STREAMS_H

#include "contracts/Device.h"

#include <deque>
#include <mutex>

namespace gpurunner {

/// A logical timestamp: the ops of a run are numbered in issue order.
using Tick = uint64_t;

struct Stream;

/// A position in a stream: all of its work up to `tick`.
struct Mark {
  Stream *stream;
  Tick tick;

  inline bool isDone() const;
};

/// Joins `mark` into the vector clock `marks`.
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
  /// A vector clock of the work on other streams that precedes its last op.
  std::vector<Mark> follows;
  /// The distinct sites of the launches that are not known to have completed.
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

  /// Returns the stream on `device` for the next op of `token`, with the op's
  /// dependencies enqueued, and counts the op as issued.
  Result<Stream *> issue(Token token, Device &device);
  Status join(Token token, Token other);

  /// Puts token-free ops on the caller's stream `handle`, and all other ops
  /// after the work that is on it now. With none, they go back to our own.
  /// While the caller `isCapturing` it, any wait fails.
  Status useCallersStream(std::optional<void *> handle, bool isCapturing,
                          Device &device);
  /// Makes the caller's stream wait for all other work, which from then on is
  /// the caller's to wait for, and counts as done.
  Status handOver();

  /// The queue of the caller's stream `handle`, if a call has had that before.
  Queue *findCallers(void *handle, Device &device) const {
    for (const Stream &stream : streams)
      if (stream.handle == handle && stream.device == &device)
        return stream.queue.get();
    return nullptr;
  }
  /// The stream with the unfinished work of `token`, or null.
  Stream *find(Token token) const;
  bool isIdle() const { return busy.empty(); }
  /// Whether all unfinished work is on the stream of the token-free ops.
  bool isSerial() const {
    return busy.size() == 1 && busy.front()->token == noToken;
  }

  /// Blocks until `stream` is idle. Releases `lock`, if given, while waiting.
  Status drain(Stream &stream, std::unique_lock<std::mutex> *lock = nullptr);
  Status drainAll(std::unique_lock<std::mutex> *lock = nullptr);

  /// After a failure: drains every queue, whether or not that fails too.
  void drainIgnoringErrors(std::unique_lock<std::mutex> &lock);

  /// The streams whose `done` has advanced since the last call.
  std::vector<Stream *> takeAdvanced() { return std::exchange(advanced, {}); }

  /// Points `failure`, which a queue has just reported, at the launches that
  /// may have caused it.
  void blameLaunches(Failure &failure) const;

private:
  Result<Stream *> borrow(Token token, Device &device);
  Status follow(Stream &stream, Stream &other);
  void forgetIdle();

  std::deque<Stream> streams;
  /// In the order in which they were borrowed.
  std::vector<Stream *> busy;
  std::vector<Stream *> advanced;
  std::optional<void *> callersStream;
  Device *callersDevice = nullptr;
  bool isCapturing = false;
  Token lastToken = noToken;
  Tick now = 0;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_STREAMS_H
