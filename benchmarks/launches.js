// The cost of a small launch, beside C and PyOpenCL on the same driver. CLSDK_DEVICE chooses the device.
import { selectDevice } from '@sdk/core';
import { opencl } from '@sdk/opencl';
import { runC, runPython } from './peers/run.js';
import { heading, median, table, verdict } from './report.js';
import { COUNTS, LAUNCH_SOURCE, timeLaunches } from './small-launches.js';

const ROUNDS = 9;
const TARGETS = { streamed: { atMost: 1.15 }, awaited: { atMost: 1.5 } };

const device = await selectDevice([opencl()]);

// The three take turns, so that a change in the machine's load falls on all of them.
const rounds = [];
while (rounds.length < ROUNDS) {
  const args = ['launches', device, LAUNCH_SOURCE, COUNTS.streamed, COUNTS.awaited];
  rounds.push({ sdk: await timeLaunches(device), c: runC(...args), python: runPython(...args) });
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
