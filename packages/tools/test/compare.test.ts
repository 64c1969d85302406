import { compare, compareArrays, fillJob, median, runJob, valuesOf } from '@sdk/tools';
import { describe, expect, test } from 'vitest';
import { openDevice } from '../../../test/devices.js';

describe('compareArrays', () => {
  test('gives the relative error, and the largest error with its place', () => {
    const difference = compareArrays([0, 3, 4], [0.3, 3, 3.6]);
    expect(difference).toMatchObject({ count: 2, worst: { index: 2, expected: 4, actual: 3.6 } });
    expect(difference.relativeError).toBeCloseTo(0.1, 12);
    expect(difference.largestError).toBeCloseTo(0.4, 12);
  });

  test.each([
    [[Number.NaN, Infinity, 0], [Number.NaN, Infinity, -0], 0],
    [[Number.NaN, 2], [Number.NaN, 3], 0.5],
    [[1, 2], [1, Number.NaN], Infinity],
    [[Number.NaN, 2], [1, 2], Infinity],
    [[Infinity, 1], [-Infinity, 1], Infinity],
    [[0], [1e-30], Infinity],
    [[2 ** 1000], [2 ** 999], 0.5],
    [[2 ** -1000], [2 ** -999], 1],
    [[2n ** 62n], [2n ** 62n + 1n], 2 ** -62],
  ])('%s against %s is %s', (expected, actual, error) => {
    expect(compareArrays(expected, actual).relativeError).toBe(error);
  });
});

test('median', () => {
  expect([median([10, 9, 200]), median([4, 1, 2, 3])]).toEqual([10, 2.5]);
});

test('random fills follow the seed, differ between arguments and span their range', () => {
  const args = ['float', 'float', 'half', 'char'].map((buffer) => ({ buffer, length: 4001, fill: 'random' }));
  const fill = (seed) =>
    fillJob({ args }, seed).args.map(({ buffer, fill }) => [...valuesOf({ scalar: buffer, data: fill })]);
  const [first, second, halves, chars] = fill(1);
  expect(fill(1)[0]).toEqual(first);
  expect(fill(2)[0]).not.toEqual(first);
  expect(second).not.toEqual(first);
  for (const values of [first, halves]) {
    expect(values.every((value) => value >= 0 && value < 1)).toBe(true);
    expect(median(values)).toBeCloseTo(0.5, 1);
  }
  expect(new Set(chars).size).toBe(256);
});

describe('on devices', () => {
  const job = (body) => ({
    kernel: 'k',
    source: `kernel void k(global int *sums, global int *counts, int step) { int i = get_global_id(0); ${body} }`,
    global: 2,
    args: [
      { buffer: 'int', length: 2, fill: Int32Array.of(30, 40), output: true },
      { buffer: 'int', length: 2, output: true },
      5,
    ],
  });

  test('every run starts from the same buffers', async () => {
    const { outputs, times } = await runJob(await openDevice('cpu'), job('sums[i] += step; counts[i]++;'));
    expect(outputs.map(({ name, data }) => [name, ...data])).toEqual([
      ['sums', 35, 45],
      ['counts', 1, 1],
    ]);
    expect(Object.values(times).every((time) => time > 0)).toBe(true);
  });

  test('a device that fails is reported, and the next is the reference', async () => {
    const devices = [await openDevice('cpu'), await openDevice('opencl')];
    const source = `#ifndef POCL_DEVICE_ADDRESS_BITS\n#error only for PoCL\n#endif\n${job('').source}`;
    const { agree, reference, results } = await compare(devices, { ...job(''), source });
    expect([agree, reference.id, results[0].error.code]).toEqual([false, devices[1].id, 'BUILD_FAILED']);
  });
});

test('a difference that comes of flushing subnormals is explained', async () => {
  const source = 'kernel void halve(global float *x) { *x *= 0.5f; }';
  const args = [{ buffer: 'float', length: 1, fill: Float32Array.of(2 ** -126), output: true }];
  const devices = [await openDevice('cpu'), await openDevice('webgpu')];
  const { agree, results } = await compare(devices, { kernel: 'halve', source, global: 1, args }, { runs: 1 });
  expect([agree, results[1].differences[0].explanation]).toEqual([
    false,
    expect.stringMatching(/webgpu:0 lacks float-sub/),
  ]);
});
