import {
  argMax,
  argMin,
  compact,
  histogram,
  map,
  quantiles,
  RANDOM_HEADER,
  random,
  reduce,
  scan,
  select,
  sort,
} from '@sdk/algorithms';
import { expect, test } from 'vitest';
import { openQueue } from '../../../test/library-devices.js';
import { CHECKS, checkHistogram, checkSort, expectSame, sample } from './checks.js';

const queue = await openQueue('cpu');
const { context } = queue;
const floats = (...values) => context.createBuffer(Float32Array.from(values));
const ODD_FLOATS = [1, NaN, -0, Infinity, 0, -1e-45, -NaN, -Infinity, -0, 1e-45, -2];

test.each(Object.keys(CHECKS))('%s of bytes and of 64-bit integers', async (name) => {
  for (const Type of [Int8Array, BigInt64Array]) await CHECKS[name](queue, Type, 4099);
});

test('10^8 floats sum to within one part in a million', async () => {
  const total = await reduce(queue, { expression: 'tenth', inputs: { tenth: 0.1 }, length: 1e8, type: Float32Array });
  expect(Math.abs(total / (1e8 * Math.fround(0.1)) - 1)).toBeLessThan(1e-6);
});

test('a scan of floats keeps counting past 2^24', async () => {
  const output = context.createBuffer(Float32Array, 2 ** 24 + 1000);
  scan(queue, { expression: '1', output });
  expect(await queue.read(output, { offset: output.length - 1 })).toEqual(Float32Array.of(output.length));
  output.dispose();
});

test.each(['cpu', 'cpu as gpu'])('a scan on %s keeps the order of an operation that does not commute', async (name) => {
  const own = await openQueue(name);
  const output = own.context.createBuffer(Int32Array, 9000);
  scan(own, { expression: 'i % 2500 ? 0 : i', output, operation: { combine: 'b ? b : a', identity: 0 } });
  expectSame(
    await own.read(output),
    Array.from({ length: 9000 }, (_, at) => at - (at % 2500)),
  );
});

test('NaN, infinities and zeros follow NumPy', async () => {
  const input = floats(...ODD_FLOATS);
  for (const descending of [false, true]) await checkSort(queue, Float32Array.from(ODD_FLOATS), { descending });
  await checkHistogram(queue, Float32Array.from(ODD_FLOATS), [-Infinity, -1e-50, 0, 1e-50, 1e300]);
  expect(await reduce(queue, { input, operation: 'min' })).toBeNaN();
  expect([await argMin(queue, { input }), await argMax(queue, { input })]).toEqual([1, 1]);
  expect(await argMin(queue, { input: floats(Infinity, Infinity) })).toBe(0);
  expect([...(await select(queue, { input, ranks: [0, 1, 8, 9] }))]).toEqual([-Infinity, -2, Infinity, NaN]);
  expect(await quantiles(queue, { input, probabilities: [0] })).toEqual([NaN]);
  expect(await quantiles(queue, { input: floats(7, 1, 3, 15), probabilities: [0, 0.25, 1] })).toEqual([1, 2.5, 15]);
});

test('a histogram places the floats on each side of an edge, and takes more bins than local memory does', async () => {
  const edges = Array.from({ length: 11 }, (_, at) => at * 0.1 - 0.5);
  await checkHistogram(
    queue,
    Float32Array.from(edges.flatMap((edge) => [edge, edge * (1 - 1e-7), edge * (1 + 1e-7)])),
    edges,
  );
  await checkHistogram(
    queue,
    sample(Uint16Array, 99),
    Array.from({ length: 70_001 }, (_, at) => at - 10_000),
  );
  for (const outside of [
    [-9, -1],
    [256, 300],
  ])
    await checkHistogram(queue, Uint8Array.of(0, 255), outside);
});

test('results can stay on the device, and inputs keep their names and types', async () => {
  const output = floats(0, 0);
  const inputs = { GROUP: floats(1, 2, 3), Value: Uint8Array.of(7), T: 0.5 };
  expect(await reduce(queue, { inputs, expression: 'GROUP * T + Value / 2', output, outputOffset: 1 })).toBeUndefined();
  expect(await queue.read(output)).toEqual(Float32Array.of(0, 12));
  const count = context.createBuffer(Uint32Array, 1);
  compact(queue, { input: output, output: floats(0, 0), count });
  expect(await queue.read(count)).toEqual(Uint32Array.of(1));
});

test('no elements are no work', async () => {
  const [input, output] = [floats(), floats()];
  for (const call of [map, scan]) call(queue, { input, output });
  sort(queue, { keys: input });
  expect(await reduce(queue, { input, operation: 'product' })).toBe(1);
  expect(await compact(queue, { input, output })).toBe(0);
  expect(await select(queue, { input, ranks: [] })).toHaveLength(0);
});

