// How a stream allocates, zeroes and fills device memory.
#include <algorithm>

#include "stream.h"

constexpr uint64_t CL_MEM_READ_WRITE = 1;
constexpr uint32_t CL_BUFFER_CREATE_TYPE_REGION = 0x1220;
// NVIDIA's driver hangs on a fill of 2 GiB, and faults on one that starts 2 GiB into its buffer.
constexpr size_t FILL_REACH = size_t{1} << 30;
constexpr size_t FILL_PIECE = 32 << 20;

// Beyond the driver's reach, a filled piece is copied into place.
void Stream::fill(Handle buffer, Pattern pattern, size_t offset, size_t size) {
  if (size == 0) return;
  const size_t end = offset + size;
  if (end <= FILL_REACH) return enqueue(cl.clEnqueueFillBuffer, buffer, pattern.bytes, pattern.size, offset, size);
  const size_t pieceSize = std::min(FILL_PIECE, size);
  Memory piece(cl);
  piece.handle = create(cl.clCreateBuffer, setup.context, CL_MEM_READ_WRITE, pieceSize, nullptr);
  fill(piece.handle, pattern, 0, pieceSize);
  for (size_t at = offset; at < end; at += pieceSize) {
    enqueue(cl.clEnqueueCopyBuffer, piece.handle.load(), buffer, 0, at, std::min(pieceSize, end - at));
  }
}

Handle Stream::allocate(Memory& memory) {
  const Handle parent = memory.parent ? use(memory.parent.get()) : nullptr;
  settle();
  std::lock_guard lock(memory.allocating);
  if (memory.handle) return memory.handle;
  // The user may have disposed of other memory to make room for this.
  setup.registry->collect();

  Handle handle;
  if (auto* buffer = std::get_if<Memory::Buffer>(&memory.shape)) {
    handle = create(cl.clCreateBuffer, setup.context, CL_MEM_READ_WRITE, buffer->size, nullptr);
  } else if (auto* image = std::get_if<Memory::Image>(&memory.shape)) {
    image->description.buffer = parent;
    handle = create(cl.clCreateImage, setup.context, CL_MEM_READ_WRITE, image->format, &image->description, nullptr);
  } else {
    const auto* region = std::get_if<Memory::SubBuffer>(&memory.shape);
    handle = create(cl.clCreateSubBuffer, parent, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, region);
  }

  // The events of this work are no part of the command's times.
  auto commandEvents = std::exchange(events, {});
  Status status = 0;
  try {
    if (memory.initial || !parent) initialize(memory, handle);
  } catch (const DriverFailure& failure) {
    status = failure.status;
    cl.clFinish(queue);
    cl.clReleaseMemObject(handle);
  }
  drop(events);
  events = std::move(commandEvents);
  check(status);
  memory.initial.reset();
  return memory.handle = handle;
}

void Stream::initialize(Memory& memory, Handle handle) {
  static constexpr uint8_t ZEROS[16] = {};
  uint8_t* const initial = memory.initial.get();
  if (auto* image = std::get_if<Memory::Image>(&memory.shape)) {
    if (initial) enqueue(cl.clEnqueueWriteImage, handle, true, ORIGIN.data(), image->extent.data(), 0, 0, initial);
    else enqueue(cl.clEnqueueFillImage, handle, ZEROS, ORIGIN.data(), image->extent.data());
  } else if (const size_t size = std::get<Memory::Buffer>(memory.shape).size; initial) {
    move(true, {handle, 0, initial, size}, false);
  } else {
    // Drivers fill a pattern at a time, so the bulk takes a wide one.
    const size_t rest = size % sizeof ZEROS;
    fill(handle, {ZEROS, sizeof ZEROS}, 0, size - rest);
    fill(handle, {ZEROS, 1}, size - rest, rest);
  }
  check(cl.clFinish(queue));
}
