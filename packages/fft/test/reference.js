// Transforms and convolutions straight from their definitions, in float64, and the checks that use them.
import { convolve, fft, ifft, irfft, rfft } from '@sdk/fft';
import { expect } from 'vitest';
import { seeded } from '../../../test/library-devices.js';

const CALLS = { convolve, fft, ifft, irfft, rfft };

export const product = (values) => values.reduce((a, b) => a * b, 1);

export function noise(Type, length, seed = length) {
  const random = seeded(seed);
  return Type.from({ length }, () => random() - 0.5);
}

const toComplex = (reals) => Float64Array.from({ length: 2 * reals.length }, (_, at) => (at % 2 ? 0 : reals[at / 2]));

/** Term `k` of the line of `length` elements that starts at `start`. */
export function termOf(data, length, k, { start = 0, stride = 1, sign = -1 } = {}) {
  let [real, imaginary] = [0, 0];
  for (let n = 0; n < length; n++) {
    const angle = (sign * 2 * Math.PI * ((n * k) % length)) / length;
    const [at, cosine, sine] = [2 * (start + n * stride), Math.cos(angle), Math.sin(angle)];
    real += data[at] * cosine - data[at + 1] * sine;
    imaginary += data[at] * sine + data[at + 1] * cosine;
  }
  return [real, imaginary];
}

function dft(input, shape, sign) {
  return shape.reduce((data, length, axis) => {
    const stride = product(shape.slice(axis + 1));
    const result = new Float64Array(data.length);
    for (let at = 0; at < data.length / 2; at++) {
      const k = Math.floor(at / stride) % length;
      result.set(termOf(data, length, k, { start: at - k * stride, stride, sign }), 2 * at);
    }
    return result;
  }, input);
}

function halved(spectrum, shape) {
  const length = shape.at(-1);
  return spectrum.filter((_, at) => (at >> 1) % length <= length / 2);
}

/** The error's norm as a share of the result's, in units of the type's epsilon. */
export function expectClose(actual, expected, epsilons) {
  expect(actual.length).toBe(expected.length);
  const norm = (values) => Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
  const error = norm(Float64Array.from(actual, (value, at) => value - expected[at])) / norm(expected);
  expect(error / (actual instanceof Float32Array ? 2 ** -23 : 2 ** -52)).toBeLessThan(epsilons);
}

/** Errors grow as the root of log n. In doubles, the reference's own plain sums err by more than that. */
const boundOf = (Type, shape) => 4 + (Type === Float64Array ? Math.sqrt(Math.max(...shape)) / 2 : 0);

export async function run(queue, name, data, resultLength, options) {
  const [input, output] = [
    queue.context.createBuffer(data),
    queue.context.createBuffer(data.constructor, resultLength),
  ];
  CALLS[name](queue, { input, output, ...options });
  const [result, kept] = [await queue.read(output), await queue.read(input)];
  expect(kept.every((value, at) => value === data[at])).toBe(true);
  for (const buffer of [input, output]) buffer.dispose();
  return result;
}

export async function checkTransform(queue, name, { shape, batch = 1, Type = Float32Array, settings }) {
  const size = product(shape);
  const real = name.includes('rfft');
  const signal = noise(Type, (real ? 1 : 2) * size * batch);
  const spectrum = real ? halved(dft(toComplex(signal), shape, -1), shape) : dft(signal, shape, -1);
  const [from, to] = name.startsWith('i') ? [Type.from(spectrum), signal] : [signal, spectrum];
  expectClose(await run(queue, name, from, to.length, { shape, batch, settings }), to, boundOf(Type, shape));
}

function* indicesOf(shape) {
  for (let at = 0; at < product(shape); at++) {
    yield [at, shape.map((extent, axis) => Math.floor(at / product(shape.slice(axis + 1))) % extent)];
  }
}

export async function checkConvolution(queue, { Type = Float32Array, ...options }) {
  const { shape, filterShape, mode = 'full', batch = 1, complex = false } = options;
  const parts = complex ? 2 : 1;
  const [signal, filter] = [
    noise(Type, parts * batch * product(shape), 1),
    noise(Type, parts * product(filterShape), 2),
  ];
  const [x, h] = [signal, filter].map((data) => (complex ? data : toComplex(data)));
  const growth = { full: 1, valid: -1 }[mode] ?? 0;
  const resultShape = shape.map((extent, axis) => extent + growth * (filterShape[axis] - 1));
  const starts = filterShape.map((extent) => ({ same: (extent - 1) >> 1, valid: extent - 1 })[mode] ?? 0);
  const expected = new Float64Array(2 * batch * product(resultShape));
  const taps = [...indicesOf(filterShape)];
  for (const [i, [array, ...point]] of indicesOf([batch, ...shape])) {
    for (const [j, tap] of taps) {
      const sum = point.map((at, axis) => at + tap[axis] - starts[axis]);
      const place = mode === 'circular' ? sum.map((at, axis) => at % shape[axis]) : sum;
      if (place.some((at, axis) => at < 0 || at >= resultShape[axis])) continue;
      const k = place.reduce((flat, at, axis) => flat * resultShape[axis] + at, array);
      expected[2 * k] += x[2 * i] * h[2 * j] - x[2 * i + 1] * h[2 * j + 1];
      expected[2 * k + 1] += x[2 * i] * h[2 * j + 1] + x[2 * i + 1] * h[2 * j];
    }
  }
  const wanted = complex ? expected : expected.filter((_, at) => at % 2 === 0);
  const given = { ...options, filter: queue.context.createBuffer(filter) };
  expectClose(await run(queue, 'convolve', signal, wanted.length, given), wanted, 2 * boundOf(Type, shape));
}
