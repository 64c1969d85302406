// One pass over memory. A work-group transforms LINES lines, with WORKERS work-items on each, in place in local memory.
// The plan generates sizes.h, and stages.h with the butterflies.
#include "complex.h"
#include "sizes.h"

#if WORKERS == 1
// Neighbouring work-items have neighbouring words, so a CPU runs them as the lanes of one register.
#define STORAGE __local Real storage[2 * LINES * PITCH]
#define WORD(at) storage[(at) * (2 * LINES) + line]
#define GET(at) (Complex)(WORD(at), (&WORD(at))[LINES])
#define PUT(at, value) (WORD(at) = (value).x, (&WORD(at))[LINES] = (value).y)
#define EXCHANGE(fences)
#else
#define STORAGE __local Complex storage[LINES * PITCH]
#define GET(at) storage[line * PITCH + (at)]
#define PUT(at, value) (GET(at) = (value))
#define EXCHANGE(fences) barrier(fences)
#endif

// Each stage deals out the work so that neighbouring work-items touch neighbouring elements of global memory.
#define ALONG_LINES const int line = item / WORKERS, worker = item % WORKERS
#define ACROSS_LINES const int line = WORKERS == 1 ? item : item % LINES, worker = WORKERS == 1 ? 0 : item / LINES

__kernel __attribute__((reqd_work_group_size(LINES * WORKERS, 1, 1)))
void pass(__global const Complex* restrict roots, const int lines PARAMETERS) {
  STORAGE;
  const int item = get_local_id(0);
#include "stages.h"
}
