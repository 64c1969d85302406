import { createRunner, runConformance } from '@sdk/conformance';
import { selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { expect, test } from 'vitest';
import { breakBackend, FAULTS, NEVER_REPORTS } from './broken-backends.js';

const deviceWith = (plant) => selectDevice([breakBackend(cpu(), plant)]);

async function statuses(plant, ids, options) {
  const runner = createRunner(await deviceWith(plant), options);
  const results = [];
  for (const id of ids) results.push(await runner.run(id));
  await runner.dispose();
  return results;
}

test('the wrapper alone fails nothing', async () => {
  const ids = Object.values(FAULTS).flatMap(({ caughtBy }) => caughtBy);
  expect((await statuses(() => ({}), ids)).filter(({ status }) => status !== 'passed')).toEqual([]);
});

test.for(Object.entries(FAULTS))('the suite catches %s', async ([, { plant, caughtBy }]) => {
  // A wrong value, and not an accident in the wrapper.
  const message = expect.stringMatching(/should be|Expected a ComputeError|The device counted|no kernel/i);
  expect(await statuses(plant, caughtBy)).toMatchObject(caughtBy.map((id) => ({ id, status: 'failed', message })));
});

test('a hang is a failure, and the run goes on', async () => {
  const results = await statuses(NEVER_REPORTS, ['buffers/raw-bytes', 'device/limits'], { timeout: 1500 });
  expect(results).toMatchObject([
    { status: 'failed', message: expect.stringContaining('1500 ms') },
    { status: 'passed' },
  ]);
});

test('a known fault excuses a failure, and fails a pass', async () => {
  const knownFaults = [
    { affects: () => true, cases: ['ranges/1d-offset', 'ranges/1d-prime'], reason: 'Offsets are dropped' },
  ];
  const device = await deviceWith(FAULTS['a dropped global offset'].plant);
  expect(await runConformance(device, { filter: /^ranges\/1d/, knownFaults })).toMatchObject([
    { id: 'ranges/1d-prime', group: 'ranges', status: 'failed' },
    { id: 'ranges/1d-odd-groups', status: 'passed' },
    { id: 'ranges/1d-offset', status: 'known-fault' },
  ]);
});

test('a feature that is disowned must also be refused', async () => {
  const [platform] = await cpu().platforms();
  const disowning = { ...platform.devices[0], features: new Set() };
  const liar = {
    name: 'liar',
    vendor: '',
    version: '',
    devices: [disowning],
    createContext: () => platform.createContext(platform.devices),
  };
  const device = await selectDevice([{ name: 'liar', platforms: async () => [liar] }]);
  expect(await runConformance(device, { filter: /features\/(fp64|printf)$/ })).toMatchObject([
    { status: 'failed', message: expect.stringContaining('UNSUPPORTED') },
    { status: 'unsupported' },
  ]);
});
