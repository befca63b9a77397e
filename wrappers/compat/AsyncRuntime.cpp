// The runtime of the async dialect. Tokens, values and groups are all one type:
// a reference-counted future with a count of pending work.

#include "compat/Compat.h"
#include "core/Run.h"

using namespace gpurunner;

namespace {
/// All but `references` is guarded by the lock of the run's TaskPool.
struct Future {
  Future(int64_t references, int64_t pending)
      : references(references), pending(pending) {}

  std::atomic<int64_t> references;
  int64_t pending;
  bool hasError = false;
  int64_t numAdded = 0;
  std::vector<std::function<void()>> continuations;
  /// Aligned for the widest vector.
  struct alignas(64) Chunk {
    std::byte bytes[64];
  };
  std::vector<Chunk> storage;
};

using Resume = void (*)(void *coroutine);
} // namespace

static TaskPool &getTasks() { return Run::current().getTasks(); }

static void addReferences(Future *future, int64_t count) {
  future->references += count;
}

static void dropReferences(Future *future, int64_t count) {
  if ((future->references -= count) == 0)
    getTasks().release(future);
}

static Future *create(int64_t references, int64_t pending) {
  auto future = std::make_shared<Future>(references, pending);
  getTasks().retain(future);
  return future.get();
}

/// One reference is the creator's, and the other is dropped on completion.
static Future *createToken() { return create(2, 1); }

static Future *createValue(int64_t bytes) {
  Future *value = createToken();
  value->storage.resize(bytes / sizeof(Future::Chunk) + 1);
  return value;
}

static Future *createGroup(int64_t size) { return create(1, size); }

template <bool IsError>
static void complete(Future *future) {
  std::vector<std::function<void()>> continuations;
  getTasks().update([&] {
    future->hasError |= IsError;
    if (--future->pending == 0)
      continuations = std::move(future->continuations);
  });
  for (const auto &continuation : continuations)
    continuation();
  dropReferences(future, 1);
}

/// Returns false, and keeps nothing, if the future is complete already.
static bool callLater(Future *future, const std::function<void()> &call) {
  bool isPending = false;
  getTasks().inspect([&] {
    isPending = future->pending > 0;
    if (isPending)
      future->continuations.push_back(call);
  });
  return isPending;
}

static bool hasError(Future *future) {
  bool result = false;
  getTasks().inspect([&] { result = future->hasError; });
  return result;
}

static int64_t addToGroup(Future *token, Future *group) {
  int64_t rank = 0;
  getTasks().inspect([&] { rank = group->numAdded++; });
  addReferences(group, 1);
  auto arrive = [=] {
    hasError(token) ? complete<true>(group) : complete<false>(group);
  };
  if (!callLater(token, arrive))
    arrive();
  return rank;
}

static void await(Future *future) {
  getTasks().waitUntil([&] { return future->pending <= 0; });
}

static void execute(void *coroutine, Resume resume) {
  Run::current().spawn([=] { resume(coroutine); });
}

static void awaitAndExecute(Future *future, void *coroutine, Resume resume) {
  // A task of its own keeps a long chain of awaits off the stack.
  if (!callLater(future, [=] { execute(coroutine, resume); }))
    resume(coroutine);
}

void gpurunner::addAsyncSymbols(SymbolTable &table) {
  auto add = [&](const std::string &name, auto *function,
                 CallFlags flags = NoFlags) {
    table.add("mlirAsyncRuntime" + name, function, flags);
  };
  add("AddRef", addReferences);
  add("DropRef", dropReferences);
  add("CreateToken", createToken);
  add("CreateValue", createValue);
  add("CreateGroup", createGroup);
  add("AddTokenToGroup", addToGroup);
  add("GetValueStorage", +[](Future *value) { return value->storage.data(); });
  add("Execute", execute, SpawnsTask);
  for (std::string kind : {"Token", "Value"}) {
    add("Emplace" + kind, complete<false>);
    add("Set" + kind + "Error", complete<true>);
  }
  for (std::string kind : {"Token", "Value", "Group"})
    add("Is" + kind + "Error", hasError);
  for (std::string kind : {"Token", "Value", "AllInGroup"}) {
    add("Await" + kind, await, MayFail);
    add("Await" + kind + "AndExecute", awaitAndExecute, MayFail | SpawnsTask);
  }
  add(
      "PrintCurrentThreadId", +[] {
        Run::print(
            concat("Current thread id: ", std::this_thread::get_id(), "\n"));
      });
  // The typo is upstream's.
  table.add(
      "mlirAsyncRuntimGetNumWorkerThreads",
      +[]() -> int64_t { return TaskPool::getMaxThreads(); });
}
