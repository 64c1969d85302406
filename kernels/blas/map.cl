// The element-wise routines of level 1.
#include "element.h"

#define COPY 0
#define SWAP 1
#define SCALE 2
#define ADD 3
#define ROTATE 4

// An item loads all its elements before it stores any, which keeps enough loads in flight to fill a GPU's bus.
kernel WORK_GROUP(GROUP, 1) void map(int n, VECTOR(x), VECTOR(y), element xx, element xy, element yx, element yy) {
  int first = (int)get_group_id(0) * (GROUP * EACH) + (int)get_local_id(0);
  element xs[EACH], ys[EACH];
  UNROLL for (int each = 0; each < EACH; each++) {
    int i = first + each * GROUP;
    xs[each] = i < n ? ENTRY(x, i) : ZERO;
#if OPERATION != COPY && OPERATION != SCALE
    ys[each] = i < n ? ENTRY(y, i) : ZERO;
#endif
  }
  UNROLL for (int each = 0; each < EACH; each++) {
    int i = first + each * GROUP;
    if (i < n) {
#if OPERATION == COPY
      ENTRY(y, i) = xs[each];
#elif OPERATION == SWAP
      ENTRY(x, i) = ys[each];
      ENTRY(y, i) = xs[each];
#elif OPERATION == SCALE
      ENTRY(x, i) = scale(xx, xs[each]);
#elif OPERATION == ADD
      ENTRY(y, i) = scale(yx, xs[each]) + ys[each];
#else
      ENTRY(x, i) = scale(xx, xs[each]) + scale(xy, ys[each]);
      ENTRY(y, i) = scale(yx, xs[each]) + scale(yy, ys[each]);
#endif
    }
  }
}
