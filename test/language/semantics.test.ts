// The kernels hold their own expected values. Running them on a driver too shows that those values are right.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DEVICE_NAMES } from '../devices.js';
import { useDevice } from './run.js';

const folder = new URL('kernels/', import.meta.url);

describe.each(DEVICE_NAMES)('%s', (device) => {
  const run = useDevice(device);

  test.each(readdirSync(folder).filter((name) => name.endsWith('.cl')))('%s', async (name) => {
    const lines = readFileSync(new URL(name, folder), 'utf8').split('\n');
    const [count, ...fields] = await run(new URL(name, folder), new BigInt64Array(1000), [1]);
    const records = Array.from({ length: Number(count) }, (_, index) => fields.slice(3 * index, 3 * index + 3));
    const wrong = records.filter(([, actual, expected]) => actual !== expected);
    expect(wrong.map(([line, actual]) => `${lines[Number(line) - 1].trim()} gave ${actual}`)).toEqual([]);
    // What needs `double` comes last in a file.
    const code = device === 'webgpu' ? lines.join('\n').split('#ifdef cl_khr_fp64')[0] : lines.join('\n');
    expect(new Set(records.map(([line]) => line)).size).toBe(code.match(/^.*EXPECT\(/gm).length);
  });
});

describe('cpu', () => {
  const run = useDevice('cpu');

  // PoCL gives a size of 0 here, against the specification.
  test('a dimension past the third has a size of 1 and an id of 0', async () => {
    const source =
      'kernel void test(global int *out, int d) { out[0] = get_global_size(d); out[1] = get_local_id(d); }';
    expect([...(await run(source, Int32Array.of(9, 9), [3]))]).toEqual([1, 0]);
  });

  test('-cl-denorms-are-zero flushes the float results of operators, and keeps their signs', async () => {
    const source = `kernel void test(global float *out, float x) {
      out[0] = x / 2; out[1] = -x * 0.5f; out[2] = x * 1; out[3] = (double)x / 2; }`;
    const results = (options) => run(source, new Float32Array(4), [2 ** -126], 1, options);
    expect([...(await results([]))]).toEqual([2 ** -127, -(2 ** -127), 2 ** -126, 2 ** -127]);
    expect([...(await results(['-cl-denorms-are-zero']))]).toEqual([0, -0, 2 ** -126, 2 ** -127]);
  });

  test("a program's own function replaces a built-in, but not within other built-ins", async () => {
    const source = `float dot(float2 a, float2 b) { return 7; }
      kernel void test(global float *out) { out[0] = dot((float2)1, (float2)1); out[1] = length((float2)(3, 4));
        out[2] = dot((float3)1, (float3)2);
      }`;
    expect([...(await run(source, new Float32Array(3)))]).toEqual([7, 5, 6]);
  });
});
