// Elements are read as their `Bits`, and compared by an unsigned `Key` that has their order. This is exact on a device
// that flushes subnormal numbers too.
#if BITS == 64
typedef ulong Key;
#else
typedef uint Key;
#endif

#define SIGN ((Key)1 << (BITS - 1))
#define LAST_KEY (SIGN | (SIGN - 1))
#define DIGITS 256

// As in NumPy, the two zeros are equal and every NaN comes last.
Key key_of(const Bits bits) {
#if FLOATING
  const Key magnitude = bits & ~SIGN, infinity = BITS == 64 ? (Key)0x7ff << (BITS - 12) : 0x7f800000;
  return magnitude > infinity ? LAST_KEY : bits & SIGN ? SIGN - magnitude : SIGN + magnitude;
#else
  return SIGNED ? bits ^ SIGN : bits;
#endif
}

#if GROUP == 1
#define COUNT(counter) (counter)++
#else
#define COUNT(counter) atomic_inc(&(counter))
#endif

// Runs `visit` on each element of this work-group's share, with several loads in flight.
#define BLOCK (GROUP == 1 ? 1 : 8)
#define FOR_EACH_IN_SHARE(elements, visit)                                                         \
  {                                                                                                \
    const uint end = min((uint)(get_group_id(0) + 1) * share, length);                             \
    uint at = get_group_id(0) * share + get_local_id(0);                                           \
    for (; at + (BLOCK - 1) * GROUP < end; at += BLOCK * GROUP) {                                  \
      Bits block[BLOCK];                                                                           \
      for (int item = 0; item < BLOCK; item++) block[item] = elements[at + item * GROUP];          \
      for (int item = 0; item < BLOCK; item++) visit(block[item]);                                 \
    }                                                                                              \
    for (; at < end; at += GROUP) visit(elements[at]);                                             \
  }

#define FOR_EACH_SHARED(name, count) for (uint name = get_local_id(0); name < (count); name += GROUP)
