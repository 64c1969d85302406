import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compareArrays, readNpy } from '@sdk/tools';
import { expect, onTestFinished, test } from 'vitest';

const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const photo = (name) => inRoot(`../shared/data/photos/${name}.npy`);
const clsdk = (...args) =>
  JSON.parse(execFileSync(process.execPath, [inRoot('packages/cli/bin/clsdk.js'), ...args, '--json']));
const { devices, unavailable } = clsdk('devices');

test('every backend has a device', () => {
  expect(unavailable).toEqual([]);
});

test.each(devices)("clsdk run of convolve.cl on a photograph gives SciPy's answer on $id, $name", async ({ id }) => {
  const folder = mkdtempSync(join(tmpdir(), 'photograph-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const result = join(folder, 'out.npy');
  const args = [photo('camera'), photo('weights'), 'zeros:512x512', '512', '512'];
  clsdk('run', inRoot('kernels/examples/convolve.cl'), ...args, '-g', '512,512', '-d', id, '-o', `out=${result}`);

  const [expected, actual] = await Promise.all([readNpy(photo('camera_convolved')), readNpy(result)]);
  expect(actual.shape).toEqual(expected.shape);
  expect(compareArrays(expected.data, actual.data).relativeError).toBeLessThanOrEqual(1e-6);
});
