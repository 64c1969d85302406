// A driver's own exit handlers tear down what its compiler and threads still use, so exit waits for calls in progress.
#pragma once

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
