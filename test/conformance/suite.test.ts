import { CASES, createRunner } from '@sdk/conformance';
import { afterAll, describe, expect, test } from 'vitest';
import { DEVICE_NAMES, openDevice } from '../devices.js';
import { mayLack } from './lacked.js';

process.env.POCL_DEVICES ??= 'pthread pthread';

describe.each(DEVICE_NAMES)('%s', async (name) => {
  const runner = createRunner(await openDevice(name, { devices: 2 }), { timeout: 100_000 });
  afterAll(() => runner.dispose());

  test.for(CASES.map(({ id }) => id))('%s', { timeout: 120_000 }, async (id) => {
    const { status, message } = await runner.run(id);
    const allowed = name === 'opencl' ? ['known-fault', 'unsupported'] : mayLack(name, id) ? ['unsupported'] : [];
    expect(['passed', ...allowed], message).toContain(status);
  });
});