test("a kernel of one's own gets Philox's published answer for the digits of pi", async () => {
  const source = `#include "random.h"
    __kernel void draw(__global uint4* bits, uint4 counter, uint2 key) { *bits = philox(counter, key); }`;
  const kernel = (await context.buildProgram(source, { headers: { 'random.h': RANDOM_HEADER } })).kernel('draw');
  const [own, output] = [4, 4].map((length) => context.createBuffer(Uint32Array, length));
  queue.task(kernel, [own, [0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344], [0xa4093822, 0x299f31d0]]);
  expect([...(await queue.read(own))]).toEqual([0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1]);
  queue.task(kernel, [own, [5, 1, 3, 4], [7, 8]]);
  random(queue, { output, offset: 4n * 0x100000005n, stream: 0x400000003n, seed: 0x800000007n });
  expect(await queue.read(output)).toEqual(await queue.read(own));
});

test.each([
  ['uniform', Float32Array, [1 / 2, 1 / 3, 1 / 5], [1 / 12, 4 / 45, 16 / 225]],
  ['uniform', Float64Array, [1 / 2, 1 / 3, 1 / 5], [1 / 12, 4 / 45, 16 / 225]],
  ['normal', Float32Array, [0, 1, 3], [1, 2, 96]],
  ['normal', Float64Array, [0, 1, 3], [1, 2, 96]],
])('%s numbers have the moments of their distribution (%#)', async (distribution, Type, moments, variances) => {
  const output = context.createBuffer(Type, 200_001);
  random(queue, { output, seed: 1, distribution });
  const data = await queue.read(output);
  [1, 2, 4].forEach((power, at) => {
    const mean = data.reduce((sum, value) => sum + value ** power, 0) / data.length;
    expect(Math.abs(mean - moments[at])).toBeLessThan(4 * Math.sqrt(variances[at] / data.length));
  });
});

test('an error in an expression shows its own line', async () => {
  await expect(map(queue, { expression: '1 + z', output: floats(0) })).rejects.toThrow('expression:1:5');
});

const [input, output, short] = [floats(1, 2), floats(0, 0), floats(0)];
const integers = context.createBuffer(Uint32Array, 2);
const disposed = floats(0);
disposed.dispose();

test.each([
  [map, { input, output: short }, 'map: output needs 2 elements'],
  [map, { input, inputs: { y: short }, output }, 'map: inputs.y needs 2 elements'],
  [map, { inputs: { a: 0.5 }, expression: 'a', output: integers }, 'inputs.a must be a whole number'],
  [map, { inputs: { i: 1 }, expression: 'i', output }, 'inputs.i needs another name'],
  [map, { input: output.as(Uint8Array), output, length: 2 }, 'output must not share memory with input'],
  [map, { inputs: { half: 0.5 }, expression: 'half', output }, 'inputs.half needs another name'],
  [histogram, { input, bins: Float32Array.of(0, 1), output: integers }, 'a plain array of their edges'],
  [map, { input: disposed, output }, 'A buffer or other resource that the command uses has been disposed'],
  [map, { output }, 'map: input must be a buffer'],
  [reduce, { input: Float32Array.of(1) }, 'reduce: input must be a buffer'],
  [reduce, { input, operation: 'mean' }, 'reduce: operation must be one of'],
  [reduce, { input, operation: { combine: 'a + b' } }, 'operation.identity'],
  [reduce, { expression: 'i', type: Uint32Array, length: 2 ** 32 }, 'over the limit'],
  [reduce, { input, outputOffset: 1 }, 'outputOffset needs an output'],
  [argMin, { input, length: 0 }, 'argMin: length must be at least 1'],
  [scan, { input, output, length: 3 }, 'scan: input needs 3'],
  [compact, { input, output: input }, 'output must not share memory'],
  [sort, { keys: input, values: short }, 'sort: values needs 2'],
  [select, { input, ranks: [2] }, 'ranks[0] must be below'],
  [quantiles, { input, probabilities: [50] }, 'probabilities[0]'],
  [histogram, { input, bins: 2, output: integers }, 'histogram: range'],
  [histogram, { input, bins: [1, 0], output: integers }, 'bins[1]'],
  [histogram, { input, bins: 3, range: [0, 1], output: integers }, 'output needs 3'],
  [random, { output }, 'random: seed'],
  [random, { output: integers, seed: 1, distribution: 'normal' }, 'output must be a buffer of Float32Array'],
])('bad call %# throws at once', (call, options, message) => {
  expect(() => call(queue, options)).toThrow(message);
});
