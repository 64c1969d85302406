import { each, group, launchForInts } from '../../case.js';
import { equal } from '../../checks.js';
import { fromHalf, type Rounding, toHalf } from '../../reference/floats.js';
import { counting, sequence } from '../../reference/sequences.js';

const WIDTHS = { 2: 2, 3: 3, 4: 4, 8: 8, 16: 16 };
const ROUNDINGS: Record<string, Rounding> = { rte: 'rte', rtz: 'rtz', rtp: 'rtp', rtn: 'rtn' };

const SOURCE = `${Object.keys(WIDTHS)
  .map(
    (n) => `kernel void move${n}(global int *out, global const int *in) {
  int own[${n} + 1];
  vstore${n}(vload${n}(get_global_id(0), in + 1), 0, own + 1);
  vstore${n}(-vload${n}(0, own + 1), get_global_id(0), out + 3);
}`,
  )
  .join('\n')}
${Object.keys(ROUNDINGS)
  .map(
    (mode) => `kernel void narrow_${mode}(global half *out, global const float *in) {
  vstore_half_${mode}(in[get_global_id(0)], get_global_id(0), out);
}`,
  )
  .join('\n')}
kernel void widen(global float *out, global const half *in) { out[get_global_id(0)] = vload_half(get_global_id(0), in); }
kernel void repack(global half *out, global const half *in) {
  vstore_half3(vloada_half3(get_global_id(0), in), get_global_id(0), out);
}
kernel void staged(global int *out, global const int *in) {
  local int tile[50];
  prefetch(in, 50);
  event_t copied = async_work_group_copy(tile, in + get_group_id(0) * 50, 50, 0);
  wait_group_events(1, &copied);
  tile[49 - get_local_id(0)] *= -1;
  barrier(CLK_LOCAL_MEM_FENCE);
  copied = async_work_group_copy(out + get_group_id(0) * 50, tile, 50, 0);
  wait_group_events(1, &copied);
}
kernel void restrided(global int *out, global const int *in) {
  local int tile[20];
  event_t copied = async_work_group_strided_copy(tile, in, 20, 3, 0);
  wait_group_events(1, &copied);
  copied = async_work_group_strided_copy(out, tile, 20, 2, 0);
  wait_group_events(1, &copied);
}`;

const vectorData = group(
  'vector-data/width',
  each(WIDTHS, async (fixture, width) => {
    const input = fixture.context.createBuffer(counting(21 * width + 1));
    const out = await launchForInts(fixture, await fixture.kernel(SOURCE, `move${width}`), 21 * width + 4, [input], {
      global: [21],
    });
    equal(out, [0, 0, 0, ...sequence(21 * width, (index) => -index - 2), 0]);
  }),
);

/** Ties, the edges of the subnormal range, and both sides of overflow. */
const AWKWARD = [
  0,
  1,
  0.1,
  1 + 2 ** -11,
  1 + 3 * 2 ** -11,
  2 ** -25,
  3e-8,
  1e-10,
  6.1e-5,
  65504,
  65519,
  65520,
  1e9,
  Infinity,
];

const halves = group('half-storage', {
  async 'load-every-value'({ context, queue, kernel }) {
    const bits = Uint16Array.from({ length: 65536 }, (_, index) => index);
    const out = context.createBuffer(Float32Array, bits.length);
    queue.launch(await kernel(SOURCE, 'widen'), [out, context.createBuffer(bits)], { global: [bits.length] });
    equal(await queue.read(out), Array.from(bits, fromHalf));
  },
  ...each(ROUNDINGS, async ({ context, queue, kernel }, mode) => {
    const values = Float32Array.from(AWKWARD.flatMap((value) => [value, -value]));
    const out = context.createBuffer(Uint16Array, values.length);
    queue.launch(await kernel(SOURCE, `narrow_${mode}`), [out, context.createBuffer(values)], {
      global: [values.length],
    });
    equal(
      await queue.read(out),
      Array.from(values, (value) => toHalf(value, mode)),
    );
  }),
  async 'aligned-triples'({ context, queue, kernel }) {
    const halvesOf = (values: Iterable<number>) => Uint16Array.from(values, (value) => toHalf(value));
    const out = context.createBuffer(Uint16Array, 7);
    queue.launch(await kernel(SOURCE, 'repack'), [out, context.createBuffer(halvesOf(counting(8)))], { global: [2] });
    equal(await queue.read(out), halvesOf([1, 2, 3, 5, 6, 7, 0]));
  },
});

const copies = group('async-copies', {
  async 'there-and-back'(fixture) {
    const input = fixture.context.createBuffer(counting(150));
    const out = await launchForInts(fixture, await fixture.kernel(SOURCE, 'staged'), 150, [input], {
      global: [21],
      local: [7],
    });
    equal(
      out,
      counting(150).map((value, index) => (index % 50 >= 43 ? -value : value)),
    );
  },
  async strided(fixture) {
    const input = fixture.context.createBuffer(counting(60));
    const out = await launchForInts(fixture, await fixture.kernel(SOURCE, 'restrided'), 40, [input], {
      global: [7],
      local: [7],
    });
    equal(
      out,
      sequence(40, (index) => (index % 2 ? 0 : index * 1.5 + 1)),
    );
  },
});

export const memoryFunctions = [...vectorData, ...halves, ...copies];
