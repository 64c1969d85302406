#include "queue.h"

#include "exit.h"

constexpr size_t BATCH_WORDS = 8192;
// Long enough to see a small launch end, and to see the one that is submitted in answer.
constexpr int POLL_MICROSECONDS = 60;
// With cores to spare, long enough for a sleeping event loop to wake and answer.
constexpr int LINGER_MICROSECONDS = 500;
constexpr Status CL_OUT_OF_HOST_MEMORY = -6;

Queue::Queue(StreamSetup setup, bool crowded, std::function<void()> notify)
    : stream(std::move(setup),
             [this](uint64_t count, const Times* times) {
               publish([&] {
                 progress.completed = count;
                 if (times) progress.times.push_back(*times);
               });
             }),
      crowded(crowded),
      notify(std::move(notify)) {}

void Queue::submit(const double* words, size_t count, uint8_t* host, std::shared_ptr<Resource> pinned) {
  std::unique_lock lock(mutex, std::defer_lock);
  acquire(lock);
  if (waiting.empty() || waiting.back().words.size() >= BATCH_WORDS) {
    waiting.push_back(std::exchange(spare, {}));
    waiting.back().first = submitted;
  }
  Batch& batch = waiting.back();
  batch.words.insert(batch.words.end(), words, words + count);
  batch.entries.push_back({batch.words.size(), host, std::move(pinned)});
  submitted++;
  if (hasWork || progress.failure) return;
  hasWork = true;
  lock.unlock();
  wake.notify_one();
}

Queue::Progress Queue::take(uint64_t count) {
  std::unique_lock lock(mutex, std::defer_lock);
  if (ended < count) {
    polling = true;
    spinUntil(POLL_MICROSECONDS, crowded, [&] { return ended >= count; });
  }
  acquire(lock);
  polling = notified = false;
  Progress taken = std::exchange(progress, {progress.completed, 0, {}});
  if (taken.failure) {
    waiting.clear();
    ended = progress.completed = submitted;
  }
  return taken;
}

void Queue::close() {
  std::unique_lock lock(mutex);
  closed = true;
  lock.unlock();
  wake.notify_one();
  stream.detachHost();
}

// A thread that has just seen a flag would find its writer still holding the mutex, and go to sleep on it.
void Queue::acquire(std::unique_lock<std::mutex>& lock) {
  if (!lock.try_lock() && !spinUntil(5, crowded, [&] { return lock.try_lock(); })) lock.lock();
}

template <typename Change>
void Queue::publish(Change change) {
  std::unique_lock lock(mutex, std::defer_lock);
  acquire(lock);
  change();
  ended = progress.failure ? UINT64_MAX : progress.completed;
  if (polling || notified || closed) return;
  notified = true;
  notify();
}

void Queue::serve() {
  for (waitForWork(); !closed && !exiting(); waitForWork()) {
    InDriver inDriver;
    Status failure = 0;
    try {
      work();
    } catch (const DriverFailure& thrown) {
      failure = thrown.status;
    } catch (const std::exception&) {
      failure = CL_OUT_OF_HOST_MEMORY;
    }
    if (!failure) continue;
    stream.recover();
    running.entries.clear();
    publish([&] {
      progress.failure = failure;
      hasWork = false;
    });
  }
  InDriver inDriver;
  if (!exiting()) stream.release();
}

void Queue::waitForWork() {
  const auto ready = [&] { return hasWork || closed; };
  if (spinUntil(crowded ? POLL_MICROSECONDS : LINGER_MICROSECONDS, crowded, ready)) return;
  std::unique_lock lock(mutex);
  wake.wait(lock, ready);
}

// Commands that come while the stream settles wait for it, and then form the next burst.
void Queue::work() {
  for (bool last = false; !last && takeBatch();) {
    const double* words = running.words.data();
    for (size_t at = 0; at < running.entries.size() && !closed && !exiting(); at++) {
      const auto& [end, host, pinned] = running.entries[at];
      const Command command{words, running.words.data() + end, host, pinned != nullptr};
      last = at + 1 == running.entries.size() && !hasWork;
      stream.run(command, running.first + at, last);
      words = command.end;
    }
    running.entries.clear();
  }
  stream.settle();
}

bool Queue::takeBatch() {
  std::unique_lock lock(mutex, std::defer_lock);
  acquire(lock);
  if (waiting.empty()) return false;
  running.words.clear();
  spare = std::exchange(running, std::move(waiting.front()));
  waiting.pop_front();
  hasWork = !waiting.empty();
  return true;
}
