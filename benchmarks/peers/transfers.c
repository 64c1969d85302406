// transfers DEVICE BYTES RUNS: milliseconds for each of the driver's own writes and reads, of ordinary memory and of
// pinned memory. The pinned ones measure the link.
#include "peer.h"

static cl_mem buffer;
static size_t size;
static int runs;

static void measure(const char* name, int write, cl_uint* host) {
  for (size_t i = 0; i < size / 4; i++) host[i] = write ? i : 0;
  printf("\"%s\": [", name);
  for (int run = -1; run < runs; run++) {
    const double start = milliseconds();
    if (write) CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, size, host, 0, NULL, NULL));
    if (!write) CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, host, 0, NULL, NULL));
    CHECK(clFinish(queue));
    if (run >= 0) printf("%f%s", milliseconds() - start, run + 1 < runs ? ", " : "]");
  }
  for (size_t i = 0; i < size / 4; i++) REQUIRE(host[i] == i);
}

int main(int argc, const char** argv) {
  REQUIRE(argc == 4);
  open_device(argv[1]);
  size = atoll(argv[2]);
  runs = atoi(argv[3]);
  buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, size, NULL, NULL);
  cl_mem mapped = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, size, NULL, NULL);
  cl_uint* pinned = clEnqueueMapBuffer(queue, mapped, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, NULL);
  cl_uint* ordinary = malloc(size);
  REQUIRE(pinned && ordinary);

  printf("{");
  measure("write", 1, ordinary);
  printf(", ");
  measure("read", 0, ordinary);
  printf(", ");
  measure("pinnedWrite", 1, pinned);
  printf(", ");
  measure("pinnedRead", 0, pinned);
  printf("}\n");
}
