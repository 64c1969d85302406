// How a stream learns that its commands have ended.
#include "stream.h"

constexpr uint32_t CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11d3;
constexpr uint32_t CL_PROFILING_COMMAND_QUEUED = 0x1280;
constexpr uint64_t CL_QUEUE_PROFILING_ENABLE = 2;
constexpr Status CL_INVALID_HOST_PTR = -37;

// An event is not free. The first commands of a burst have one each; in a long stream only some do.
constexpr uint64_t MARK_FIRST = 16, MARK_EVERY = 256;
// Drivers slow down, or block while a kernel's arguments are locked, when their queue grows long.
constexpr uint64_t MAX_WITH_DRIVER = 768;

void Stream::run(const Command& command, uint64_t index, bool last) {
  if (!queue) {
    const uint64_t properties = setup.profiling ? CL_QUEUE_PROFILING_ENABLE : 0;
    queue = create(cl.clCreateCommandQueue, setup.context, setup.device, properties);
  }
  // Numbers are skipped after a failure.
  if (enqueued != index) reported = enqueued = index;

  marking = setup.profiling || (!last && (burst < MARK_FIRST || burst % MARK_EVERY == 0));
  const bool ended = perform(command);
  enqueued++;
  burst++;
  if (ended && !setup.profiling) {
    drop(events);
    burst = 0;
    return report(reported = enqueued, nullptr);
  }
  if (!events.empty()) marks.push_back({enqueued, std::exchange(events, {})});
  if (ended) return settle();
  if (burst % MARK_EVERY != 0) return;
  check(cl.clFlush(queue));
  while (!marks.empty() && (enqueued - reported > MAX_WITH_DRIVER || hasEnded(marks.front()))) passMark();
}

void Stream::settle() {
  while (!marks.empty()) passMark();
  burst = 0;
  if (reported == enqueued) return;
  check(cl.clFinish(queue));
  report(reported = enqueued, nullptr);
}

void Stream::recover() {
  try {
    settle();
  } catch (const DriverFailure&) {
    // The failure that is being recovered from stands for this one too.
  }
  if (queue) cl.clFinish(queue);
  drop(events);
  for (Mark& mark : marks) drop(mark.events);
  marks.clear();
  reported = enqueued;
}

void Stream::release() {
  if (queue) cl.clReleaseCommandQueue(queue);
}

void Stream::detachHost() {
  hostDetached = true;
  std::lock_guard lock(hostInUse);
}

// Earlier commands end first, so that the lock is never held for as long as a kernel runs.
std::unique_lock<std::mutex> Stream::holdHost() {
  settle();
  std::unique_lock lock(hostInUse);
  if (hostDetached) throw DriverFailure{CL_INVALID_HOST_PTR};
  return lock;
}

bool Stream::hasEnded(const Mark& mark) {
  Status state;
  check(cl.clGetEventInfo(mark.events.back(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr));
  return state <= 0;
}

void Stream::passMark() {
  Mark& mark = marks.front();
  check(cl.clWaitForEvents(1, &mark.events.back()));
  Times times;
  for (uint32_t which = 0; setup.profiling && which < times.size(); which++) {
    const Handle event = which == times.size() - 1 ? mark.events.back() : mark.events.front();
    check(cl.clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_QUEUED + which, 8, &times[which], nullptr));
  }
  report(reported = mark.count, setup.profiling ? &times : nullptr);
  drop(mark.events);
  marks.pop_front();
}

void Stream::drop(std::vector<Handle>& dropped) {
  for (Handle event : dropped) cl.clReleaseEvent(event);
  dropped.clear();
}
