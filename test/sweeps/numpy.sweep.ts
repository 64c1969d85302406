// The conventions that the libraries take from NumPy and SciPy, and doubles at lengths too long for a direct sum.
// PYTHON chooses the interpreter.
import { execFileSync, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { histogram, quantiles } from '@sdk/algorithms';
import { expect, test } from 'vitest';
import { expectClose, noise, product, run } from '../../packages/fft/test/reference.js';
import { ensureInstalled } from '../../scripts/system.js';
import { openQueue } from '../library-devices.js';

const python = process.env.PYTHON ?? '/usr/bin/python3';
ensureInstalled([
  { name: 'SciPy', debian: 'python3-scipy', present: () => spawnSync(python, ['-c', 'import scipy']).status === 0 },
]);
const queue = await openQueue('cpu');

function ask(name, options, data) {
  const script = fileURLToPath(new URL('oracle.py', import.meta.url));
  const input = JSON.stringify([name, options, [...data]]);
  return JSON.parse(execFileSync(python, [script], { input, encoding: 'utf8', maxBuffer: 2 ** 28 }));
}

test.each([
  ['fft', [65_537], 'backward'],
  ['ifft', [30, 7, 41], 'ortho'],
  ['rfft', [100_000], 'forward'],
  ['rfft', [9, 35], 'ortho'],
  ['irfft', [12, 50], 'backward'],
  ['irfft', [4, 5, 21], 'forward'],
])('%s of %j with norm %s', async (name, shape, norm) => {
  const terms = product(shape.with(-1, (shape.at(-1) >> 1) + 1));
  const data = noise(Float64Array, { rfft: product(shape), irfft: 2 * terms }[name] ?? 2 * product(shape));
  const expected = ask(name, { shape, norm }, data);
  expectClose(await run(queue, name, data, expected.length, { shape, norm }), expected, 6);
});

test.each(['full', 'same', 'valid'])("convolve in mode '%s'", async (mode) => {
  const [data, filter] = [noise(Float64Array, 20 * 33), noise(Float64Array, 4 * 7)];
  const options = { shape: [20, 33], filterShape: [4, 7], mode };
  const expected = ask('convolve', { ...options, filter: [...filter] }, data);
  const given = { ...options, filter: queue.context.createBuffer(filter) };
  expectClose(await run(queue, 'convolve', data, expected.length, given), expected, 6);
});

test('a histogram of values that lie on its edges', async () => {
  const data = Float64Array.from({ length: 1000 }, (_, at) => at / 1000 - 0.3);
  const options = { bins: 70, range: [-0.2, 0.5] };
  const output = queue.context.createBuffer(Uint32Array, options.bins);
  histogram(queue, { input: queue.context.createBuffer(data), output, ...options });
  expect([...(await queue.read(output))]).toEqual(ask('histogram', options, data));
});

test('quantiles', async () => {
  const [data, probabilities] = [noise(Float64Array, 1000), [0, 0.1, 1 / 3, 0.5, 0.999, 1]];
  const found = await quantiles(queue, { input: queue.context.createBuffer(data), probabilities });
  expectClose(Float64Array.from(found), ask('quantiles', { probabilities }, data), 2);
});
