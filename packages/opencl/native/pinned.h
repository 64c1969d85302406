// Page-locked host memory, and transfers of ordinary memory that are staged through it.
#pragma once
#include <condition_variable>
#include <thread>

#include "resources.h"
#include "spin.h"

class Pinned : public Resource {
 public:
  Pinned(const Loader& cl, Handle context, Handle device, size_t size);
  ~Pinned() override { free(); }
  uint8_t* bytes = nullptr;

 private:
  void free();
  const Loader& cl;
  Handle queue = nullptr, buffer = nullptr;
};

// One thread copies at a fraction of the link's speed, so a team shares each copy.
class CopyTeam {
 public:
  explicit CopyTeam(unsigned threads);
  ~CopyTeam();
  void copy(uint8_t* target, const uint8_t* source, size_t size, bool pastCache);

 private:
  void help();
  void copyPieces();

  uint8_t* target = nullptr;
  const uint8_t* source = nullptr;
  size_t size = 0;
  bool pastCache = false;
  // Taking a piece from `untaken` gives the right to read the four above, which stay until `uncopied` is 0.
  std::atomic<int64_t> untaken{0}, uncopied{0};
  bool disbanded = false;
  std::mutex mutex;
  std::condition_variable called;
  std::vector<std::thread> helpers;
};

struct Span {
  Handle buffer;
  size_t offset;
  uint8_t* host;
  size_t size;
};

// The team fills or empties one stage while the device moves another. All is allocated at the first transfer.
class Stager : public Resource {
 public:
  Stager(unsigned threads, size_t stageSize) : threads(threads), stageSize(stageSize) {}

  // Blocks until the transfer has ended. Adds an event for each stage moved to `events`.
  void transfer(const Loader& cl, Handle context, Handle device, Handle queue, bool write, Span span,
                std::vector<Handle>& events);

 private:
  static constexpr size_t STAGES = 3;
  const unsigned threads;
  const size_t stageSize;
  std::mutex mutex;
  std::unique_ptr<Pinned> stages;
  std::unique_ptr<CopyTeam> team;
};
