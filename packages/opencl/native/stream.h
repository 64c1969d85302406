// One in-order OpenCL queue, and what its thread does with it. Any call here may block.
#pragma once
#include <deque>
#include <functional>
#include <utility>

#include "memory.h"
#include "pinned.h"

// A command as src/queue/operations.ts encodes it.
struct Command {
  const double* words;
  const double* end;
  uint8_t* host;
  bool pinned;
};

// Queued, submitted, started and ended.
using Times = std::array<uint64_t, 4>;

struct StreamSetup {
  const Loader& cl;
  Handle context, device;
  bool profiling;
  // Null where the device shares the host's memory.
  std::shared_ptr<Stager> stager;
  std::shared_ptr<Registry> registry;
};

class Stream {
 public:
  // Told that the first `count` commands have ended, with the last one's times on a profiling queue.
  using Report = std::function<void(uint64_t count, const Times*)>;

  Stream(StreamSetup setup, Report report) : setup(std::move(setup)), cl(this->setup.cl), report(std::move(report)) {}

  // `last`: no command is waiting behind this one, so `settle` comes next.
  void run(const Command& command, uint64_t index, bool last);
  // Waits for all that has been run, and reports it.
  void settle();
  // After a failure: reports what did end, and forgets the rest.
  void recover();
  void release();
  // From any thread. Waits for a transfer in progress; after it, JavaScript's memory is never touched.
  void detachHost();

 private:
  class Reader;
  struct Pattern {
    const void* bytes;
    size_t size;
  };
  // Tells the end of the first `count` commands from the end of later ones.
  struct Mark {
    uint64_t count;
    std::vector<Handle> events;
  };

  // Returns whether the command has already ended, as a transfer with the host has.
  bool perform(const Command&);
  void launch(Reader&);
  void transferBuffer(Reader&, const Command&);
  void transferImage(Reader&, const Command&);
  void copy(Reader&);
  void fill(Handle buffer, Pattern, size_t offset, size_t size);
  void move(bool write, Span span, bool pinned);
  std::unique_lock<std::mutex> holdHost();
  Handle use(Memory* memory) { return memory->handle ? memory->handle.load() : allocate(*memory); }
  Handle allocate(Memory&);
  void initialize(Memory&, Handle);
  // Calls a clEnqueue function on this queue, keeping its event if the command is to be marked.
  template <typename Function, typename... Arguments>
  void enqueue(Function function, Arguments... arguments) {
    Handle event = nullptr;
    check(function(queue, arguments..., 0, nullptr, marking ? &event : nullptr));
    if (event) events.push_back(event);
  }
  bool hasEnded(const Mark&);
  void passMark();
  void drop(std::vector<Handle>& events);

  const StreamSetup setup;
  const Loader& cl;
  const Report report;
  Handle queue = nullptr;

  // Commands from `reported` to `enqueued` are with the driver. `burst` counts those since it last had none.
  uint64_t reported = 0, enqueued = 0, burst = 0;
  std::deque<Mark> marks;
  // Of the command being run.
  bool marking = false;
  std::vector<Handle> events;

  std::mutex hostInUse;
  std::atomic<bool> hostDetached{false};
};
