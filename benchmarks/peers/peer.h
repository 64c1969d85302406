// What the C peers share: a context and a queue on the device with a given name, and a clock.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define REQUIRE(condition) \
  if (!(condition)) fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), exit(1)
#define CHECK(call) REQUIRE((call) == CL_SUCCESS)

static cl_context context;
static cl_command_queue queue;

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void open_device(const char* wanted) {
  cl_platform_id platforms[16];
  cl_uint platform_count;
  CHECK(clGetPlatformIDs(16, platforms, &platform_count));
  for (cl_uint p = 0; p < platform_count; p++) {
    cl_device_id devices[16];
    cl_uint count = 0;
    clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 16, devices, &count);
    for (cl_uint d = 0; d < count && !queue; d++) {
      char name[256];
      CHECK(clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL));
      if (!strstr(name, wanted)) continue;
      context = clCreateContext(NULL, 1, &devices[d], NULL, NULL, NULL);
      queue = clCreateCommandQueue(context, devices[d], 0, NULL);
    }
  }
  REQUIRE(queue);
}
