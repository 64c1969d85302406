// fft DEVICE clFFT|VkFFT REPEATS BATCH LENGTH...: milliseconds for one forward transform of complex floats, out of place.
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define VKFFT_BACKEND 3
#include "peer.h"
#include <clFFT.h>
#include <complex.h>
#include <math.h>
#include <vkFFT.h>

#define ROUNDS 5

static cl_mem input, output;
static clfftPlanHandle plan;
static VkFFTApplication application;

static void plan_clfft(int rank, size_t* lengths, size_t batch, size_t size) {
  const clfftSetupData setup = {clfftVersionMajor, clfftVersionMinor, clfftVersionPatch, 0};
  CHECK(clfftSetup(&setup));
  CHECK(clfftCreateDefaultPlan(&plan, context, rank, lengths));
  CHECK(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
  CHECK(clfftSetPlanBatchSize(plan, batch));
  CHECK(clfftSetPlanDistance(plan, size, size));
  CHECK(clfftBakePlan(plan, 1, &queue, NULL, NULL));
}

static void run_clfft(void) {
  CHECK(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 0, NULL, NULL, &input, &output, NULL));
}

static void plan_vkfft(int rank, size_t* lengths, size_t batch, size_t size) {
  static cl_device_id device;
  static cl_platform_id platform;
  static uint64_t bytes;
  bytes = batch * size * sizeof(float complex);
  CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL));
  CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL));
  VkFFTConfiguration configuration = {
      .FFTdim = rank, .numberBatches = batch, .platform = &platform, .device = &device, .context = &context,
      .isInputFormatted = 1, .inputBuffer = &input, .inputBufferSize = &bytes, .buffer = &output, .bufferSize = &bytes,
      .makeForwardPlanOnly = 1};
  for (int axis = 0; axis < rank; axis++) configuration.size[axis] = lengths[axis];
  CHECK(initializeVkFFT(&application, configuration));
}

static void run_vkfft(void) {
  VkFFTLaunchParams launch = {.commandQueue = &queue};
  CHECK(VkFFTAppend(&application, -1, &launch));
}

int main(int count, char** arguments) {
  open_device(arguments[1]);
  const int is_clfft = !strcmp(arguments[2], "clFFT"), repeats = atoi(arguments[3]), rank = count - 5;
  // Both libraries list the contiguous axis first.
  size_t batch = atol(arguments[4]), lengths[3], size = 1;
  for (int axis = 0; axis < rank; axis++) size *= lengths[axis] = atol(arguments[count - 1 - axis]);

  const size_t bytes = batch * size * sizeof(float complex);
  float complex* data = malloc(bytes);
  uint32_t state = 1;
  for (size_t at = 0; at < 2 * batch * size; at++) ((float*)data)[at] = (int)(state = state * 1664525 + 1013904223) * 0x1p-32f;
  input = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, data, NULL);
  output = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
  (is_clfft ? plan_clfft : plan_vkfft)(rank, lengths, batch, size);

  printf("[");
  for (int round = -1; round < ROUNDS; round++) {
    const double start = milliseconds();
    for (int repeat = 0; repeat < repeats; repeat++) (is_clfft ? run_clfft : run_vkfft)();
    CHECK(clFinish(queue));
    if (round >= 0) printf("%s%g", round ? "," : "", (milliseconds() - start) / repeats);
  }
  puts("]");
  if (is_clfft) CHECK(clfftTeardown());

  // Term 1 of the last array.
  const size_t last = (batch - 1) * size;
  float complex found;
  CHECK(clEnqueueReadBuffer(queue, output, CL_TRUE, (last + 1) * sizeof found, sizeof found, &found, 0, NULL, NULL));
  double complex expected = 0;
  for (size_t column = 0; column < lengths[0]; column++) {
    double complex sum = 0;
    for (size_t at = column; at < size; at += lengths[0]) sum += data[last + at];
    expected += sum * cexp(-2 * M_PI * I * column / lengths[0]);
  }
  REQUIRE(cabs(found - expected) < 1e-3 * sqrt(size));
}
