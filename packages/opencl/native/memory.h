// Device memory. Allocating and zeroing can block, so the first queue to use the memory does both on its own thread.
#pragma once
#include <array>
#include <atomic>
#include <variant>

#include "resources.h"

using Triple = std::array<size_t, 3>;
constexpr Triple ORIGIN{};

struct Memory : Resource {
  struct Buffer {
    size_t size;
  };
  struct SubBuffer {
    size_t offset, size;
  };
  struct Image {
    uint32_t format[2];
    // Laid out as cl_image_desc.
    struct {
      uint32_t type;
      size_t width, height, depth, layers, rowPitch, slicePitch;
      uint32_t mipLevels, samples;
      Handle buffer;
    } description;
    Triple extent;
  };

  explicit Memory(const Loader& cl) : cl(cl) {}
  ~Memory() override {
    if (handle) cl.clReleaseMemObject(handle);
  }

  static inline std::atomic<uint64_t> made{0};

  const Loader& cl;
  // Unlike an address or a handle, it is never used again.
  const uint64_t serial = ++made;
  std::variant<Buffer, SubBuffer, Image> shape;
  // Holds the contents of a sub-buffer, or of an image made from a buffer.
  std::shared_ptr<Memory> parent;
  std::unique_ptr<uint8_t[]> initial;
  // Set once the contents are in place. Until then, other queues that need the memory wait on `allocating`.
  std::atomic<Handle> handle{nullptr};
  std::mutex allocating;
};
