// launches DEVICE SOURCE STREAMED AWAITED: microseconds for each launch. Only the argument that changes is set again.
#include "peer.h"

static cl_kernel kernel;
static cl_uint expected;

static double launch(int count, int finish_each) {
  const size_t size = 64;
  const double start = milliseconds();
  for (cl_uint step = 0; step < (cl_uint)count; step++) {
    CHECK(clSetKernelArg(kernel, 1, sizeof step, &step));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL));
    if (finish_each) CHECK(clFinish(queue));
    expected += step;
  }
  CHECK(clFinish(queue));
  return (milliseconds() - start) * 1e3 / count;
}

int main(int argc, const char** argv) {
  REQUIRE(argc == 5);
  open_device(argv[1]);
  cl_program program = clCreateProgramWithSource(context, 1, &argv[2], NULL, NULL);
  CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  kernel = clCreateKernel(program, "add", NULL);
  cl_uint sums[64] = {0};
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof sums, sums, NULL);
  CHECK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));

  launch(2000, 0);
  const double streamed = launch(atoi(argv[3]), 0);
  const double awaited = launch(atoi(argv[4]), 1);

  CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof sums, sums, 0, NULL, NULL));
  for (int i = 0; i < 64; i++) REQUIRE(sums[i] == expected);
  printf("{\"streamed\": %f, \"awaited\": %f}\n", streamed, awaited);
}
