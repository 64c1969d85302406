// What the reference BLAS does at the edges, with values worked out from its definitions.
import { describe, expect, test } from 'vitest';
import { useDevice } from './contexts.js';

const blas = await import('@sdk/blas');

describe.each(['cpu', 'opencl', 'webgpu'])('on %s', (device) => {
  const opened = useDevice(device);
  const { buffer, read } = opened;
  const reduce = (name, values, more) => blas[name](opened.queue, { n: values.length, x: buffer(values), ...more });

  test('nrm2 neither overflows nor underflows', async () => {
    for (const scale of [2 ** 120, 2 ** -120, 2 ** 44, 2 ** -65, 1]) {
      expect((await reduce('nrm2', [3 * scale, 0, -4 * scale])) / scale).toBeCloseTo(5, 5);
    }
    expect(await reduce('nrm2', [1, Infinity, 2 ** -100])).toBe(Infinity);
    for (const other of [Infinity, 1, 2 ** -100]) expect(await reduce('nrm2', [other, NaN])).toBeNaN();
    expect(await reduce('nrm2', [])).toBe(0);
  });

  test('iamax gives the first of equals, and NaN counts only in the first place', async () => {
    expect(await reduce('iamax', [1, -7, 7, NaN, 7])).toBe(1);
    expect(await reduce('iamax', [NaN, Infinity])).toBe(0);
    expect(await reduce('iamax', [])).toBe(-1);
  });

  test('a factor of zero means that its operand is not read', async () => {
    const [nan, ones, c] = [buffer([NaN, NaN, NaN, NaN]), buffer([1, 1, 1, 1]), buffer([NaN, Infinity, NaN, NaN])];
    const square = { m: 2, n: 2, k: 2, c };
    blas.gemm(opened.queue, { ...square, a: ones, b: ones });
    blas.gemm(opened.queue, { ...square, a: nan, b: nan, alpha: 0, beta: 3 });
    blas.axpy(opened.queue, { n: 4, alpha: 0, x: nan, y: c });
    expect(await read(c)).toEqual([6, 6, 6, 6]);
  });

  test('blocks of one buffer are separate arguments', async () => {
    const a = buffer([1, 2, 5, 6, 3, 4, 7, 8, 1, 1, 0, 0, 0, 1, 0, 0]);
    const blocks = { a, b: a, c: a, lda: 4, ldb: 4, ldc: 4, offsetA: 8, offsetB: 2, offsetC: 10 };
    blas.gemm(opened.queue, { m: 2, n: 2, k: 2, ...blocks });
    expect((await read(a)).slice(8)).toEqual([1, 1, 12, 14, 0, 1, 7, 8]);
  });
});

