// Levels 1 and 2 of BLAS beside a copy between buffers, on the best device. CLSDK_DEVICE chooses another.
// Inputs are all ones, so each result is known exactly.
import assert from 'node:assert';
import { createContext, selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { opencl } from '@sdk/opencl';
import { webgpu } from '@sdk/webgpu';
import { perCall } from './blas/measure.js';
import { heading, table, verdict } from './report.js';

const blas = await import('@sdk/blas');

const device = await selectDevice([opencl(), webgpu(), cpu()]);
const context = await createContext(device);
const queue = context.createQueue();
const n = device.type === 'gpu' ? 16384 : 4096;
const all = n * n;
const [a, b, x, y, result] = [all, all, n, n, 1].map((length) => context.createBuffer(Float32Array, length));
const index = context.createBuffer(Int32Array, 1);
const [one, two] = [
  { n: all, x: a },
  { n: all, x: a, y: b },
];
const [triangle, square] = [
  { n, a, x },
  { m: n, n, a, x, y },
];

// Each has its options, how many times it must move n * n elements, and the first element of an output.
const CASES = [
  ['copy', two, 2, b, 1],
  ['swap', two, 4, b, 1],
  ['scal', { ...one, alpha: -1 }, 2, a, -1],
  ['axpy', two, 3, b, 2],
  ['rot', { ...two, c: 0, s: 1 }, 4, b, -1],
  ['dot', { ...two, result }, 2, result, all],
  ['asum', { ...one, result }, 1, result, all],
  ['nrm2', { ...one, result }, 1, result, n],
  ['iamax', { ...one, result: index }, 1, index, 0],
  ['gemv', square, 1, y, n],
  ['gemv', { ...square, transA: 'transpose' }, 1, y, n],
  ['ger', square, 2, a, 2],
  ['syr2', { ...triangle, y }, 1, a, 3],
  ['trmv', { ...triangle, uplo: 'upper' }, 0.5, x, n],
  ['tpmv', { ...triangle, transA: 'transpose' }, 0.5, x, n],
  ['symv', { ...triangle, y }, 0.5, y, n],
  ['trsv', { ...triangle, uplo: 'upper' }, 0.5, x, 0],
];

const rate = async (passes, call) => (passes * all * 4) / (await perCall(call, () => queue.finish())) / 1e6;
const copying = await rate(2, () => queue.copy(a, b));
const rows = [];
for (const [name, options, passes, output, expected] of CASES) {
  for (const buffer of [a, b, x, y]) queue.fill(buffer, 1);
  blas[name](queue, options);
  assert.equal((await queue.read(output, { length: 1 }))[0], expected, name);
  const ours = await rate(passes, () => blas[name](queue, options));
  const share = (100 * ours) / copying;
  rows.push([
    `${name}${options.transA ? ', transposed' : ''}`,
    ours,
    device.type === 'gpu' ? verdict(share, { atLeast: 80 }, '%') : share,
  ]);
}
heading(`BLAS levels 1 and 2, on ${n} x ${n} floats`, device);
table(
  [['Routine', 'GB/s', 'Percent of a copy'], ['queue.copy', copying], ...rows].map(([name, speed, share]) => [
    name,
    speed,
    share,
  ]),
);
await context.dispose();
