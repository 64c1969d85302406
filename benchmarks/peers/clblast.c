// CLBlast's SGEMM: clblast DEVICE M N K [M N K]... It prints the milliseconds of each, timed as blas/measure.js does.
#include "peer.h"

#include <clblast_c.h>
#include <math.h>

static cl_mem random_buffer(float* values, size_t length) {
  for (size_t i = 0; i < length; i++) values[i] = rand() / (float)RAND_MAX - 0.5f;
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, length * sizeof(float), values, NULL);
}

static double measure(size_t m, size_t n, size_t k) {
  float *a = malloc(m * k * 4), *b = malloc(k * n * 4), *c = malloc(m * n * 4);
  cl_mem left = random_buffer(a, m * k), right = random_buffer(b, k * n), result = random_buffer(c, m * n);
  // Given its temporary buffer, CLBlast does not allocate one in every call.
  size_t bytes = 0;
  CHECK(CLBlastSGemmTempBufferSize(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, m, n, k, 0, k, 0, n, 0,
                                   n, &queue, &bytes));
  cl_mem temporary = bytes ? clCreateBuffer(context, 0, bytes, NULL, NULL) : NULL;
  double best = INFINITY;
  for (int round = 0, repeats = 1; round < 12; round++) {
    double start = milliseconds();
    for (int repeat = 0; repeat < repeats; repeat++) {
      CHECK(CLBlastSgemmWithTempBuffer(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, m, n, k, 1, left, 0,
                                       k, right, 0, n, 0, result, 0, n, &queue, NULL, temporary));
    }
    CHECK(clFinish(queue));
    best = fmin(best, (milliseconds() - start) / repeats);
    repeats = fmin(200, ceil(20 / best));
  }
  CHECK(clEnqueueReadBuffer(queue, result, CL_TRUE, 0, m * n * 4, c, 0, NULL, NULL));
  for (int sample = 0; sample < 16; sample++) {
    size_t i = rand() % m, j = rand() % n;
    double sum = 0;
    for (size_t p = 0; p < k; p++) sum += (double)a[i * k + p] * b[p * n + j];
    REQUIRE(fabs(c[i * n + j] - sum) < 1e-5 * sqrt(k) + 1e-7 * k);
  }
  clReleaseMemObject(left), clReleaseMemObject(right), clReleaseMemObject(result);
  if (temporary) clReleaseMemObject(temporary);
  free(a), free(b), free(c);
  return best;
}

int main(int count, char** arguments) {
  open_device(arguments[1]);
  for (int at = 2; at + 2 < count; at += 3) {
    printf("%c%g", at == 2 ? '[' : ',', measure(atoi(arguments[at]), atoi(arguments[at + 1]), atoi(arguments[at + 2])));
  }
  puts("]");
}
