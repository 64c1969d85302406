#include "exit.h"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>

static std::atomic<int> threadsInDriver{0};
static std::atomic<bool> exitBegan{false};

InDriver::InDriver() { threadsInDriver++; }
InDriver::~InDriver() { threadsInDriver--; }

bool exiting() { return exitBegan; }

[[maybe_unused]] static bool driverLeftInTime() {
  if (exitBegan.exchange(true)) return true;
  for (int waited = 0; waited < 1000 && threadsInDriver > 0; waited++) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return threadsInDriver == 0;
}

void guardExit() {
#if defined(__GLIBC__)
  on_exit(
      [](int status, void*) {
        if (driverLeftInTime()) return;
        std::fflush(nullptr);
        std::_Exit(status);
      },
      nullptr);
#elif !defined(_WIN32)
  std::atexit([] { driverLeftInTime(); });
#endif
}
