#include "pinned.h"

#include <algorithm>
#include <cstring>

constexpr uint64_t CL_MEM_ALLOC_HOST_PTR = 1 << 4;
constexpr uint64_t CL_MAP_READ_AND_WRITE = 3;
constexpr size_t PIECE = 128 << 10;

Pinned::Pinned(const Loader& cl, Handle context, Handle device, size_t size) : cl(cl) {
  try {
    queue = create(cl.clCreateCommandQueue, context, device, 0);
    buffer = create(cl.clCreateBuffer, context, CL_MEM_ALLOC_HOST_PTR, size, nullptr);
    bytes = static_cast<uint8_t*>(
        create(cl.clEnqueueMapBuffer, queue, buffer, true, CL_MAP_READ_AND_WRITE, 0, size, 0, nullptr, nullptr));
  } catch (const DriverFailure&) {
    free();
    throw;
  }
}

void Pinned::free() {
  if (bytes) {
    cl.clEnqueueUnmapMemObject(queue, buffer, bytes, 0, nullptr, nullptr);
    cl.clFinish(queue);
  }
  if (buffer) cl.clReleaseMemObject(buffer);
  if (queue) cl.clReleaseCommandQueue(queue);
}

// An ordinary store first reads the line that it overwrites, which is a third of a large copy's memory traffic.
static void copyPastCache(uint8_t* target, const uint8_t* source, size_t size) {
  size_t done = 0;
#ifdef HAS_SSE2
  done = std::min(size, (64 - reinterpret_cast<uintptr_t>(target) % 64) % 64);
  std::memcpy(target, source, done);
  for (; done + 64 <= size; done += 64) {
    for (size_t at = done; at < done + 64; at += 16) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(source + at));
      _mm_stream_si128(reinterpret_cast<__m128i*>(target + at), bytes);
    }
  }
  _mm_sfence();
#endif
  std::memcpy(target + done, source + done, size - done);
}

CopyTeam::CopyTeam(unsigned threads) {
  while (helpers.size() + 1 < threads) helpers.emplace_back(&CopyTeam::help, this);
}

CopyTeam::~CopyTeam() {
  std::unique_lock lock(mutex);
  disbanded = true;
  lock.unlock();
  called.notify_all();
  for (auto& helper : helpers) helper.join();
}

void CopyTeam::copy(uint8_t* to, const uint8_t* from, size_t bytes, bool streaming) {
  std::unique_lock lock(mutex);
  target = to;
  source = from;
  size = bytes;
  pastCache = streaming;
  untaken = uncopied = (size + PIECE - 1) / PIECE;
  lock.unlock();
  called.notify_all();
  copyPieces();
  while (!spinUntil(50, false, [&] { return uncopied == 0; })) std::this_thread::yield();
}

void CopyTeam::copyPieces() {
  for (int64_t piece; (piece = --untaken) >= 0; uncopied--) {
    const size_t at = piece * PIECE;
    const size_t bytes = std::min(PIECE, size - at);
    if (pastCache) copyPastCache(target + at, source + at, bytes);
    else std::memcpy(target + at, source + at, bytes);
  }
}

void CopyTeam::help() {
  for (;; copyPieces()) {
    if (spinUntil(300, false, [&] { return untaken > 0; })) continue;
    std::unique_lock lock(mutex);
    called.wait(lock, [&] { return untaken > 0 || disbanded; });
    if (disbanded) return;
  }
}

void Stager::transfer(const Loader& cl, Handle context, Handle device, Handle queue, bool write, Span span,
                      std::vector<Handle>& events) {
  std::lock_guard lock(mutex);
  if (!stages) stages = std::make_unique<Pinned>(cl, context, device, STAGES * stageSize);
  if (!team) team = std::make_unique<CopyTeam>(threads);

  // Copying and moving overlap only if there are several chunks.
  const size_t chunk = std::min(stageSize, (span.size / 8 / PIECE + 1) * PIECE);
  const size_t chunks = (span.size + chunk - 1) / chunk, first = events.size();
  const auto stage = [&](size_t index) { return stages->bytes + index % STAGES * stageSize; };
  const auto size = [&](size_t index) { return std::min(chunk, span.size - index * chunk); };
  try {
    for (size_t next = 0; next < chunks + STAGES; next++) {
      if (next >= STAGES) {
        const size_t moved = next - STAGES;
        check(cl.clWaitForEvents(1, &events[first + moved]));
        if (!write) team->copy(span.host + moved * chunk, stage(moved), size(moved), true);
      }
      if (next >= chunks) continue;
      // The device reads a stage fastest from the cache.
      if (write) team->copy(stage(next), span.host + next * chunk, size(next), false);
      Handle event;
      const auto enqueue = write ? cl.clEnqueueWriteBuffer : cl.clEnqueueReadBuffer;
      check(enqueue(queue, span.buffer, false, span.offset + next * chunk, size(next), stage(next), 0, nullptr, &event));
      events.push_back(event);
      check(cl.clFlush(queue));
    }
  } catch (const DriverFailure&) {
    cl.clFinish(queue);  // The next transfer must find the stages unused.
    throw;
  }
}
