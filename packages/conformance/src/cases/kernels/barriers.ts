import { each, group, launchForInts } from '../../case.js';
import { equal } from '../../checks.js';
import { product, sequence, sum } from '../../reference/sequences.js';

/**
 * Statements that turn `x`, which starts as the work-item's number plus one, into a result. `l` of `n` is its place in
 * the group. `expected` has the whole group's first values.
 */
type Exchange = [body: string, expected: (values: number[], l: number, group: number) => number];

const at = (values: number[], index: number) => values[index % values.length]!;

const EXCHANGES: Record<string, Exchange> = {
  reverse: ['tile[l] = x; WAIT; x = tile[n - 1 - l];', (values, l) => at(values, values.length - 1 - l)],
  'private-values-survive': [
    'int kept[3] = { x, 2 * x, 3 * x }; int2 pair = (int2)(x, l); int *p = &kept[l % 3]; tile[l] = x; WAIT; x = *p + pair.y + tile[(l + 1) % n];',
    (values, l) => at(values, l) * ((l % 3) + 1) + l + at(values, l + 1),
  ],
  'in-a-loop': [
    'tile[l] = x; for (int step = 1; step < n; step *= 2) { WAIT; int left = l >= step ? tile[l - step] : 0; WAIT; tile[l] += left; } x = tile[l];',
    (values, l) => sum(values.slice(0, l + 1)),
  ],
  'in-nested-loops': [
    'for (int a = 0; a < 3; a++) for (int b = 0; b <= a; b++) { tile[l] = x; WAIT; x = tile[(l + 1) % n] + 1; WAIT; }',
    (values, l) => at(values, l + 6) + 6,
  ],
  'in-functions': [
    'x = pass_on(tile, l, n, pass_on(tile, l, n, x) * 2) + x;',
    (values, l) => 2 * at(values, l + 2) + at(values, l),
  ],
  'in-a-uniform-branch': [
    'if (g & 1) x = pass_on(tile, l, n, x); else x = -x;',
    (values, l, g) => (g & 1 ? at(values, l + 1) : -at(values, l)),
  ],
  'after-a-uniform-return': [
    'if (g == 1) return; x = pass_on(tile, l, n, x);',
    (values, l, g) => (g === 1 ? 0 : at(values, l + 1)),
  ],
  'trip-count-from-memory': [
    'if (l == 0) rounds = g + 1; WAIT; for (int k = 0; k < rounds; k++) x = pass_on(tile, l, n, x);',
    (values, l, g) => at(values, l + g + 1),
  ],
  'uniform-break': [
    'for (int k = 0; ; k++) { x = pass_on(tile, l, n, x); if (k == g) break; x += 1000; }',
    (values, l, g) => at(values, l + g + 1) + 1000 * g,
  ],
  'after-divergence': [
    'tile[l] = 0; for (int k = 0; k < l % 5; k++) tile[l] += x; WAIT; x = tile[(l + 1) % n];',
    (values, l) => at(values, l + 1) * (((l + 1) % values.length) % 5),
  ],
  'global-fence': [
    'out[g * n + l] = x; barrier(CLK_GLOBAL_MEM_FENCE); x = out[g * n + (l + 1) % n]; barrier(CLK_GLOBAL_MEM_FENCE);',
    (values, l) => at(values, l + 1),
  ],
};

const identifier = (name: string) => name.replaceAll('-', '_');

const SOURCE = `#define WAIT barrier(CLK_LOCAL_MEM_FENCE)
int pass_on(local int *tile, int l, int n, int x) { tile[l] = x; WAIT; x = tile[(l + 1) % n]; WAIT; return x; }
${Object.entries(EXCHANGES)
  .map(
    ([name, [body]]) => `kernel void ${identifier(name)}(global int *out) {
  local int tile[256], rounds;
  int n = get_local_size(0) * get_local_size(1) * get_local_size(2), g = get_group_id(0);
  int l = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
  int x = g * n + l + 1;
  ${body}
  out[g * n + l] = x;
}`,
  )
  .join('\n')}`;

const GROUPS = 4;

function run(shapes: Record<string, [exchange: string, local: number[]]>) {
  return each(shapes, async (fixture, [name, local]) => {
    const size = product(local);
    const range = { local, global: local.with(0, local[0]! * GROUPS) };
    const out = await launchForInts(fixture, await fixture.kernel(SOURCE, identifier(name)), size * GROUPS, [], range);
    const groups = sequence(GROUPS, (g) => sequence(size, (l) => g * size + l + 1));
    equal(
      out,
      groups.flatMap((values, g) => values.map((_, l) => EXCHANGES[name]![1](values, l, g))),
    );
  });
}

export const barriers = group('barriers', {
  ...run(Object.fromEntries(Object.keys(EXCHANGES).map((name) => [name, [name, [75]]]))),
  ...run({
    'group-of-one': ['in-a-loop', [1]],
    'group-of-256': ['in-a-loop', [256]],
    'group-in-2d': ['in-a-loop', [16, 5]],
    'group-in-3d': ['in-a-loop', [3, 5, 4]],
  }),
});
