// Times small launches through the public API, on any device.
import assert from 'node:assert/strict';
import { createContext } from '@sdk/core';
import { time } from './report.js';

export const LAUNCH_SOURCE = '__kernel void add(__global uint* sums, uint step) { sums[get_global_id(0)] += step; }';
export const COUNTS = { streamed: 50_000, awaited: 10_000 };

/** Microseconds for each launch, in a stream and awaited. */
export async function timeLaunches(device, counts = COUNTS) {
  const context = await createContext(device);
  const queue = context.createQueue();
  const kernel = (await context.buildProgram(LAUNCH_SOURCE)).kernel('add');
  const sums = context.createBuffer(Uint32Array, 64);
  let expected = 0;

  async function launch(count, awaitEach) {
    const elapsed = await time(async () => {
      for (let step = 0; step < count; step++) {
        const event = queue.launch(kernel, [sums, step], { global: [64], local: [64] });
        if (awaitEach) await event;
      }
      await queue.finish();
    });
    expected += (count * (count - 1)) / 2;
    return (elapsed * 1000) / count;
  }

  await launch(2000, false);
  const figures = { streamed: await launch(counts.streamed, false), awaited: await launch(counts.awaited, true) };
  assert.deepEqual(await queue.read(sums), new Uint32Array(64).fill(expected));
  await context.dispose();
  return figures;
}
