import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gemm, gemmBatched, tuneGemm } from '@sdk/blas';
import { createContext } from '@sdk/core';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { adoptGemm, chooseGemm, gemmCandidates } from '../../packages/blas/dist/gemm-settings.js';
import { createJob } from '../../packages/blas/dist/job.js';
import { useDevice } from './contexts.js';
import { seeded } from './trial.js';

const store = mkdtempSync(join(tmpdir(), 'blas-'));
vi.stubEnv('CLSDK_TUNING_DIR', store);
afterAll(() => rmSync(store, { recursive: true }));

const floatJob = (queue) => createJob({ queue }, { real: 'float', complex: false });

/** Small whole numbers, so that every order of summing gives the same result. */
function problem(opened, [m, n, k, batch], { strideA = m * k, strideB = k * n, strideC = m * n } = {}) {
  const random = seeded(m + n + k);
  const draw = (length) => Array.from({ length }, () => Math.floor(random() * 9) - 4);
  const [a, b, c] = [
    [m * k, strideA],
    [k * n, strideB],
    [m * n, strideC],
  ].map(([span, stride]) => draw(span + (batch - 1) * stride));
  const expected = [...c];
  for (let at = 0; at < batch * m * n; at++) {
    const [layer, i, j] = [Math.floor(at / m / n), Math.floor(at / n) % m, at % n];
    let sum = 0;
    for (let p = 0; p < k; p++) sum += a[layer * strideA + i * k + p] * b[layer * strideB + p * n + j];
    expected[layer * strideC + i * n + j] = 2 * sum + 3 * c[layer * strideC + i * n + j];
  }
  const buffers = { a: opened.buffer(a), b: opened.buffer(b), c: opened.buffer(c) };
  const options = { m, n, k, batch, ...buffers, alpha: 2, beta: 3, strideA, strideB, strideC };
  return async () => {
    opened.queue.write(buffers.c, Float32Array.from(c));
    gemmBatched(opened.queue, options);
    expect((await opened.read(buffers.c)).findIndex((value, at) => value !== expected[at])).toBe(-1);
  };
}

describe.each(['gpu', 'cpu-lanes'])('on the checked device, with the profile %s', (profile) => {
  const opened = useDevice('checked', profile);

  test('every candidate is right at one past its tile', async () => {
    const size = [129, 130, 17, 1];
    const check = problem(opened, size);
    const job = floatJob(opened.queue);
    // The large tiles are slow to build here. `npm run test:blas` has them.
    for (const { settings } of gemmCandidates(job, size, false).filter(
      ({ settings }) => !(settings.macros?.ITEM_M > 4),
    )) {
      adoptGemm(job, size, settings);
      await check();
    }
  });

  test('sizes that allow aligned loads are right', async () => {
    const size = [68, 72, 36, 1];
    const job = floatJob(opened.queue);
    const { settings } = gemmCandidates(job, size, false).find(
      ({ settings: { kernel, macros } }) => kernel === 'panels' || (macros?.TILE_N === 64 && macros.ITEM_M > 4),
    );
    adoptGemm(job, size, settings);
    await problem(opened, size)();
  });

  test.each([
    [[3, 2, 5, 101], {}],
    [[1, 1, 1, 7], {}],
    [[17, 19, 23, 5], { strideA: 0, strideB: 500, strideC: 330 }],
    [[5, 7, 600, 3], { strideB: 0 }],
    [[17, 15, 500, 17], {}],
    [[4, 4, 0, 3], {}],
  ])('a batch of %j with strides %j', (size, strides) => problem(opened, size, strides)());
});

describe.each(['opencl', 'webgpu'])('on %s', (device) => {
  const opened = useDevice(device);
  test('a batch', () => problem(opened, [17, 19, 20, 3], { strideA: 0 })());
});

describe('the tensor-core kernels on the checked device, with their instructions emulated', () => {
  const opened = useDevice('checked', 'gpu');
  const standIn = { TILE_M: 16, TILE_N: 16, ITEM_M: 2, ITEM_N: 2, DEPTH: 16, STAGES: 2, RUN: 2 };
  const settings = { kernel: 'tensor', macros: { BANDS_M: 2, BANDS_N: 2, WARPS: 2 }, standIn };

  beforeAll(() => {
    const build = opened.context.buildProgram.bind(opened.context);
    const emulation = readFileSync(new URL('ptx.h', import.meta.url), 'utf8');
    opened.context.buildProgram = (source, options) =>
      build(source.replace('local uint4 slices', 'local uint exchange[ITEMS * 6]; $&'), {
        ...options,
        headers: { ...options.headers, 'ptx.h': emulation },
      });
  });

  test('a batch at one past a tile', async () => {
    const size = [33, 65, 17, 2];
    adoptGemm(floatJob(opened.queue), size, settings);
    await problem(opened, size)();
  });

  test.each([
    ['all 24 bits', [Math.PI, -1 / 3, 1 + 2 ** -23, 2 ** -90 / 7], (values) => values],
    ['a value too small to split', [2 ** -126 * (1 + 2 ** -23), 1, 2, 3], (values) => values],
    ['an infinity', [Infinity, 1, 2, 3], () => [Infinity, NaN, 2, 3]],
  ])('times the identity, with %s', async (_, values, expected) => {
    adoptGemm(floatJob(opened.queue), [2, 2, 2, 1], settings);
    const [a, b, c] = [values, [1, 0, 0, 1], [0, 0, 0, 0]].map((each) => opened.buffer(each));
    gemm(opened.queue, { m: 2, n: 2, k: 2, a, b, c });
    expect(await opened.read(c)).toEqual(expected(values.map(Math.fround)));
  });
});

describe('tuneGemm', () => {
  const opened = useDevice('cpu');

  test('stores the fastest, for this context and later ones, and not for distant sizes', async () => {
    const [a, b, c] = [1, 2, 0].map((value) => opened.buffer(Array(48 * 48).fill(value)));
    const timings = await tuneGemm(opened.queue, { m: 48, n: 48, k: 48, a, b, c });
    expect(timings.length).toBeGreaterThan(1);
    expect(timings[0].milliseconds).toBe(Math.min(...timings.map(({ milliseconds }) => milliseconds)));
    gemm(opened.queue, { m: 48, n: 48, k: 48, a, b, c, beta: 1 });
    expect(new Set(await opened.read(c))).toEqual(new Set([192]));

    const later = await createContext(opened.queue.device);
    const job = floatJob(later.createQueue());
    expect(await chooseGemm(job, [50, 48, 47, 1])).toEqual(timings[0].settings);
    expect(await chooseGemm(job, [2, 2, 2, 1])).toEqual({ kernel: 'direct' });
    await later.dispose();
  });
});
