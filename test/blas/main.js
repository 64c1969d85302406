// The wide sweep: every routine and type, with random arguments.
//   node test/blas/main.js [--device cpu] [--profile gpu] [--seeds 20] [--only PATTERN] [--types PATTERN] [--sizes 1,129]
import { parseArgs } from 'node:util';
import { configure } from '@sdk/blas';
import { createContext } from '@sdk/core';
import { openDevice } from '../devices.js';
import { ROUTINES, runTrial } from './routines.js';
import { TYPES } from './trial.js';

const DEFAULTS = { device: 'cpu', profile: undefined, seeds: '20', only: '', types: '', sizes: undefined };
const options = Object.fromEntries(
  Object.entries(DEFAULTS).map(([key, value]) => [key, { type: 'string', default: value }]),
);
const { values } = parseArgs({ options });

const device = await openDevice(values.device);
const context = await createContext(device);
configure(context, { profile: values.profile });
const queue = context.createQueue();
const sizes = values.sizes?.split(',').map(Number);
let [passed, failed] = [0, 0];

for (const type of Object.keys(TYPES).filter((one) => one.match(values.types))) {
  if (type.endsWith('double') && !device.features.has('fp64')) continue;
  for (const name of Object.keys(ROUTINES).filter((one) => one.match(values.only))) {
    try {
      for (let seed = 0; seed < Number(values.seeds); seed++, passed++) await runTrial(queue, name, type, seed, sizes);
    } catch (error) {
      failed++;
      console.log(`${name} of ${type}: ${error.message}`);
    }
  }
}
await context.dispose();
console.log(`${device.name}: ${passed} trials passed, and ${failed} failed.`);
process.exitCode = failed > 0 || passed === 0 ? 1 : 0;
