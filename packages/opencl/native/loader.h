// The OpenCL loader, opened at run time, and the functions taken from it. None is newer than OpenCL 1.2, and
// discovery offers no device older than that, so no call can reach a slot that a driver lacks.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string>

using Handle = void*;
using Status = int32_t;
using Sizes = const size_t*;

// The tail of every clEnqueue function: a wait list, and where the command's event goes.
#define EVENTS uint32_t, const Handle*, Handle*

#define OPENCL_FUNCTIONS(F)                                                                                      \
  F(Status, clGetPlatformIDs, uint32_t, Handle*, uint32_t*)                                                      \
  F(Status, clGetPlatformInfo, Handle, uint32_t, size_t, void*, size_t*)                                         \
  F(Status, clGetDeviceIDs, Handle, uint64_t, uint32_t, Handle*, uint32_t*)                                      \
  F(Status, clGetDeviceInfo, Handle, uint32_t, size_t, void*, size_t*)                                           \
  F(Handle, clCreateContext, const intptr_t*, uint32_t, const Handle*, void*, void*, Status*)                    \
  F(Handle, clCreateCommandQueue, Handle, Handle, uint64_t, Status*)                                             \
  F(Handle, clCreateBuffer, Handle, uint64_t, size_t, void*, Status*)                                            \
  F(Handle, clCreateSubBuffer, Handle, uint64_t, uint32_t, const void*, Status*)                                 \
  F(Handle, clCreateImage, Handle, uint64_t, const void*, const void*, void*, Status*)                           \
  F(Status, clGetSupportedImageFormats, Handle, uint64_t, uint32_t, uint32_t, void*, uint32_t*)                  \
  F(Handle, clCreateSampler, Handle, uint32_t, uint32_t, uint32_t, Status*)                                      \
  F(Handle, clCreateProgramWithSource, Handle, uint32_t, const char**, Sizes, Status*)                           \
  F(Handle, clCreateProgramWithBinary, Handle, uint32_t, const Handle*, Sizes, const void*, Status*, Status*)    \
  F(Status, clBuildProgram, Handle, uint32_t, const Handle*, const char*, void*, void*)                          \
  F(Status, clCompileProgram, Handle, uint32_t, const Handle*, const char*, uint32_t, const Handle*,             \
    const char**, void*, void*)                                                                                  \
  F(Handle, clLinkProgram, Handle, uint32_t, const Handle*, const char*, uint32_t, const Handle*, void*, void*,  \
    Status*)                                                                                                     \
  F(Status, clGetProgramInfo, Handle, uint32_t, size_t, void*, size_t*)                                          \
  F(Status, clGetProgramBuildInfo, Handle, Handle, uint32_t, size_t, void*, size_t*)                             \
  F(Handle, clCreateKernel, Handle, const char*, Status*)                                                        \
  F(Status, clGetKernelInfo, Handle, uint32_t, size_t, void*, size_t*)                                           \
  F(Status, clGetKernelArgInfo, Handle, uint32_t, uint32_t, size_t, void*, size_t*)                              \
  F(Status, clGetKernelWorkGroupInfo, Handle, Handle, uint32_t, size_t, void*, size_t*)                          \
  F(Status, clSetKernelArg, Handle, uint32_t, size_t, const void*)                                               \
  F(Status, clEnqueueNDRangeKernel, Handle, Handle, uint32_t, Sizes, Sizes, Sizes, EVENTS)                       \
  F(Status, clEnqueueReadBuffer, Handle, Handle, uint32_t, size_t, size_t, void*, EVENTS)                        \
  F(Status, clEnqueueWriteBuffer, Handle, Handle, uint32_t, size_t, size_t, void*, EVENTS)                       \
  F(Status, clEnqueueCopyBuffer, Handle, Handle, Handle, size_t, size_t, size_t, EVENTS)                         \
  F(Status, clEnqueueFillBuffer, Handle, Handle, const void*, size_t, size_t, size_t, EVENTS)                    \
  F(Status, clEnqueueReadBufferRect, Handle, Handle, uint32_t, Sizes, Sizes, Sizes, size_t, size_t, size_t,      \
    size_t, void*, EVENTS)                                                                                       \
  F(Status, clEnqueueWriteBufferRect, Handle, Handle, uint32_t, Sizes, Sizes, Sizes, size_t, size_t, size_t,     \
    size_t, void*, EVENTS)                                                                                       \
  F(Status, clEnqueueCopyBufferRect, Handle, Handle, Handle, Sizes, Sizes, Sizes, size_t, size_t, size_t,        \
    size_t, EVENTS)                                                                                              \
  F(Status, clEnqueueReadImage, Handle, Handle, uint32_t, Sizes, Sizes, size_t, size_t, void*, EVENTS)           \
  F(Status, clEnqueueWriteImage, Handle, Handle, uint32_t, Sizes, Sizes, size_t, size_t, void*, EVENTS)          \
  F(Status, clEnqueueCopyImage, Handle, Handle, Handle, Sizes, Sizes, Sizes, EVENTS)                             \
  F(Status, clEnqueueFillImage, Handle, Handle, const void*, Sizes, Sizes, EVENTS)                               \
  F(Status, clEnqueueCopyImageToBuffer, Handle, Handle, Handle, Sizes, Sizes, size_t, EVENTS)                    \
  F(Status, clEnqueueCopyBufferToImage, Handle, Handle, Handle, size_t, Sizes, Sizes, EVENTS)                    \
  F(void*, clEnqueueMapBuffer, Handle, Handle, uint32_t, uint64_t, size_t, size_t, EVENTS, Status*)              \
  F(Status, clEnqueueUnmapMemObject, Handle, Handle, void*, EVENTS)                                              \
  F(Status, clFlush, Handle)                                                                                     \
  F(Status, clFinish, Handle)                                                                                    \
  F(Status, clWaitForEvents, uint32_t, const Handle*)                                                            \
  F(Status, clGetEventInfo, Handle, uint32_t, size_t, void*, size_t*)                                            \
  F(Status, clGetEventProfilingInfo, Handle, uint32_t, size_t, void*, size_t*)                                   \
  F(Status, clReleaseContext, Handle)                                                                            \
  F(Status, clReleaseCommandQueue, Handle)                                                                       \
  F(Status, clReleaseMemObject, Handle)                                                                          \
  F(Status, clReleaseSampler, Handle)                                                                            \
  F(Status, clReleaseProgram, Handle)                                                                            \
  F(Status, clReleaseKernel, Handle)                                                                             \
  F(Status, clReleaseEvent, Handle)

// Never closed: drivers run threads of their own until the process ends.
struct Loader {
#define MEMBER(Result, name, ...) Result (*name)(__VA_ARGS__);
  OPENCL_FUNCTIONS(MEMBER)
#undef MEMBER

  // Throws std::runtime_error with the system's reason.
  static const Loader& open(const std::string& path);

  // Calls a function by name, with each argument converted from a word to its parameter's type.
  using Caller = int64_t (*)(const Loader&, const uint64_t* words);
  static Caller caller(const std::string& name);
  static constexpr size_t MAX_ARGUMENTS = 14;
};

// Thrown for a status other than CL_SUCCESS.
struct DriverFailure {
  Status status;
};

inline void check(Status status) {
  if (status != 0) throw DriverFailure{status};
}

// Calls a function that reports its status through its last parameter.
template <typename Function, typename... Arguments>
Handle create(Function function, Arguments... arguments) {
  Status status = 0;
  Handle created = function(arguments..., &status);
  check(status);
  return created;
}

// Node unloads an addon with the last worker that used it, which our own threads may outlive.
void keepAddonLoaded();
