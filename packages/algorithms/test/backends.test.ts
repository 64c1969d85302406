// Both variants of every kernel, on every backend. The sweeps over types are in test/sweeps.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { algorithmTuningKey, random } from '@sdk/algorithms';
import { openTuningStore } from '@sdk/tuning';
import { afterAll, describe, expect, test } from 'vitest';
import { openQueues } from '../../../test/library-devices.js';
import { CHECKS } from './checks.js';

/** One element, a prime, and one past the largest tile. */
const LENGTHS = [1, 1021, 16385];

/** The known answer that the authors of Philox publish for a counter and a key of zeros. */
const ZEROS = [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8];

const queues = await openQueues('cpu', 'checked', 'checked as gpu', 'opencl as gpu', 'webgpu as gpu');

// SwiftShader takes minutes to compile the barriers of a GPU's full tile.
const folder = mkdtempSync(join(tmpdir(), 'tuning-'));
process.env.CLSDK_TUNING_DIR = folder;
afterAll(() => rmSync(folder, { recursive: true }));
const key = algorithmTuningKey(queues.at(-1)[1].device, 'sort', 1000);
await openTuningStore().set(key, { settings: { group: 128, items: 2 }, milliseconds: 1 });

describe.each(queues)('on %s', (_, queue) => {
  test.each(Object.keys(CHECKS))('%s', async (name) => {
    for (const length of LENGTHS) await CHECKS[name](queue, Float32Array, length);
  });

  test('random integers are those of Philox, from any offset', async () => {
    const output = queue.context.createBuffer(Uint32Array, 4);
    random(queue, { output, seed: 0 });
    expect([...(await queue.read(output))]).toEqual(ZEROS);
    random(queue, { output, seed: 0, offset: 1, length: 2 });
    expect([...(await queue.read(output))]).toEqual([ZEROS[1], ZEROS[2], ZEROS[2], ZEROS[3]]);
  });

  test('normal numbers are Box and Muller of those', async () => {
    const output = queue.context.createBuffer(Float32Array, 4);
    random(queue, { output, seed: 0, distribution: 'normal' });
    (await queue.read(output)).forEach((value, at) => {
      const [radial, angular] = ZEROS.slice(at & 2).map((bits) => bits / 2 ** 32);
      const turn = [Math.cos, Math.sin][at % 2](2 * Math.PI * angular);
      expect(value).toBeCloseTo(Math.sqrt(-2 * Math.log(radial)) * turn, 5);
    });
  });
});
