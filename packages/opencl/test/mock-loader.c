// A loader that passes every call to the real one, except where a -D flag makes it behave as another driver does.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

static cl_int answer(const void* value, size_t size, void* target, size_t* size_target) {
  if (target) memcpy(target, value, size);
  if (size_target) *size_target = size;
  return CL_SUCCESS;
}

// Appends a line to the file LOG.
static void note(const char* what) {
  FILE* file = fopen(LOG, "a");
  if (!file) return;  // The test is over.
  fprintf(file, "%s\n", what);
  fclose(file);
}

#ifdef PLATFORM_VERSION
cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info key, size_t size, void* value, size_t* written) {
  if (key == CL_PLATFORM_VERSION) return answer(PLATFORM_VERSION, sizeof PLATFORM_VERSION, value, written);
  return REAL(clGetPlatformInfo)(platform, key, size, value, written);
}
#endif

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info key, size_t size, void* value, size_t* written) {
#ifdef DEVICE_VERSION
  if (key == CL_DEVICE_VERSION) return answer(DEVICE_VERSION, sizeof DEVICE_VERSION, value, written);
  if (key == CL_DEVICE_IMAGE_MAX_BUFFER_SIZE) abort();  // New in 1.2.
#endif
#ifdef DRIVER_VERSION
  if (key == CL_DRIVER_VERSION) return answer(DRIVER_VERSION, sizeof DRIVER_VERSION, value, written);
#endif
#ifdef DISCRETE
  if (key == CL_DEVICE_HOST_UNIFIED_MEMORY) return answer(&(cl_bool){CL_FALSE}, sizeof(cl_bool), value, written);
#endif
  return REAL(clGetDeviceInfo)(device, key, size, value, written);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts, const size_t* sizes,
                                     cl_int* status) {
  note("source");
  return REAL(clCreateProgramWithSource)(context, count, texts, sizes, status);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id* devices,
                                     const size_t* sizes, const unsigned char** binaries, cl_int* statuses,
                                     cl_int* status) {
  note("binary");
#ifdef REFUSE_BINARIES
  *status = CL_INVALID_BINARY;
  return NULL;
#endif
  return REAL(clCreateProgramWithBinary)(context, count, devices, sizes, binaries, statuses, status);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host, cl_int* status) {
  if (size == 4444) return *status = CL_MEM_OBJECT_ALLOCATION_FAILURE, NULL;
  note(flags & CL_MEM_ALLOC_HOST_PTR ? "pin" : "allocate");
#ifdef DIRTY
  // Memory that another program has used.
  void* dirt = memset(malloc(size), 0xdb, size);
  cl_mem buffer = REAL(clCreateBuffer)(context, flags | CL_MEM_COPY_HOST_PTR, size, dirt, status);
  free(dirt);
  return buffer;
#endif
  return REAL(clCreateBuffer)(context, flags, size, host, status);
}

cl_int clReleaseMemObject(cl_mem memory) {
  note("free");
  return REAL(clReleaseMemObject)(memory);
}

cl_int clReleaseContext(cl_context context) {
  note("context freed");
  return REAL(clReleaseContext)(context);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern, size_t pattern_size,
                           size_t offset, size_t size, cl_uint waits, const cl_event* list, cl_event* event) {
  if (offset + size >= 1ul << 31) return CL_OUT_OF_RESOURCES;  // NVIDIA's hangs or faults.
#ifdef DIRTY
  usleep(20000);  // Time for another queue to get at the memory first.
#endif
  return REAL(clEnqueueFillBuffer)(queue, buffer, pattern, pattern_size, offset, size, waits, list, event);
}

static _Atomic int compiling;

static void tear_down(void) {
  if (compiling) abort();
}

// As LLVM does at its first use, it adds exit handlers for what it is still working with.
static void compile(void) {
  compiling = 1;
  for (int step = 0; step < 1500; step++) atexit(tear_down), usleep(50);
  compiling = 0;
}

// 13 work-items are refused, 17 block the caller until the file GATE exists, and 19 are compiled first.
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* global, const size_t* local, cl_uint waits, const cl_event* list,
                              cl_event* event) {
  if (global[0] == 13) return CL_OUT_OF_RESOURCES;
  if (global[0] == 19) compile();
#ifdef GATE
  while (global[0] == 17 && access(GATE, F_OK) != 0) usleep(1000);
#endif
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, waits, list, event);
}
