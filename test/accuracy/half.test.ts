import { getFloat16 } from '@petamoriken/float16';
import { describe, expect, test } from 'vitest';
import { openCpuContexts } from './contexts.js';
import { landmarks, PRECISIONS } from './precisions.js';

const INFINITE = 0x7c00;
const ALL_BITS = Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits);
const VALUES = Array.from(ALL_BITS, (bits) => getFloat16(new DataView(ALL_BITS.buffer), 2 * bits, true));
const MODES = ['', '_rte', '_rtz', '_rtp', '_rtn'];

/** Rounds by searching the list of all halves, in which infinity stands where 2^16 would. */
function toHalf(x, mode) {
  const sign = 1 / x < 0 || x < 0 ? 0x8000 : 0;
  const magnitude = Math.abs(x);
  let below = 0;
  for (let step = 0x4000; step; step >>= 1) if (VALUES[below + step] <= magnitude) below += step;
  if (VALUES[below] === magnitude || mode === '_rtz' || mode === (sign ? '_rtp' : '_rtn')) return sign | below;
  const middle = (VALUES[below] + Math.min(VALUES[below + 1], 2 ** 16)) / 2;
  const outwards = mode === '_rtp' || mode === '_rtn' || magnitude > middle || (magnitude === middle && below % 2);
  return sign | (outwards ? below + 1 : below);
}

/** Halves from every binade, the points midway to the next, and the nearest numbers on both sides of each. */
function hardValues(precision) {
  const { epsilon, smallest, largest } = landmarks(precision);
  const magnitudes = [smallest, largest, 2 ** 16, 1e5, Infinity];
  for (let bits = 0; bits < INFINITE; bits++) {
    if ((bits + 2) % 1024 > 3 && bits % 61) continue;
    const middle = (VALUES[bits] + Math.min(VALUES[bits + 1], 2 ** 16)) / 2;
    for (const point of [VALUES[bits], middle]) magnitudes.push(point * (1 - epsilon), point, point * (1 + epsilon));
  }
  return precision.array.from(magnitudes.flatMap((magnitude) => [magnitude, -magnitude]));
}

describe.each(await openCpuContexts())('%s', (_, context) => {
  const queue = context.createQueue();

  async function run(source, input, output, count) {
    const program = await context.buildProgram(`#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n${source}`);
    const buffers = [input, output].map((array) => context.createBuffer(array));
    queue.launch(program.kernel('run'), buffers, { global: [count] });
    return queue.read(buffers[1]);
  }

  test('vload_half widens every half', async () => {
    const source = `kernel void run(global half *in, global float *out) {
      out[get_global_id(0)] = vload_half(get_global_id(0), in);
    }`;
    const results = await run(source, ALL_BITS, new Float32Array(VALUES.length), VALUES.length);
    expect(ALL_BITS.filter((bits) => !Object.is(results[bits], VALUES[bits]))).toHaveLength(0);
  });

  test.each(Object.values(PRECISIONS))('vstore_half rounds a $name once in each mode', async (precision) => {
    const input = precision.array.of(NaN, ...hardValues(precision));
    const source = `kernel void run(global ${precision.name} *in, global half *out) {
      const size_t i = get_global_id(0);
      ${MODES.map((mode, index) => `vstore_half${mode}(in[i], i * ${MODES.length} + ${index}, out);`).join('\n')}
    }`;
    const results = await run(source, input, new Uint16Array(input.length * MODES.length), input.length);
    const wrong = [...input].flatMap((x, row) =>
      MODES.map((mode, index) => ({ x, mode, bits: results[row * MODES.length + index] })).filter(({ mode, bits }) =>
        Number.isNaN(x) ? !Number.isNaN(VALUES[bits]) : bits !== toHalf(x, mode),
      ),
    );
    expect(wrong.slice(0, 5)).toEqual([]);
  });

  test.each([2, 3, 4, 8, 16].flatMap((width) => ['', 'a'].map((aligned) => [aligned, width])))(
    'vload%s_half%i and its store step by whole vectors',
    async (aligned, width) => {
      const stride = aligned && width === 3 ? 4 : width;
      const count = 19;
      const input = Uint16Array.from({ length: count * stride }, (_, index) => 0x3c00 + index);
      const source = `kernel void run(constant half *in, global half *out) {
        const size_t i = get_global_id(0);
        vstore${aligned}_half${width}_rtp(vload${aligned}_half${width}(i, in) * -1.1f, i, out);
      }`;
      const untouched = 0xabcd;
      const expected = input.map((bits, index) =>
        index % stride < width ? toHalf(Math.fround(VALUES[bits] * Math.fround(-1.1)), '_rtp') : untouched,
      );
      expect(await run(source, input, input.slice().fill(untouched), count)).toEqual(expected);
    },
  );
});
