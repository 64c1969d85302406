import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createContext, local } from '@sdk/core';
import { findTuned, tune } from '@sdk/tools';
import { openTuningStore } from '@sdk/tuning';
import { afterAll, describe, expect, test } from 'vitest';
import { openDevice, TOOL_DEVICES } from '../devices.js';

const folder = mkdtempSync(join(tmpdir(), 'tune '));
const store = openTuningStore(join(folder, 'store'));
afterAll(() => rmSync(folder, { recursive: true }));

// MODE 0 wastes thousands of times the work of 1. 2 is as quick and wrong, and 3 does not build.
const MODES = `kernel void twice(global float *x) {
  const int i = get_global_id(0);
  float waste = x[i];
#if MODE == 0
  for (int k = 0; k < 20000; k++) waste = sqrt(waste + 2);
#elif MODE == 3
#error no such mode
#endif
  x[i] = waste == 1000 || (MODE == 2 && i == 200) ? 0 : 2 * x[i];
}`;

const counting = (length) => Float32Array.from({ length }, (_, index) => index);

async function open(name) {
  const context = await createContext(await openDevice(name));
  afterAll(() => context.dispose());
  return { context, device: context.device, queue: context.createQueue() };
}

describe.each(TOOL_DEVICES)('on %s', async (name) => {
  const { context, device, queue } = await open(name);

  test("it keeps the fastest right candidate, and leaves the user's buffer alone", async () => {
    const x = context.createBuffer(counting(256));
    const launch = { source: MODES, kernel: 'twice', global: 256 };
    const fractions = [];
    const onProgress = ({ fraction }) => fractions.push(fraction);
    const { best, trials } = await tune(queue, {
      ...launch,
      args: [x],
      parameters: { MODE: [0, 1, 2, 3] },
      locals: [64],
      store,
      onProgress,
      budget: 1e6,
    });

    expect(Object.fromEntries(trials.map(({ defines, status }) => [defines.MODE, status]))).toEqual({
      0: 'timed',
      1: 'timed',
      2: 'wrong',
      3: 'failed',
    });
    expect(trials.find(({ status }) => status === 'wrong').reason).toBe('x[200] is 0, not 400');
    expect(best).toMatchObject({ defines: { MODE: 1 }, local: [64] });
    expect(fractions).toEqual([0.25, 0.5, 0.75, 1]);
    expect(await queue.read(x)).toEqual(counting(256));
    expect(await findTuned(device, launch, store)).toMatchObject({ defines: { MODE: 1 }, local: [64], global: [256] });
    expect(await findTuned(device, { ...launch, global: 512 }, store)).toBeUndefined();
  });
});

