import { readFileSync } from 'node:fs';
import { compile, link } from '@sdk/compiler';
import { createContext, local, selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { afterAll, describe, expect, test } from 'vitest';
import { createRandom } from '../../../test/random-programs/generator/random.js';
import { prove } from '../dist/bounds/prove.js';
import { FEATURES } from '../dist/device.js';
import { emitKernel } from '../dist/emit/kernel.js';
import { widthsOf } from '../dist/runtime/ranges.js';
import { generateIndexProgram } from './index-programs.js';

const context = await createContext(await selectDevice([cpu()]));
const queue = context.createQueue();
afterAll(() => context.dispose());

const SEEDS = Number(process.env.BOUNDS_SEEDS ?? 150);
const LONGEST = 4096;
const BESIDE = 1024;

/** Launches on `length` elements in the middle of a larger buffer, and gives what is then set in all of it. */
async function launchWithin(kernel, length, numbers, range) {
  const whole = context.createBuffer(Int32Array, length + 2 * BESIDE);
  const part = whole.subBuffer({ offset: BESIDE, length });
  const code = await queue.launch(kernel, [part, ...numbers], range).then(
    () => undefined,
    (error) => error.code,
  );
  const set = [...(await queue.read(whole)).entries()].flatMap(([index, value]) => (value ? [index - BESIDE] : []));
  whole.dispose();
  return { code, set };
}

test('a launch faults exactly if an index is outside, whatever earlier launches proved', {
  timeout: 400 * SEEDS,
}, async () => {
  let fitting = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const random = createRandom(seed);
    const { source, run } = generateIndexProgram(random);
    const program = await context.buildProgram(source);
    const range = { global: [random.between(24, 70), random.between(1, 3)], offset: [random.between(0, 3), 0] };
    const number = () =>
      random.chance(0.1) ? random.pick([2 ** 31 - 1, -(2 ** 31), 2 ** 30]) : random.between(-2, 60);
    for (let launch = 0; launch < 4; launch++) {
      const [m, n] = [number(), number()];
      const touched = new Set();
      for (let y = 0; y < range.global[1]; y++)
        for (let x = 0; x < range.global[0]; x++)
          run({ x: x + range.offset[0], y, m, n }, (index) => touched.add(index));
      const indices = [...touched].sort((a, b) => a - b);
      const needed = Math.max(2, Math.min((indices.at(-1) ?? 0) + 1, LONGEST));
      for (const length of [LONGEST, needed, needed - 1]) {
        const where = `seed ${seed}, m ${m}, n ${n}, length ${length}, ${JSON.stringify(range)}\n${source}`;
        const inside = indices.filter((index) => index >= 0 && index < length);
        const { code, set } = await launchWithin(program.kernel('k'), length, [m, n], range);
        expect(code, where).toBe(inside.length === indices.length ? undefined : 'KERNEL_FAULT');
        expect(code ? set.filter((index) => !inside.includes(index)) : set, where).toEqual(code ? [] : inside);
        fitting += code ? 0 : 1;
      }
    }
    program.dispose();
  }
  expect(fitting).toBeGreaterThan(3 * SEEDS);
});

test('a pointer that takes turns between two objects must fit the smaller', async () => {
  const program = await context.buildProgram(`kernel void k(global int *out, local int *a, local int *b, int rounds) {
    for (int round = 0; round < rounds; round++) {
      a[get_local_id(0)] = round;
      local int *other = a; a = b; b = other;
    }
    out[get_global_id(0)] = b[get_local_id(0)];
  }`);
  const out = context.createBuffer(Int32Array, 64);
  const launch = (length, rounds) =>
    queue.launch(program.kernel('k'), [out, local(Int32Array, 64), local(Int32Array, length), rounds], {
      global: [64],
      local: [64],
    });
  await launch(64, 4);
  expect(await queue.read(out)).toEqual(new Int32Array(64).fill(3));
  await expect(launch(63, 4)).rejects.toMatchObject({
    code: 'KERNEL_FAULT',
    message: expect.stringContaining('b[63]'),
  });
});

describe('what is proved for a whole launch', () => {
  const example = (name) => new URL(`../../../kernels/examples/${name}`, import.meta.url);
  const SIZES = { float: 4, int: 4, uint: 4, uchar: 1 };

  function verdictOf({ kernel, global, local, args }) {
    const unit = {
      text: readFileSync(example(`${kernel}.cl`), 'utf8'),
      name: kernel,
      includeDirs: [],
      headers: {},
      defines: [],
      flags: [],
    };
    const lowered = link([compile(unit, { features: FEATURES }, () => undefined)]).lower(kernel);
    const triple = (sizes = []) => [0, 1, 2].map((index) => sizes[index] ?? 1);
    const widths = { groupWidths: widthsOf(triple(local), true), tileWidths: widthsOf(triple(global), true) };
    const facts = {
      ...{ global: triple(global), local: triple(local), offset: [0, 0, 0] },
      sizes: args.map((argument) => argument.length * SIZES[argument.buffer ?? argument.local]),
      values: new Uint8Array(Int32Array.from(args.filter(Number.isFinite).flatMap((value) => [value, 0])).buffer),
    };
    const shape = { local: local && triple(local), ...widths, wide: false, settings: [] };
    return emitKernel(lowered, shape, (sketch) => prove(sketch, facts)).verdict;
  }

  // The FFT's stores go to 2 i - (i & (span - 1)), which ranges alone cannot bound.
  const jobs = JSON.parse(readFileSync(example('jobs.json'), 'utf8')).filter(({ kernel }) => kernel !== 'fft1024');
  test.for(jobs)('every access of $kernel', (job) => expect(verdictOf(job)).toMatch(/^1+$/));
});
