// Turns encoded operations into driver calls. src/queue/operations.ts writes the same fields in the same order.
#include "stream.h"

enum Operation {
  LAUNCH,
  TRANSFER_BUFFER,
  COPY_BUFFER,
  FILL_BUFFER,
  TRANSFER_IMAGE,
  COPY_IMAGE,
  IMAGE_TO_BUFFER,
  BUFFER_TO_IMAGE,
};
enum Argument { BYTES, MEMORY, LOCAL, HANDLE };

// Below this, the driver's own staging is as fast.
constexpr size_t SMALLEST_STAGED = 2 << 20;

class Stream::Reader {
 public:
  explicit Reader(const double* words) : at(words) {}
  size_t number() { return static_cast<size_t>(*at++); }
  Triple triple() { return {number(), number(), number()}; }
  template <typename T>
  T* pointer() {
    return reinterpret_cast<T*>(number());
  }
  const void* bytes(size_t size) { return std::exchange(at, at + (size + 7) / 8); }

  struct Box {
    Triple origin;
    size_t rowPitch, slicePitch;
  };
  Box box() { return {triple(), number(), number()}; }

  const double* at;
};

// A single row comes with its whole offset in the first coordinate.
static bool isRow(const Triple& extent) { return extent[1] == 1 && extent[2] == 1; }

bool Stream::perform(const Command& command) {
  for (Reader in(command.words); in.at < command.end;) {
    switch (const auto operation = static_cast<Operation>(in.number())) {
      case LAUNCH:
        launch(in);
        break;
      case TRANSFER_BUFFER:
        transferBuffer(in, command);
        break;
      case TRANSFER_IMAGE:
        transferImage(in, command);
        break;
      case COPY_BUFFER:
        copy(in);
        break;
      case FILL_BUFFER: {
        const Handle buffer = use(in.pointer<Memory>());
        const size_t offset = in.number(), size = in.number(), patternSize = in.number();
        fill(buffer, {in.bytes(patternSize), patternSize}, offset, size);
        break;
      }
      case COPY_IMAGE:
      case IMAGE_TO_BUFFER:
      case BUFFER_TO_IMAGE: {
        const Handle image = use(in.pointer<Memory>());
        const Triple origin = in.triple(), extent = in.triple();
        const Handle other = use(in.pointer<Memory>());
        const Triple inOther = in.triple();
        if (operation == COPY_IMAGE) {
          enqueue(cl.clEnqueueCopyImage, image, other, origin.data(), inOther.data(), extent.data());
        } else if (operation == IMAGE_TO_BUFFER) {
          enqueue(cl.clEnqueueCopyImageToBuffer, image, other, origin.data(), extent.data(), inOther[0]);
        } else {
          enqueue(cl.clEnqueueCopyBufferToImage, other, image, inOther[0], origin.data(), extent.data());
        }
      }
    }
  }
  return command.host != nullptr;
}

void Stream::launch(Reader& in) {
  Object& kernel = *in.pointer<Object>();
  const uint32_t dimensions = in.number();
  const Triple global = in.triple(), local = in.triple(), offset = in.triple();
  const uint32_t count = in.number();

  // Allocation may wait for earlier kernels, so it comes before the lock that other queues need.
  Reader ahead = in;
  for (uint32_t index = 0; index < count; index++) {
    const size_t kind = ahead.number(), value = ahead.number();
    if (kind == MEMORY) use(reinterpret_cast<Memory*>(value));
    if (kind == BYTES) ahead.bytes(value);
  }

  std::lock_guard lock(kernel.arguments);
  kernel.held.resize(count);
  for (uint32_t index = 0; index < count; index++) {
    const size_t kind = in.number(), value = in.number();
    Memory* const memory = kind == MEMORY ? reinterpret_cast<Memory*>(value) : nullptr;
    const void* const bytes = kind == BYTES ? in.bytes(value) : nullptr;
    const uint64_t word = memory ? memory->serial : value;
    const std::string_view identity(static_cast<const char*>(bytes ? bytes : &word), bytes ? value : sizeof word);
    if (kernel.held[index] == identity) continue;

    kernel.held[index].clear();
    const Handle handle = memory ? use(memory) : reinterpret_cast<Handle>(value);
    if (kind == BYTES || kind == LOCAL) check(cl.clSetKernelArg(kernel.handle, index, value, bytes));
    else check(cl.clSetKernelArg(kernel.handle, index, sizeof handle, &handle));
    kernel.held[index] = identity;
  }
  enqueue(cl.clEnqueueNDRangeKernel, kernel.handle, dimensions, offset == ORIGIN ? nullptr : offset.data(),
          global.data(), local[0] ? local.data() : nullptr);
}

void Stream::transferBuffer(Reader& in, const Command& command) {
  const bool write = in.number();
  const Handle buffer = use(in.pointer<Memory>());
  const auto inBuffer = in.box();
  uint8_t* const host = command.host + in.number();
  const size_t rowPitch = in.number(), slicePitch = in.number();
  const Triple extent = in.triple();

  const auto lock = holdHost();
  if (isRow(extent)) return move(write, {buffer, inBuffer.origin[0], host, extent[0]}, command.pinned);
  enqueue(write ? cl.clEnqueueWriteBufferRect : cl.clEnqueueReadBufferRect, buffer, true, inBuffer.origin.data(),
          ORIGIN.data(), extent.data(), inBuffer.rowPitch, inBuffer.slicePitch, rowPitch, slicePitch, host);
  // A blocking write may return once the driver has its own copy of the bytes.
  if (write) check(cl.clFinish(queue));
}

void Stream::move(bool write, Span span, bool pinned) {
  if (setup.stager && !pinned && span.size >= SMALLEST_STAGED) {
    return setup.stager->transfer(cl, setup.context, setup.device, queue, write, span, events);
  }
  enqueue(write ? cl.clEnqueueWriteBuffer : cl.clEnqueueReadBuffer, span.buffer, !write, span.offset, span.size,
          span.host);
  if (write) check(cl.clFinish(queue));
}

void Stream::transferImage(Reader& in, const Command& command) {
  const bool write = in.number();
  const Handle image = use(in.pointer<Memory>());
  const Triple origin = in.triple(), extent = in.triple();

  const auto lock = holdHost();
  enqueue(write ? cl.clEnqueueWriteImage : cl.clEnqueueReadImage, image, true, origin.data(), extent.data(), 0, 0,
          command.host);
  if (write) check(cl.clFinish(queue));
}

void Stream::copy(Reader& in) {
  const Handle source = use(in.pointer<Memory>());
  const auto from = in.box();
  const Handle target = use(in.pointer<Memory>());
  const auto to = in.box();
  const Triple extent = in.triple();

  if (isRow(extent)) return enqueue(cl.clEnqueueCopyBuffer, source, target, from.origin[0], to.origin[0], extent[0]);
  enqueue(cl.clEnqueueCopyBufferRect, source, target, from.origin.data(), to.origin.data(), extent.data(),
          from.rowPitch, from.slicePitch, to.rowPitch, to.slicePitch);
}
