// Hands commands from the JavaScript thread to a stream's own thread, since any enqueue call may block.
#pragma once
#include "stream.h"

class Queue {
 public:
  // What has happened since JavaScript last looked.
  struct Progress {
    uint64_t completed = 0;
    // Not 0: the next command failed, and all others submitted so far were dropped.
    Status failure = 0;
    // On a profiling queue, those of the last commands completed.
    std::vector<Times> times;
  };

  // `crowded`: the driver's threads need the cores that polling would take.
  // `notify` asks for a call of `take`. It comes from the stream's thread, and never after `close`.
  Queue(StreamSetup setup, bool crowded, std::function<void()> notify);

  // The body of the queue's thread. Returns after `close`.
  void serve();

  // `pinned` is the allocation that holds `host`, if any.
  void submit(const double* words, size_t count, uint8_t* host, std::shared_ptr<Resource> pinned);
  // First polls briefly for the end of `count` commands.
  Progress take(uint64_t count);
  void close();

 private:
  struct Batch {
    struct Entry {
      size_t end;
      uint8_t* host;
      std::shared_ptr<Resource> pinned;
    };
    uint64_t first = 0;
    std::vector<double> words;
    std::vector<Entry> entries;
  };

  void acquire(std::unique_lock<std::mutex>& lock);
  void waitForWork();
  void work();
  bool takeBatch();
  template <typename Change>
  void publish(Change change);

  Stream stream;
  const bool crowded;
  const std::function<void()> notify;

  std::mutex mutex;
  std::condition_variable wake;
  // Batches are bounded so that a long backlog never has to be moved. `spare` saves allocating one for each launch.
  std::deque<Batch> waiting;
  Batch running, spare;
  uint64_t submitted = 0;
  Progress progress;
  // While JavaScript polls, or a notice is on its way, another notice would be wasted.
  std::atomic<bool> polling{false};
  bool notified = false;

  // Written under the mutex, and polled without it.
  std::atomic<bool> hasWork{false}, closed{false};
  std::atomic<uint64_t> ended{0};
};
