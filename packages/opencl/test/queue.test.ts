import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { folder, mockLoader, open } from './support.js';

async function counter(settings = {}) {
  const { context, queue } = await open(mockLoader(settings));
  const kernel = (
    await context.buildProgram('kernel void add(global int* n, int by) { if (!get_global_id(0)) *n += by; }')
  ).kernel('add');
  const start = () => {
    const count = context.createBuffer(Int32Array, 1);
    return {
      add: (by, size = 1, on = queue) => on.launch(kernel, [count, by], { global: [size] }),
      read: async (on = queue) => (await on.read(count))[0],
    };
  };
  return { context, start, ...start() };
}

test.each([0, 5, 700])('a launch refused after %i others drops those behind it, and no others', async (before) => {
  const { add, read } = await counter();
  const earlier = Array.from({ length: before }, () => add(1));
  const [refused, dropped] = [add(1000, 13), add(1000)];
  await expect(refused).rejects.toThrow(/smaller local size.*CL_OUT_OF_RESOURCES/);
  await expect(dropped).rejects.toMatchObject({ code: 'OUT_OF_MEMORY' });
  expect(earlier.filter(({ status }) => status !== 'complete')).toEqual([]);
  add(1);
  expect(await read()).toBe(before + 1);
});

test('an enqueue call that blocks holds neither the event loop nor later submissions', async () => {
  const gate = join(folder(), 'gate');
  const { add, read } = await counter({ GATE: gate });
  const blocked = add(1, 17);
  await setTimeout(20);
  for (let count = 0; count < 5000; count++) add(1);
  expect(blocked.status).toBe('pending');
  writeFileSync(gate, '');
  expect(await read()).toBe(5001);
});

test('queues that launch one kernel at the same time keep their own arguments', async () => {
  const { context, start } = await counter();
  const lanes = [1, 2, 3].map((by) => ({ by, queue: context.createQueue(), ...start() }));
  for (let count = 0; count < 3000; count++) for (const { add, by, queue } of lanes) add(by, 1, queue);
  expect(await Promise.all(lanes.map(({ read, queue }) => read(queue)))).toEqual([3000, 6000, 9000]);
});

test('a kernel gets a new buffer that lies where a freed one did', async () => {
  const { context, queue } = await open();
  const kernel = (await context.buildProgram('kernel void add(global int* n, int by) { *n += by; }')).kernel('add');
  for (let round = 0; round < 50; round++) {
    const count = context.createBuffer(Int32Array.of(round));
    queue.task(kernel, [count, 1]);
    expect(await queue.read(count)).toEqual(Int32Array.of(round + 1));
    count.dispose();
  }
});
