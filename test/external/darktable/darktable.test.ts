import { readFileSync } from 'node:fs';
import { createContext } from '@sdk/core';
import { PNG } from 'pngjs';
import { afterAll, expect, test } from 'vitest';
import { openDevice } from '../../devices.js';
import { buildFile } from './build.js';
import { FILES, urlOf } from './files.js';
import { HEIGHT, LAUNCHES, WIDTH } from './launches.js';

const photograph = PNG.sync.read(readFileSync(new URL('../../../../shared/data/photos/chelsea.png', import.meta.url)));
const rgb = Float32Array.from(photograph.data, (byte) => byte / 255);
const grey = rgb.filter((_, index) => index % 4 === 1);
// Lightness and two opponent colours, in the ranges of L*a*b*.
const lab = rgb.map((_, index) => {
  const [red, green, blue] = rgb.subarray(index & ~3);
  return [100 * green, 128 * (red - green), 128 * (green - blue), 1][index % 4];
});

const [ours, driver] = await Promise.all(['cpu', 'opencl'].map(async (name) => createContext(await openDevice(name))));
afterAll(() => Promise.all([ours.dispose(), driver.dispose()]));

async function run(context, name, [file, makeArguments, range]) {
  const queue = context.createQueue();
  const reads = [];
  const output = (resource, command) => {
    reads.push(() => queue[command](resource));
    return resource;
  };
  const picture = (order, width, height, values) =>
    context.createImage({ format: { order, type: 'float' }, width, height, data: values && Float32Array.from(values) });
  const args = makeArguments({
    picture,
    rgb: picture('rgba', WIDTH, HEIGHT, rgb),
    lab: picture('rgba', WIDTH, HEIGHT, lab),
    grey: picture('r', WIDTH, HEIGHT, grey),
    pixels: context.createBuffer(rgb),
    table: (values) => context.createBuffer(Float32Array.from(values)),
    image: (order = 'rgba') => output(picture(order, WIDTH, HEIGHT), 'readImage'),
    floats: (length) => output(context.createBuffer(Float32Array, length), 'read'),
  });
  queue.launch((await context.buildProgram(urlOf(file))).kernel(name), args, range);
  return Promise.all(reads.map((read) => read()));
}

test('the package has its 36 kernel files', () => expect(FILES).toHaveLength(36));

test.for(FILES)('%s builds on the CPU backend', async (file) => {
  expect(await buildFile(ours, file)).toBeGreaterThan(0);
});

test.for(Object.entries(LAUNCHES))('%s agrees with the driver', async ([name, launch]) => {
  const [actual, expected] = await Promise.all([ours, driver].map((context) => run(context, name, launch)));
  for (const [index, values] of expected.entries()) {
    const largest = values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const error = values.reduce((most, value, at) => Math.max(most, Math.abs(value - actual[index][at])), 0);
    expect(new Set(values).size, 'distinct values').toBeGreaterThan(50);
    // The kernels allow fused multiply-adds and call `native_` functions, so the last bits differ.
    expect(error / largest).toBeLessThan(1e-4);
  }
});
