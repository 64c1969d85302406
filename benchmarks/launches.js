// The cost of a small launch, beside C and PyOpenCL on the same driver. CLSDK_DEVICE chooses the device.
import assert from 'node:assert/strict';
import { createContext, selectDevice } from '@sdk/core';
import { opencl } from '@sdk/opencl';
import { runC, runPython } from './peers/run.js';
import { heading, median, table, time, verdict } from './report.js';

const SOURCE = '__kernel void add(__global uint* sums, uint step) { sums[get_global_id(0)] += step; }';
const ROUNDS = 5;
const COUNTS = { streamed: 50_000, awaited: 10_000 };
const TARGETS = { streamed: { atMost: 1.15 }, awaited: { atMost: 1.5 } };

const device = await selectDevice([opencl()]);

async function runSdk() {
  const context = await createContext(device);
  const queue = context.createQueue();
  const kernel = (await context.buildProgram(SOURCE)).kernel('add');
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
  const figures = { streamed: await launch(COUNTS.streamed, false), awaited: await launch(COUNTS.awaited, true) };
  assert.deepEqual(await queue.read(sums), new Uint32Array(64).fill(expected));
  await context.dispose();
  return figures;
}

// The three take turns, so that a change in the machine's load falls on all of them.
const rounds = [];
while (rounds.length < ROUNDS) {
  const args = ['launches', device, SOURCE, COUNTS.streamed, COUNTS.awaited];
  rounds.push({ sdk: await runSdk(), c: runC(...args), python: runPython(...args) });
}

heading(`Launches of 64 work-items, in microseconds each (median of ${ROUNDS} rounds)`, device);
table([
  ['Launch', 'SDK', 'C', 'PyOpenCL', 'SDK / C'],
  ...Object.entries(TARGETS).map(([kind, target]) => {
    const [sdk, c, python] = ['sdk', 'c', 'python'].map(
      (who) => rounds[0][who] && median(rounds.map((round) => round[who][kind])),
    );
    return [kind, sdk, c, python, verdict(sdk / c, target)];
  }),
]);
