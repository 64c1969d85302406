import { createContext } from '@sdk/core';
import { afterAll, describe, expect, test } from 'vitest';
import { openDevice } from '../../devices.js';
import { loadFiles } from './files.js';
import { runFile } from './run.js';
import { findMismatch, parseArgument } from './values.js';

const files = loadFiles();

describe.each((process.env.PIGLIT_DEVICES ?? 'cpu').split(','))('piglit on %s', async (name) => {
  const context = await createContext(await openDevice(name));
  afterAll(() => context.dispose());
  test.for(files.map((file) => [file.path, file]))('%s', async ([, file]) => {
    expect((await runFile(context, file)).filter(({ status }) => status === 'failed')).toEqual([]);
  });
});

test.for([
  ['0 buffer float[1] nan tolerance 2 ulp', Float32Array.of(Number.NaN), Float32Array.of(1)],
  ['0 buffer float[1] -inf', Float32Array.of(Number.NEGATIVE_INFINITY), Float32Array.of(-3e38)],
  ['0 buffer float[1] 1.0 tolerance 0.1', Float32Array.of(1.05), Float32Array.of(1.2)],
  ['0 buffer float[1] 0x1.8p1 tolerance 2 ulp', Float32Array.of(3 + 2 ** -21), Float32Array.of(3 + 3 * 2 ** -22)],
  [
    '0 buffer int3[2] repeat 010 -1',
    Int32Array.of(8, -1, 8, 9, -1, 8, -1, 9),
    Int32Array.of(8, -1, 8, -1, 8, -1, 0, 0),
  ],
  ['0 buffer ulong[1] 0xffffffffffffffff', BigInt64Array.of(-1n), BigInt64Array.of(-2n)],
])('comparison with `%s` is strict', ([text, right, wrong]) => {
  expect(findMismatch(parseArgument(text), right.buffer)).toBeUndefined();
  expect(findMismatch(parseArgument(text), wrong.buffer)).toMatch(/^element/);
});
