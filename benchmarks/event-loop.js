// The longest that each kind of work keeps the event loop from turning. CLSDK_DEVICE chooses the device.
import assert from 'node:assert/strict';
import { setImmediate as turn } from 'node:timers/promises';
import { createContext, selectDevice } from '@sdk/core';
import { opencl } from '@sdk/opencl';
import { heading, table, verdict } from './report.js';

const LENGTH = 2 ** 26;
// The comment is new each time, so no cache has the program.
const SOURCE = `// ${Date.now()}
  typedef struct { uint step; uint rounds; } Work;
  __kernel void add(__global uint* sums, Work work) {
    volatile uint idle = ${Date.now() % 1e6};
    for (uint round = 0; round < work.rounds; round++) idle++;
    sums[get_global_id(0)] += work.step;
  }`;

const rows = [['Work', 'Took, ms', 'Longest hold']];

async function watch(label, action) {
  const start = performance.now();
  let last = performance.eventLoopUtilization().active;
  let longest = 0;
  const tick = () => {
    const { active } = performance.eventLoopUtilization();
    longest = Math.max(longest, active - last);
    last = active;
  };
  // A hold is the time between two ticks for which the loop was not asleep. It includes any wait for a core.
  const timer = setInterval(tick, 1);
  const result = await action();
  const took = performance.now() - start;
  // What the work leaves for the next turn counts too.
  await turn();
  tick();
  clearInterval(timer);
  rows.push([label, took, verdict(longest, { atMost: 5 }, ' ms')]);
  return result;
}

const host = new Uint32Array(LENGTH).fill(7);
await turn();
const device = await watch('discovery', () => selectDevice([opencl()]));
const context = await watch('context', () => createContext(device));
const kernel = (await watch('build', () => context.buildProgram(SOURCE))).kernel('add');
const queue = await watch('queue', () => context.createQueue());
const sums = await watch('new buffer of 256 MiB', () => context.createBuffer(Uint32Array, LENGTH));
const launch = (rounds = 0) => queue.launch(kernel, [sums, { step: 1, rounds }], { global: [64] });

await watch('first launch', launch);
await watch('write of 256 MiB', () => queue.write(sums, host));
await watch('10,000 awaited launches', async () => {
  for (let count = 0; count < 10_000; count++) await launch();
});
await watch('10,000 launches behind a long kernel, 100 a turn', async () => {
  launch(2e7);
  for (let count = 1; count <= 10_000; count++) {
    launch();
    if (count % 100 === 0) await turn();
  }
  await queue.finish();
});
const result = await watch('read of 256 MiB into a new array', () => queue.read(sums));
assert.deepEqual([result[0], result[63], result[64], result.at(-1)], [20_008, 20_008, 7, 7]);
await watch('pinned array of 256 MiB', () => context.createHostArray(Uint32Array, LENGTH));
await watch('disposal', () => context.dispose());

heading('The event loop', device);
table(rows);