describe('a search', async () => {
  const { context, device, queue } = await open('cpu');
  const twice = (options) =>
    tune(queue, {
      source: MODES,
      kernel: 'twice',
      global: 256,
      args: [context.createBuffer(counting(256))],
      store: null,
      ...options,
    });
  const reference = { x: counting(256).map((value) => 2 * value) };

  test('tries the local sizes that divide the range and meet the constraints', async () => {
    const { trials } = await twice({
      build: { defines: { MODE: 1 } },
      global: 96,
      constraints: [({ local }) => local?.[0] !== 16],
    });
    expect(trials.map((trial) => trial.local).sort()).toEqual([[32], undefined]);
  });

  test('holds even the first candidate to a given reference, and sees the buffer as it was at the call', async () => {
    const x = context.createBuffer(Float32Array, 256);
    queue.write(x, counting(256));
    const tuning = twice({ args: [x], parameters: { MODE: [2, 1] }, locals: [64], reference });
    queue.fill(x, 7);
    x.dispose();
    expect((await tuning).trials.map(({ status }) => status)).toEqual(['wrong', 'timed']);
    await expect(twice({ parameters: { MODE: [2] }, locals: [64], reference })).rejects.toThrow(
      'None of the 1 candidates tried matches',
    );
  });

  const SUM = `kernel void sum(global const int *in, global int *total, local int *parts) {
    parts[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    int own = 0;
    for (int k = 0; k < COUNT && get_local_id(0) == 0; k++) own += parts[k];
    atomic_add(total, own);
  }`;
  const summing = (COUNT, parts) => ({
    ...{ source: SUM, kernel: 'sum', build: { defines: { COUNT } }, global: 64, store: null },
    args: [context.createBuffer(new Int32Array(64).fill(1e6)), context.createBuffer(Int32Array, 1), parts],
  });

  test('sizes local memory for each candidate', async () => {
    const options = summing('get_local_size(0)', (candidate) => local(Int32Array, candidate.local[0]));
    const { best, trials } = await tune(queue, { ...options, locals: [16, 32], reference: { total: [64e6] } });
    expect(trials.map(({ status }) => status)).toEqual(['timed', 'timed']);
    expect(best.localMemory).toEqual({ 2: 4 * best.local[0] });
    await expect(tune(queue, { ...options, locals: [16], reference: { total: [64e6 + 1] } })).rejects.toThrow(
      'total[0] is 64000000',
    );
  });

  test('does not guess which is right when the local size changes the output', async () => {
    const options = summing(16, local(Int32Array, 64));
    await expect(tune(queue, options)).rejects.toThrow('depends on the local size');
    const { trials } = await tune(queue, { ...options, locals: [16, 'any'] });
    expect(trials.filter(({ status }) => status === 'timed').map((trial) => trial.local)).toEqual([[16]]);
  });

  test("a struct's large floats do not hide a wrong integer, and a misspelt option is refused", async () => {
    const source = `typedef struct { float2 at; struct { int count[2]; } inner; } Item;
      kernel void k(global Item *items) { items[1].at = 1e7f + (MODE == 1); items[1].inner.count[1] = MODE == 2; }`;
    const launch = { source, kernel: 'k', args: [context.createBuffer(32)], global: 1, locals: [1], store: null };
    const { trials } = await tune(queue, { ...launch, parameters: { MODE: [0, 1, 2] }, budget: 1e6 });
    expect(trials.filter(({ status }) => status !== 'timed')).toMatchObject([{ reason: 'items[7] is 1, not 0' }]);
    await expect(tune(queue, { ...launch, references: {} })).rejects.toThrow("tune has no option 'references'");
  });

  test('compares images and structs by their numbers, and a buffer passed twice stays one', async () => {
    const source = `typedef struct { char tag; float value; } Item;
      kernel void k(write_only image2d_t image, global Item *items, global const Item *same) {
        ((global char *)items)[1] = MODE;
        items->value = 1 + MODE * 1e-7f;
        write_imagef(image, (int2)(0, 0), (float4)(MODE == 2 ? 5 : same->value));
      }`;
    const image = context.createImage({ format: { order: 'r', type: 'float' }, width: 1, height: 1 });
    const items = context.createBuffer(8);
    const options = {
      source,
      kernel: 'k',
      global: 1,
      locals: [1],
      parameters: { MODE: [0, 1, 2] },
      args: [image, items, items],
      store: null,
    };
    const { trials } = await tune(queue, options);
    expect(trials.filter(({ status }) => status !== 'timed')).toMatchObject([{ reason: 'image[0] is 5, not 1' }]);
    expect(await queue.readImage(image)).toEqual(Float32Array.of(0));
  });

  test('ends with its budget or its signal, even in an endless candidate', async () => {
    expect((await twice({ parameters: { MODE: [1, 0] }, budget: 0 })).trials).toHaveLength(1);
    const source = 'kernel void twice(volatile global float *x) { while (MODE && x[0] == 0) {} }';
    const { trials } = await twice({ source, parameters: { MODE: [0, 1] }, locals: [64], budget: 3000 });
    expect(trials[1]).toMatchObject({ status: 'failed', reason: 'The budget ran out.' });
    await expect(twice({ source, parameters: { MODE: [1] }, signal: AbortSignal.timeout(200) })).rejects.toMatchObject({
      code: 'ABORTED',
    });
  });

  test("a winner is forgotten when an included file changes, and a library's is found by its own key", async () => {
    writeFileSync(join(folder, 'main.cl'), '#include "modes.h"');
    writeFileSync(join(folder, 'modes.h'), MODES);
    const launch = { source: pathToFileURL(join(folder, 'main.cl')), kernel: 'twice', global: 256 };
    const options = { ...launch, parameters: { MODE: [1] }, locals: [64], store };
    await twice(options);
    expect(await findTuned(device, launch, store)).toBeDefined();
    writeFileSync(join(folder, 'modes.h'), `${MODES}\n// changed`);
    expect(await findTuned(device, launch, store)).toBeUndefined();

    await twice({ ...options, key: { kernel: 'library/twice', size: [16, 16] } });
    expect((await store.nearest({ kernel: 'library/twice', device, size: [20, 20] })).settings.local).toEqual([64]);
  });

  test.each([
    [{ parameters: { MODE: [3] } }, 'no such mode'],
    [{ parameters: { MODE: [] } }, 'one or more values'],
    [{ locals: [7] }, 'No candidate meets'],
    [
      { parameters: Object.fromEntries([...'ABCDEFGHIJKLMNOPQRST'].map((name) => [name, [0, 1]])) },
      'over 100000 candidates',
    ],
    [{ parameters: { MODE: [1] }, reference: { y: [] } }, "the reference has 'y'"],
    [{ parameters: { MODE: [1] }, reference: { x: [1] } }, 'which holds 256'],
    [{ budget: -1 }, 'budget'],
  ])('refuses bad options: %#', async (options, message) => {
    await expect(twice(options)).rejects.toThrow(message);
  });
});
