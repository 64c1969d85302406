import { each, type Fixture, group, launchForInts } from '../../case.js';
import { check, equal } from '../../checks.js';
import { counting, points, product, sequence } from '../../reference/sequences.js';
import { COMMON } from '../common-kernels.js';

const SOURCE = `
#define ALONG(axis) (get_global_id(axis) - get_global_offset(axis))
#define DESCRIBE(axis) { \\
  *out++ = get_global_id(axis); *out++ = get_global_size(axis); *out++ = get_global_offset(axis); \\
  *out++ = get_local_id(axis); *out++ = get_local_size(axis); \\
  *out++ = get_group_id(axis); *out++ = get_num_groups(axis); }
#define START \\
  atomic_inc(visits); \\
  out += ((ALONG(2) * get_global_size(1) + ALONG(1)) * get_global_size(0) + ALONG(0)) * 22; \\
  *out++ = get_work_dim();
kernel void identify(global int *out, global int *visits) { START DESCRIBE(0) DESCRIBE(1) DESCRIBE(2) }
kernel void identify_in_a_loop(global int *out, global int *visits) {
  START
  for (uint axis = 0; axis < 3; axis++) DESCRIBE(axis)
}
kernel __attribute__((reqd_work_group_size(3, 2, 1))) void fixed(global int *out) {
  if (get_global_id(0) + get_global_id(1) == 0) vstore2((int2)(get_local_size(0), get_local_size(1)), 0, out);
}`;

interface Shape {
  global: number[];
  local?: number[];
  offset?: number[];
}

const SHAPES: Record<string, Shape> = {
  'one-item': { global: [1] },
  '1d-prime': { global: [1009] },
  '1d-odd-groups': { global: [35], local: [7] },
  '1d-offset': { global: [128], local: [64], offset: [1001] },
  '2d': { global: [17, 5] },
  '2d-groups-and-offset': { global: [20, 9], local: [5, 3], offset: [3, 70] },
  '2d-narrow': { global: [1, 48], local: [1, 16] },
  '3d-offset': { global: [3, 7, 5], offset: [0, 2, 9] },
  '3d-groups-and-offset': { global: [8, 6, 4], local: [4, 3, 2], offset: [5, 0, 1] },
};

async function identify(fixture: Fixture, shape: Shape, name = 'identify'): Promise<void> {
  const { global, local, offset = [] } = shape;
  const visits = fixture.context.createBuffer(Int32Array, 1);
  const out = await launchForInts(fixture, await fixture.kernel(SOURCE, name), product(global) * 22, [visits], shape);
  const sizes = local ?? global.map((_, axis) => out[5 + 7 * axis]!);
  check(
    global.every((size, axis) => size % sizes[axis]! === 0),
    `Groups of ${sizes} do not divide ${global}`,
  );
  const expected = points(global).flatMap((point) => {
    const axes = sequence(3, (axis) => {
      const [at, all, start, size] = [point[axis] ?? 0, global[axis] ?? 1, offset[axis] ?? 0, sizes[axis] ?? 1];
      return [at + start, all, start, at % size, size, Math.floor(at / size), all / size];
    });
    return [global.length, ...axes.flat()];
  });
  equal(out, expected);
  equal(await fixture.queue.read(visits), [product(global)], 'work-items run');
}

export const ranges = group('ranges', {
  ...each(SHAPES, (fixture, shape) => identify(fixture, shape)),
  'dimension-chosen-at-run-time': (fixture) => identify(fixture, SHAPES['3d-groups-and-offset']!, 'identify_in_a_loop'),
  async empty(fixture) {
    equal(await launchForInts(fixture, await fixture.kernel(COMMON, 'count'), 2, [], { global: [2, 0] }), [0, 0]);
  },
  async 'over-65535-groups'(fixture) {
    const range = { global: [140_002], local: [2] };
    equal(await launchForInts(fixture, await fixture.kernel(COMMON, 'count'), 140_002, [], range), counting(140_002));
  },
  async 'required-local-size'(fixture) {
    const kernel = await fixture.kernel(SOURCE, 'fixed');
    equal(kernel.requiredLocalSize, [3, 2, 1], 'requiredLocalSize');
    equal(await launchForInts(fixture, kernel, 2, [], { global: [6, 6] }), [3, 2]);
  },
  async task({ context, queue, kernel }) {
    const out = context.createBuffer(Int32Array, 3);
    queue.task(await kernel(COMMON, 'count'), [out]);
    equal(await queue.read(out), [1, 0, 0]);
  },
});
