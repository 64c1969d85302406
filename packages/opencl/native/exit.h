// A driver's own exit handlers tear down what its compiler and threads still use, so exit waits for calls in progress.
#pragma once

constexpr int EXIT_WAIT_MILLISECONDS = 1000;

// Held for as long as a thread may be inside the driver.
struct InDriver {
  InDriver();
  ~InDriver();
  InDriver(const InDriver&) = delete;
};

// Once true, nothing new may be started.
bool exiting();

// Exit handlers run last in, first out, and drivers add theirs as they go: call this as late as possible.
void guardExit();

// A driver that is compiling can add a handler after any of ours. The exiting thread's own objects are destroyed before
// all handlers, so one of those waits instead. Only the main thread may call this, since others end without an exit.
void guardExitOfMainThread();
