// The atomic_ functions of OpenCL C 1.1, and the atom_ functions of the extensions. Both names take both widths.

#define EACH_SPACE __generic(SPACE, __global __local)
#define EACH_TYPE __generic(T, int uint long ulong) EACH_SPACE

#define WITH_OPERAND(prefix, name) \
  EACH_TYPE T prefix##name(volatile SPACE T *p, T value) { return __atomic_##name(p, value); }

#define ATOMICS(prefix) \
  WITH_OPERAND(prefix, add) \
  WITH_OPERAND(prefix, sub) \
  WITH_OPERAND(prefix, and) \
  WITH_OPERAND(prefix, or) \
  WITH_OPERAND(prefix, xor) \
  WITH_OPERAND(prefix, min) \
  WITH_OPERAND(prefix, max) \
  WITH_OPERAND(prefix, xchg) \
  EACH_TYPE T prefix##inc(volatile SPACE T *p) { return __atomic_add(p, 1); } \
  EACH_TYPE T prefix##dec(volatile SPACE T *p) { return __atomic_sub(p, 1); } \
  EACH_TYPE T prefix##cmpxchg(volatile SPACE T *p, T expected, T value) { return __atomic_cmpxchg(p, expected, value); } \
  EACH_SPACE float prefix##xchg(volatile SPACE float *p, float value) { \
    return as_float(__atomic_xchg((volatile SPACE int *)p, as_int(value))); \
  }
ATOMICS(atomic_)
ATOMICS(atom_)