describe('on the CPU backend', () => {
  const opened = useDevice('cpu');
  const { buffer, read } = opened;

  test('nrm2 of doubles has their whole range', async () => {
    for (const scale of [2 ** 1000, 2 ** -1074]) {
      expect(
        await blas.nrm2(opened.queue, { n: 1, complex: true, x: buffer([3 * scale, 4 * scale], Float64Array) }),
      ).toBe(5 * scale);
    }
  });

  test('a long sum stays accurate', async () => {
    const n = 2 ** 24 + 3;
    const sum = await blas.asum(opened.queue, { n, x: buffer([0.1]), incX: 0 });
    // A running sum is off by 15%.
    expect(Math.abs(sum / (n * Math.fround(0.1)) - 1)).toBeLessThan(1e-5);
  });

  test('dsdot and sdsdot keep what a float would lose', async () => {
    const pair = { n: 3, x: buffer([2 ** 30, 1, 2 ** -10]), y: buffer([1, 1, 1]) };
    expect(await blas.dsdot(opened.queue, pair)).toBe(2 ** 30 + 1 + 2 ** -10);
    expect(await blas.sdsdot(opened.queue, { ...pair, sb: -(2 ** 30) })).toBe(1 + 2 ** -10);
  });

  test('a result can stay on the device', async () => {
    const [x, result] = [buffer([1, 2, 3, 4]), buffer([9, 9, 9, 9])];
    expect(await blas.dotu(opened.queue, { n: 2, x, y: x, result, offsetResult: 1 })).toBeUndefined();
    expect(await read(result)).toEqual([9, 9, -10, 28]);
  });

  test('an infinity does not reach across the zeros of a triangle, or to the other part of a number', async () => {
    const [a, b, x] = [buffer([2, NaN, 1, 2]), buffer([1, 1, Infinity, 1]), buffer([Infinity, 1])];
    blas.trmm(opened.queue, { m: 2, n: 2, a, b });
    blas.scal(opened.queue, { n: 1, x, alpha: 2, complex: true });
    expect([await read(b), await read(x)]).toEqual([
      [2, 2, Infinity, 3],
      [Infinity, 2],
    ]);
  });

  test('complex division does not square its divisor', async () => {
    const [a, x] = [buffer([2 ** 100, 2 ** 100]), buffer([2 ** 101, 0])];
    blas.trsv(opened.queue, { n: 1, a, x, complex: true });
    expect(await read(x)).toEqual([1, -1]);
  });

  test('a call keeps its place and its arguments with no await', async () => {
    const x = buffer([1, 2]);
    const options = { n: 2, x, alpha: [0, 1], complex: true };
    blas.scal(opened.queue, Object.assign(options, { n: 1 }));
    options.alpha[1] = 5;
    blas.axpy(opened.queue, { n: 2, x, y: x });
    expect(await read(x)).toEqual([-4, 2]);
  });

  test('an overlap is found through sub-buffers and other types', async () => {
    const { queue } = opened;
    const n = queue.device.limits.subBufferAlignment / 4;
    const whole = buffer(Array(3 * n).fill(1));
    const part = whole.subBuffer({ offset: n });
    const square = { m: 2, n: 2, k: 2, a: whole, b: whole };
    expect(() => blas.gemm(queue, { ...square, c: whole.as(Float32Array) })).toThrow('c must not overlap a');
    expect(() => blas.copy(queue, { n: n + 1, x: whole, y: part })).toThrow('y must not overlap x');
    expect(() => blas.copy(queue, { n: n / 2 + 1, x: whole, y: part, complex: true })).toThrow('must not overlap');
    blas.axpy(queue, { n, x: whole, y: part });
    blas.axpy(queue, { n, x: whole, offsetX: n, y: part });
    expect(await read(whole)).toEqual([1, 4, 1].flatMap((value) => Array(n).fill(value)));
  });

  test.each([
    ['gemm', { a: 'short' }, 'gemm: a needs 4 elements, but has 3'],
    ['gemm', { complex: true }, 'gemm: a needs 8 elements'],
    ['gemm', { offsetC: 1 }, 'gemm: c needs 5 elements'],
    ['gemm', { b: 'doubles' }, 'gemm: b must be a buffer of Float32Array'],
    ['gemm', { b: undefined }, 'gemm: b must be a buffer'],
    ['gemm', { m: -1 }, 'gemm: m must be'],
    ['gemm', { k: 1.5 }, 'gemm: k must be'],
    ['gemm', { ldb: 1 }, 'gemm: ldb must be at least 2, but is 1'],
    ['gemm', { transA: true }, 'gemm: transA must be'],
    ['gemm', { layout: 'C' }, 'gemm: layout must be'],
    ['gemm', { alpha: [1, 2] }, 'gemm: alpha must be a number'],
    ['gemm', { beta: 1e60 }, 'gemm: beta is too large for a float'],
    ['gemm', { strideA: 4 }, 'strideA'],
    ['gemm', { c: 'first' }, 'gemm: c must not overlap a'],
    ['gemm', { n: 2 ** 31 }, 'gemm: n is 2147483648, and the most is'],
    ['gemmBatched', { batch: 2 }, 'gemmBatched: a needs 8 elements'],
    ['gemmBatched', { batch: 2, strideA: 0, strideB: 0, strideC: 0 }, 'makes the matrices of c overlap'],
    ['herk', { n: 1, trans: 'transpose' }, 'herk: trans must be'],
    ['herk', { n: 1, alpha: [1, 1] }, 'herk: alpha must be a number'],
    ['axpy', { incY: 0 }, 'axpy: incY must be a whole number other than 0'],
    ['axpy', { incX: -4 }, 'axpy: x needs 5 elements'],
    ['axpy', { y: 'first', offsetY: 1 }, 'axpy: y must not overlap x'],
    ['dot', { result: 'doubles' }, 'dot: result must be a buffer of Float32Array'],
    ['rotm', { param: [2, 0, 0, 0, 0] }, 'rotm: param must be five numbers'],
    ['tpsv', { n: 3 }, 'tpsv: a needs 6 elements'],
  ])('%s refuses %j at the call', (name, change, message) => {
    const [first, second, third] = [0, 0, 0].map(() => buffer([1, 2, 3, 4]));
    const named = { first, short: buffer([1, 2, 3]), doubles: buffer([1, 2, 3, 4], Float64Array) };
    const product = { m: 2, n: 2, k: 2, a: first, b: second, c: third };
    const good = {
      gemm: product,
      gemmBatched: product,
      herk: { k: 2, a: first, c: third },
      tpsv: { a: first, x: second },
    };
    const changed = Object.entries(change).map(([key, value]) => [key, named[value] ?? value]);
    const options = { ...(good[name] ?? { n: 2, x: first, y: second }), ...Object.fromEntries(changed) };
    expect(() => blas[name](opened.queue, options)).toThrow(message);
  });
});
