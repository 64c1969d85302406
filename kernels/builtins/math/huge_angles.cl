// Payne and Hanek's reduction: of 2/pi, only the bits that reach the product's quadrant and fraction are multiplied.
#include "precision.h"

// 2/pi in binary, after a word for its whole part.
__constant uint __two_over_pi[] = {
    0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab,
    0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5,
    0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff,
    0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7,
    0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046,
};

// The table's 32 bits from bit `start` on.
uint __two_over_pi_word(uint start) {
  const uint word = start >> 5, shift = start & 31;
  return __two_over_pi[word] << shift | __two_over_pi[word + 1] >> 1 >> (31 - shift);
}

// a as r + n pi/2, with n modulo 4. A float must be at least 2^-7 and a double at least 2^22.
REAL COLD PAIR __quadrant_of_huge(T a) {
  if (a == INFINITE) return (PAIR)(UNDEFINED, 0);
  const BITS bits = __as(BITS, a), significand = (bits & FRACTION_MASK) + FRACTION_MASK + 1;
  const uint start = (uint)(bits >> FRACTION_BITS) - BIAS - FRACTION_BITS + 30;
  __vector(BITS, 3) window;
  __each(i, 3) {
    window[i] = __two_over_pi_word(start + i * WIDTH);
    if (WIDTH == 64) window[i] = window[i] << 16 << 16 | __two_over_pi_word(start + i * WIDTH + 32);
  }

  // The product modulo 4 in two words, with two bits before the point.
  const BITS carried = mul_hi(significand, window.z), lower = significand * window.y + carried;
  const BITS upper = significand * window.x + mul_hi(significand, window.y) + (lower < carried);
  const BITS past_half = upper >> (WIDTH - 3) & 1, n = (upper >> (WIDTH - 2)) + past_half;

  // The distance to the nearest whole number. No float or double comes so close that `high` is zero.
  const BITS high = (upper << 2 | lower >> (WIDTH - 2)) ^ -past_half, low = lower << 2 ^ -past_half;
  const int zeros = __clz(high);
  const BITS quarter_pi = (BITS)BY_PRECISION(0xc90fdaa2, 0xc90fdaa22168c235);
  const T r = (T)mul_hi(high << zeros | low >> (WIDTH - zeros), quarter_pi) * __power_of_two((T)(1 - WIDTH - zeros));
  return (PAIR)(past_half ? -r : r, (T)(int)n);
}
