import { expect, test } from 'vitest';
import { mockLoader, open, runNode } from './support.js';

const differences = (a, b) => Buffer.compare(a, b);

test('new memory reads as zeros from every queue at once, and zeroing undoes no write', async () => {
  const { context, queue } = await open(mockLoader({ DIRTY: 1 }));
  const buffer = context.createBuffer(Uint8Array, 1003);
  const tail = buffer.subBuffer({ offset: 512 });
  const [head, rest] = await Promise.all([
    queue.read(buffer, { offset: 1, length: 511 }),
    context.createQueue().read(tail),
    context.createQueue().write(buffer, Uint8Array.of(9)),
  ]);
  expect([head, rest]).toEqual([new Uint8Array(511), new Uint8Array(491)]);
  expect(await queue.read(buffer, { length: 2 })).toEqual(Uint8Array.of(9, 0));
  expect(await context.createHostArray(Uint8Array, 100)).toEqual(new Uint8Array(100));
});

test('zeroing, fills, copies and transfers reach past 2^31 and 2^32, with fills in pieces', async () => {
  const { context, queue } = await open(mockLoader());
  const buffer = context.createBuffer(Uint8Array, 2 ** 32 + 1027);
  const around = async (offset) => [...(await queue.read(buffer, { offset: offset - 3, length: 6 }))];
  for (const edge of [2 ** 30, 2 ** 31, 2 ** 32]) {
    queue.fill(buffer, Uint8Array.of(1, 2), { offset: edge - 2, length: 4 });
    expect(await around(edge)).toEqual([0, 1, 2, 1, 2, 0]);
  }
  queue.fill(buffer.subBuffer({ offset: 2 ** 30 + 512 }), 7, { offset: 2 ** 31, length: 2 });
  expect(await around(3 * 2 ** 30 + 512)).toEqual([0, 0, 0, 7, 7, 0]);
  queue.write(buffer, Uint8Array.of(5), { offset: 2 ** 32 + 2 });
  queue.copy(buffer, buffer, { sourceOffset: 2 ** 32, targetOffset: 2 ** 32 + 1024, length: 3 });
  expect(await around(2 ** 32 + 1024)).toEqual([0, 0, 0, 1, 2, 5]);
  expect(await around(3)).toEqual([0, 0, 0, 0, 0, 0]);
}, 120_000);

test('large transfers to a discrete device are staged, whatever their size and alignment', async () => {
  const { loader, calls } = mockLoader({ DISCRETE: 1 });
  const { context } = await open({ loader });
  const data = new Uint8Array(Uint32Array.from({ length: 2 ** 21 }, (_, index) => index * 2654435761).buffer);
  const roundTrip = async (length) => {
    const queue = context.createQueue({ profiling: true });
    const buffer = context.createBuffer(Uint8Array, length + 10);
    const sent = data.subarray(3, 3 + length);
    const written = queue.write(buffer, sent, { offset: 5 });
    const into = new Uint8Array(length + 9).fill(0xee);
    await queue.read(buffer, { offset: 5, into: into.subarray(7, -2) });
    expect([differences(into.subarray(7, -2), sent), into[6], into.at(-2)]).toEqual([0, 0xee, 0xee]);
    expect(written.times.ended).toBeGreaterThan(written.times.started);
  };
  await Promise.all([2 ** 21, 2 ** 21 + 1, 2 ** 23 - 77].map(roundTrip));
  expect(differences(await context.createQueue().read(context.createBuffer(data)), data)).toBe(0);
  expect(calls().filter((call) => call === 'pin')).toHaveLength(1);
});

test('a pinned array outlives its context, and is freed once unreachable', async () => {
  const { loader, calls } = mockLoader();
  const { status, stdout } = await runNode(
    `import { createContext, selectDevice } from '@sdk/core';
    import { opencl } from '@sdk/opencl';
    const context = await createContext(await selectDevice([opencl()], { type: 'cpu' }));
    let array = await context.createHostArray(Uint32Array, 2 ** 20);
    await context.dispose();
    console.log(array.fill(3).reduce((a, b) => a + b));
    array = undefined;
    for (let turn = 0; turn < 20; turn++) await new Promise((resolve) => setTimeout(() => resolve(gc()), 10));
    process.kill(process.pid, 'SIGKILL');`,
    { env: { CLSDK_OPENCL_LOADER: loader }, flags: ['--expose-gc'] },
  );
  expect([status, stdout]).toEqual(['SIGKILL', String(3 * 2 ** 20)]);
  expect(calls()).toEqual(['pin', 'context freed', 'free']);
});

test('a failed allocation is OUT_OF_MEMORY, and the queue works afterwards', async () => {
  const { context, queue } = await open(mockLoader());
  await expect(queue.read(context.createBuffer(4444))).rejects.toMatchObject({
    code: 'OUT_OF_MEMORY',
    message: expect.stringMatching(/device memory is full/),
  });
  expect(await queue.read(context.createBuffer(2))).toEqual(new Uint8Array(2));
});

test('buffers follow the work between the devices of a context', async () => {
  const { stdout } = await runNode(
    `import { createContext, getDevices } from '@sdk/core';
    import { opencl } from '@sdk/opencl';
    const devices = await getDevices([opencl({ cacheDir: false })], { type: 'cpu' });
    const context = await createContext(devices);
    const built = await context.buildProgram('kernel void next(global int* x) { *x = *x * 2 + 1; }');
    const kernel = (await context.loadProgram(await built.binary())).kernel('next');
    const queues = devices.map((device) => context.createQueue({ device }));
    const x = context.createBuffer(Int32Array, 1);
    let after = [];
    for (const queue of [...queues, ...queues]) after = [queue.task(kernel, [x], { after })];
    console.log(devices.length, ...(await queues[0].read(x, { after })));`,
    { env: { POCL_DEVICES: 'pthread basic' } },
  );
  expect(stdout).toBe('2 15');
});
