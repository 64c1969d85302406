// Fourth-order Runge-Kutta steps of the Lorenz system, in double precision.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
double3 slope(double3 p) { return (double3)(10.0 * (p.y - p.x), p.x * (28.0 - p.z) - p.y, p.x * p.y - 8.0 / 3.0 * p.z); }

__kernel void lorenz(__global const double *in, __global double *out, const int steps) {
  const double h = 0.005;
  double3 p = vload3(get_global_id(0), in);
  for (int s = 0; s < steps; s++) {
    const double3 a = slope(p), b = slope(p + 0.5 * h * a), c = slope(p + 0.5 * h * b), d = slope(p + h * c);
    p += h / 6.0 * (a + 2.0 * b + 2.0 * c + d);
  }
  vstore3(p, get_global_id(0), out);
}
