// Every routine with every type of element. SWEEP_DEVICES names the devices, with commas between.
import { SCALAR_ARRAYS } from '@sdk/core';
import { describe, test } from 'vitest';
import { CHECKS, checkSort, sample } from '../../packages/algorithms/test/checks.js';
import { openQueues } from '../library-devices.js';

const LENGTHS = [2, 255, 4097, 20_001];
const queues = await openQueues(...(process.env.SWEEP_DEVICES ?? 'cpu,checked as gpu').split(','));

describe.each(queues)('on %s', (_, queue) => {
  for (const Type of new Set(Object.values(SCALAR_ARRAYS))) {
    if (Type === Float64Array && !queue.device.features.has('fp64')) continue;
    test.each(Object.keys(CHECKS))(`%s of ${Type.name}`, async (name) => {
      for (const length of LENGTHS) await CHECKS[name](queue, Type, length);
    });
    test(`sort with values of ${Type.name}`, () => checkSort(queue, sample(Uint16Array, 5000), { Values: Type }));
  }

  test.each(Object.keys(CHECKS))('%s with several tiles for each work-group', (name) =>
    CHECKS[name](queue, Int32Array, 1_100_003),
  );
});
