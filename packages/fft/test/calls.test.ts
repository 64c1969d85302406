import { convolve, fft, ifft, irfft, rfft } from '@sdk/fft';
import { expect, test, vi } from 'vitest';
import { openQueue } from '../../../test/library-devices.js';
import { checkConvolution, checkTransform, expectClose, noise, run, termOf } from './reference.js';

const queue = await openQueue('cpu');
const { context } = queue;
const floats = (...values) => context.createBuffer(Float32Array.from(values));

test.each([1, 2, 31, 1009, 1025])('a length of %i', (length) => checkTransform(queue, 'fft', { shape: [length] }));

test.each([1, 2, 15, 74])('a real length of %i', async (length) => {
  for (const name of ['rfft', 'irfft']) await checkTransform(queue, name, { shape: [length], batch: 2 });
});

test('a large prime', async () => {
  const length = 100_003;
  const signal = noise(Float32Array, 2 * length);
  const spectrum = await run(queue, 'fft', signal, signal.length, { shape: [length] });
  const picked = Array.from({ length: 16 }, (_, at) => (at * 46_349) % length);
  const actual = Float32Array.from(picked.flatMap((k) => [spectrum[2 * k], spectrum[2 * k + 1]]));
  expectClose(
    actual,
    picked.flatMap((k) => termOf(signal, length, k)),
    6,
  );
});

test.each([
  ['backward', 1, 1 / 4],
  ['ortho', 1 / 2, 1 / 2],
  ['forward', 1 / 4, 1],
])("norm '%s' scales as NumPy does", async (norm, forward, inverse) => {
  const impulse = Float32Array.of(1, 0, 0, 0, 0, 0, 0, 0);
  expect((await run(queue, 'fft', impulse, 8, { shape: [4], norm }))[6]).toBe(forward);
  expect((await run(queue, 'ifft', impulse, 8, { shape: [4], norm }))[6]).toBe(inverse);
});

test('irfft ignores the imaginary parts of the first and middle terms', async () => {
  expect(await run(queue, 'irfft', Float32Array.of(4, 9, 0, 0, 8, 7), 4, { shape: [4] })).toEqual(
    Float32Array.of(3, -1, 3, -1),
  );
});

test('the columns of a matrix, in place, leave its other elements alone', async () => {
  const data = noise(Float32Array, 2 * 12 * 7);
  const input = context.createBuffer(data);
  fft(queue, { shape: [12], batch: 5, input, inputLayout: { offset: 1, strides: [7], distance: 1 } });
  const expected = Float64Array.from(data);
  for (let start = 1; start <= 5; start++) {
    for (let k = 0; k < 12; k++) expected.set(termOf(data, 12, k, { start, stride: 7 }), 2 * (start + 7 * k));
  }
  expectClose(await queue.read(input), expected, 4);
});

test.each([0, 1, 2])('real rows from offset %i go there and back in place', async (offset) => {
  const data = noise(Float32Array, 3 * 22);
  const input = context.createBuffer(data);
  const rows = { offset, distance: 22 };
  const spectra = await run(queue, 'rfft', data, data.length, { shape: [20], batch: 3, inputLayout: rows });
  const reals = data.subarray(offset, offset + 20);
  expect(spectra[0]).toBeCloseTo(
    reals.reduce((a, b) => a + b),
    5,
  );
  rfft(queue, { shape: [20], batch: 3, input, inputLayout: rows });
  expectClose(await queue.read(input), spectra, 1);
  irfft(queue, { shape: [20], batch: 3, input, outputLayout: rows });
  const inRows = (_, at) => at >= offset && (at - offset) % 22 < 20;
  expectClose((await queue.read(input)).filter(inRows), data.filter(inRows), 4);
});

test.each([
  { shape: [9, 6], filterShape: [2, 3], batch: 2 },
  { shape: [30], filterShape: [7], mode: 'valid', complex: true },
  { shape: [15], filterShape: [15], mode: 'circular' },
])('convolve %j', (options) => checkConvolution(queue, options));

test('calls keep their order unawaited, and another batch builds nothing', async () => {
  const data = noise(Float32Array, 2 * 48 * 32);
  const input = context.createBuffer(data);
  const there = (batch) => [fft, ifft].map((transform) => transform(queue, { shape: [48], batch, input }));
  there(16);
  expectClose(await queue.read(input), data, 4);
  const build = vi.spyOn(context, 'buildProgram');
  for (const batch of [0, 16, 32]) there(batch);
  expectClose(await queue.read(input), data, 8);
  expect(build).not.toHaveBeenCalled();
});

const input = floats(...Array(16).fill(0));

test.each([
  [fft, { shape: 8 }, 'fft: shape must be an array'],
  [fft, { shape: [1, 1, 1, 1] }, 'shape must have one to three'],
  [fft, { shape: [2, 0] }, 'shape[1] must be a whole number'],
  [fft, { shape: [9] }, 'fft: input needs 18 elements, but has 16'],
  [ifft, { shape: [4], batch: 1.5 }, 'ifft: batch'],
  [rfft, { shape: [16] }, 'rfft: output needs 18 elements'],
  [irfft, { shape: [4], output: context.createBuffer(Float64Array, 8) }, 'output must be a buffer of Float32Array'],
  [fft, { shape: [4], norm: 'none' }, 'fft: norm'],
  [fft, { shape: [4], inverse: true }, "no option 'inverse'"],
  [fft, { shape: [4], inputLayout: { offset: 5 } }, 'input needs 18'],
  [fft, { shape: [4], inputLayout: { strides: [1, 1] } }, 'inputLayout.strides must have one for each'],
  [fft, { shape: [4], batch: 2, outputLayout: { distance: 3 } }, 'outputLayout.distance must be at least 4'],
  [fft, { shape: [4], settings: { radix: 1 } }, 'settings.radix'],
  [convolve, { shape: [16], filter: input, output: input }, 'convolve: output needs 31'],
  [convolve, { shape: [4], filterShape: [5], mode: 'valid' }, 'filterShape [5] must fit'],
  [convolve, { shape: [4], filter: floats(1), output: input }, 'convolve: filter needs 4'],
])('bad call %# throws at once', (call, options, message) => {
  expect(() => call(queue, { input, ...options })).toThrow(message);
});
