// vload and vstore. An access needs only its components' alignment, and a vector of three touches three elements.
#include "generic.h"

#define LOAD_AND_STORE(N) \
  __generic(T, NUMBERS) __generic(SPACE, SPACES) \
  __vector(T, N) vload##N(size_t offset, const SPACE T *p) { \
    return *(const SPACE __vector(T, N) *)(p + offset * N); \
  } \
  __generic(T, NUMBERS) __generic(SPACE, WRITABLE_SPACES) \
  void vstore##N(__vector(T, N) data, size_t offset, SPACE T *p) { \
    *(SPACE __vector(T, N) *)(p + offset * N) = data; \
  }
LOAD_AND_STORE(2)
LOAD_AND_STORE(3)
LOAD_AND_STORE(4)
LOAD_AND_STORE(8)
LOAD_AND_STORE(16)
