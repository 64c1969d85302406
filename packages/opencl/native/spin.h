// Waking a sleeping thread costs more than a small launch, so short waits poll.
#pragma once
#include <atomic>
#include <chrono>
#include <thread>

#if defined(__x86_64__) || defined(_M_X64)
#include <emmintrin.h>
#define HAS_SSE2
#endif

// With `yield`, other threads get the core between polls: they may be the ones being waited for.
template <typename Condition>
bool spinUntil(int microseconds, bool yield, Condition condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(microseconds);
  while (!condition()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    if (yield) std::this_thread::yield();
#ifdef HAS_SSE2
    else _mm_pause();
#endif
  }
  return true;
}
