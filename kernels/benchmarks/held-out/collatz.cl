// Steps to reach 1, in 64-bit integers: loops of very different lengths.
__kernel void collatz(__global uint *steps, const uint first) {
  ulong n = first + get_global_id(0);
  uint count = 0;
  while (n != 1) {
    n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    count++;
  }
  steps[get_global_id(0)] = count;
}
