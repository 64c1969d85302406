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
  static const bool left = [] {
    exitBegan = true;
    for (int waited = 0; waited < EXIT_WAIT_MILLISECONDS && threadsInDriver > 0; waited++) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return threadsInDriver == 0;
  }();
  return left;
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

void guardExitOfMainThread() {
#if defined(__GLIBC__)
  thread_local struct Guard {
    ~Guard() {
      driverLeftInTime();
      guardExit();
    }
  } guard;
#endif
}
