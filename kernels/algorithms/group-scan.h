// A scan over a work-group, for the `Value`, `combine` and `IDENTITY` in scope.
#define SEGMENT 16
#define SEGMENTS ((GROUP + SEGMENT - 1) / SEGMENT)
#define GROUP_SCAN_SIZE (SEGMENTS * (SEGMENT + 1))

// Combines the values of all earlier work-items. A barrier must come before `room` is used again.
Value scan_group(__local Value* room, const Value value) {
  const uint id = get_local_id(0), segment = id / SEGMENT;
  room[id + segment] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < SEGMENTS) {
    __local Value* row = room + id * (SEGMENT + 1);
    Value running = IDENTITY;
    for (int at = 0; at < SEGMENT && at < GROUP; at++) {
      const Value next = combine(running, row[at]);
      row[at] = running;
      running = next;
    }
    row[SEGMENT] = running;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  Value before = IDENTITY;
  for (uint at = 0; at + 1 < SEGMENTS; at++) {
    if (at < segment) before = combine(before, room[at * (SEGMENT + 1) + SEGMENT]);
  }
  return combine(before, room[id + segment]);
}
