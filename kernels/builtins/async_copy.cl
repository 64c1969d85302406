// The work-items of a group share each copy and make it at once, so to wait for it is to wait for each other.
#include "generic.h"

#define EACH_TYPE __generic(T, NUMBERS) __generic(N, WIDTHS)
#define V __vector(T, N)
// A vector of three is copied as one of four.
#define COPIED __vector(T, N == 3 ? 4 : N)

size_t __local_index(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

size_t __local_count(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

// The stride applies to the side in global memory.
#define COPIES(TO, FROM, to_stride, from_stride) \
  EACH_TYPE event_t async_work_group_strided_copy(TO V *to, const FROM V *from, size_t count, size_t stride, \
                                                  event_t event) { \
    for (size_t i = __local_index(); i < count; i += __local_count()) \
      ((TO COPIED *)to)[i * to_stride] = ((const FROM COPIED *)from)[i * from_stride]; \
    return event; \
  } \
  EACH_TYPE event_t async_work_group_copy(TO V *to, const FROM V *from, size_t count, event_t event) { \
    return async_work_group_strided_copy(to, from, count, (size_t)1, event); \
  }
COPIES(__local, __global, 1, stride)
COPIES(__global, __local, stride, 1)

void wait_group_events(int count, event_t *events) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }

EACH_TYPE void prefetch(const __global V *p, size_t count) {}
