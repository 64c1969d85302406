// vload_half, vloada_half, vstore_half and vstorea_half. The aligned forms differ only in stepping by 4 for width 3.
#include "generic.h"

// With these, width 1 reads like the others.
__generic(S, SPACES) ushort __vload1(size_t offset, const S ushort *p) { return p[offset]; }
__generic(S, WRITABLE_SPACES) void __vstore1(ushort data, size_t offset, S ushort *p) { p[offset] = data; }

#define LOAD(name, N, stride, load)                                              \
  __generic(S, SPACES) __vector(float, N) name(size_t offset, const S half *p) { \
    return __from_half(load(0, (const S ushort *)p + offset * stride));          \
  }

#define STORE(name, N, stride, store, rounding)                           \
  __generic(T, REALS) __generic(S, WRITABLE_SPACES)                       \
  void name(__vector(T, N) data, size_t offset, S half *p) {              \
    store(__to_half(data, rounding), 0, (S ushort *)p + offset * stride); \
  }

#define STORES(name, N, stride, store)                     \
  STORE(name, N, stride, store, __HALF_NEAREST)            \
  STORE(name##_rte, N, stride, store, __HALF_NEAREST)      \
  STORE(name##_rtz, N, stride, store, __HALF_TOWARDS_ZERO) \
  STORE(name##_rtp, N, stride, store, __HALF_UPWARDS)      \
  STORE(name##_rtn, N, stride, store, __HALF_DOWNWARDS)

#define VECTORS(N, aligned_stride)                  \
  LOAD(vload_half##N, N, N, vload##N)               \
  LOAD(vloada_half##N, N, aligned_stride, vload##N) \
  STORES(vstore_half##N, N, N, vstore##N)           \
  STORES(vstorea_half##N, N, aligned_stride, vstore##N)

LOAD(vload_half, 1, 1, __vload1)
LOAD(vloada_half, 1, 1, __vload1)
STORES(vstore_half, 1, 1, __vstore1)
STORES(vstorea_half, 1, 1, __vstore1)
VECTORS(2, 2)
VECTORS(3, 4)
VECTORS(4, 4)
VECTORS(8, 8)
VECTORS(16, 16)
