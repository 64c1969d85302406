import { execFile } from 'node:child_process';
import { copyFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { readNpy, writeNpy } from '@sdk/tools';
import { afterAll, describe, expect, test } from 'vitest';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const SKEWED = here('skewed-backend.js');
const folder = mkdtempSync(join(tmpdir(), 'clsdk test '));
afterAll(() => rmSync(folder, { recursive: true }));

copyFileSync(here('../../../kernels/examples/vector_add.cl'), join(folder, 'vector_add.cl'));
writeFileSync(join(folder, 'broken.cl'), 'kernel void k() {\n  nothing = 1;\n}');
writeFileSync(
  join(folder, 'several.cl'),
  `typedef struct { char tag; float3 at; } Point;
  kernel void move(global Point *points, Point by) { points[0].tag += by.tag; points[0].at += by.at; }
  kernel void wide(global long *out, long x, int2 pair, local int4 *scratch) {
    scratch[1].w = pair.x * SCALE;
    out[0] = x + scratch[1].w + pair.y;
  }
  kernel void talk(global float *out) { printf("hello\\n"); out[0] /= out[1]; }`,
);
await writeNpy(join(folder, 'whole.npy'), { scalar: 'long', shape: [1, 2], data: BigInt64Array.of(1n, 2n) });
await writeNpy(join(folder, 'fine.npy'), { scalar: 'double', shape: [2], data: Float64Array.of(0.5, 0.1) });

function clsdk(line, { more = [], env } = {}) {
  const args = [here('../bin/clsdk.js'), ...line.split(' ').filter(Boolean), ...more];
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      args,
      { cwd: folder, env: { ...process.env, CLSDK_DEVICE: 'cpu', CLSDK_TUNING_DIR: join(folder, 'tuning'), ...env } },
      (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
  });
}

async function json(line, options) {
  const { stdout, ...rest } = await clsdk(`${line} --json`, options);
  return { ...rest, ...JSON.parse(stdout) };
}

test.each(['', 'devices', 'run', 'compare', 'check', 'analyze', 'profile', 'tune', 'types', 'conformance'])(
  "the first example of '%s --help' works",
  async (name) => {
    const [, example] = /Examples?:\n {2}clsdk (.*)/.exec((await clsdk(`${name} --help`)).stdout);
    expect(await clsdk(example)).toMatchObject({ status: 0, stderr: '' });
  },
);

test('devices lists every backend, or why one has none', async () => {
  const { devices } = await json('devices');
  expect(new Set(devices.map((device) => device.backend))).toEqual(new Set(['opencl', 'webgpu', 'cpu']));
  const { status, stdout } = await clsdk('devices', { env: { CLSDK_OPENCL_LOADER: join(folder, 'absent.so') } });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^cpu:0.*opencl: no device\n.*absent\.so/s)]);
});

// No variable hides a driver that is registered under /etc.
const canHideVulkan = process.platform === 'linux' && !existsSync('/etc/vulkan/icd.d/nvidia_icd.json');

test.runIf(canHideVulkan)('without a Vulkan driver, WebGPU says how to get one and prints nothing else', async () => {
  const env = { VK_ADD_DRIVER_FILES: '', XDG_DATA_DIRS: folder };
  const { stdout, stderr } = await clsdk('devices', { env });
  expect([stdout, stderr]).toEqual([expect.stringMatching(/webgpu: no device\n.*Vulkan/s), '']);
});

describe('run', () => {
  test('takes arguments by position and by name', async () => {
    const { stdout } = await clsdk('run vector_add.cl n=2 1,2.1 a=-4,5e1 zeros:2 -g 2');
    expect(stdout).toContain('c: float[2] = [ -3, 52.1 ]');
  });

  test('reads and writes .npy files, converting only what is exact or allowed', async () => {
    const line = 'run vector_add.cl whole.npy fine.npy zeros:2x1 2 -g 2 -o c=c.npy';
    expect((await clsdk(line)).stderr).toMatch(/'b'.*float64, not float32, and 0\.1 would be rounded.*--cast/);
    expect((await clsdk(`${line} --cast`)).status).toBe(0);
    expect(await readNpy(join(folder, 'c.npy'))).toEqual({
      scalar: 'float',
      shape: [2, 1],
      data: Float32Array.of(1.5, 2.1),
    });
  });

  describe.each(['cpu', 'opencl'])('on %s', (device) => {
    const run = (line) => json(`run several.cl -DSCALE=10 -g 1 -d ${device} ${line}`);

    test('passes structs, vectors, 64-bit integers and local memory', async () => {
      const moved = await run('-k move [{"tag":1,"at":[1,2,3]}] {"tag":2,"at":[0.5,0,-3]}');
      expect(moved.outputs[0].values).toEqual([{ tag: 3, at: [1.5, 2, 0] }]);
      expect((await run('-k wide zeros:1 9007199254740993 2,4 2')).outputs[0].values).toEqual(['9007199254741017']);
    });

    test("keeps a kernel's printf out of the JSON", async () => {
      expect(await run('-k talk 1,0')).toMatchObject({ stderr: 'hello\n', outputs: [{ values: ['Infinity', 0] }] });
    });
  });

  test.each([
    ['run vector_add.cl 1 2 zeros:1 -g 1', 'INVALID_ARGUMENT', /still needs n/],
    ['run vector_add.cl 1 2 zeros:1 1.5 -g 1', 'INVALID_ARGUMENT', /'n'.*whole number/],
    ['run vector_add.cl 1,,2 2 zeros:1 1 -g 1', 'INVALID_ARGUMENT', /'a'.*not a number/],
    ['run vector_add.cl absent.npy 2 zeros:1 1 -g 1', 'INVALID_ARGUMENT', /Cannot read absent\.npy/],
    ['run vector_add.cl 1 2 zeros:1 1', 'INVALID_ARGUMENT', /--global/],
    ['run vector_add.cl 1 2 zeros:1 1 -g 1 -o d', 'INVALID_ARGUMENT', /a, b, c, not 'd'/],
    ['run vector_add.cl random:99999999999 2 zeros:1 1 -g 1', 'OUT_OF_MEMORY', /random fill/],
    ['run several.cl -DSCALE', 'INVALID_ARGUMENT', /move, wide, talk/],
    ['run vector_add.cl --globl 1', 'INVALID_ARGUMENT', /unknown option/],
    ['run vector_add.cl -d quantum', 'NO_DEVICE', /cpu:0/],
    ['run broken.cl -g 1', 'BUILD_FAILED', /broken\.cl:2:3/],
    ['run vector_add.cl 1 2 zeros:1 4096 -g 4096', 'KERNEL_FAULT', /./],
  ])('%s fails with %s', async (line, code, message) => {
    const { status, error } = await json(line);
    expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
    expect(status).toBeGreaterThan(0);
  });
});

describe('compare', () => {
  const line = 'compare vector_add.cl 1,1,1 1,1,1 zeros:3 3 -g 3 -d cpu -d skewed';
  const options = { more: ['--backend', SKEWED] };

  test('fails on a difference, and says where it is', async () => {
    const { status, stdout } = await clsdk(line, options);
    expect([status, stdout]).toEqual([1, expect.stringMatching(/skewed:0.*DIFFERS.*at c\[2\]: 2\.015625, not 2/)]);
    expect(await json(`${line} --tolerance 0.01`, options)).toMatchObject({ status: 0, agree: true });
  });

  test('runs a file of jobs', async () => {
    const buffer = { buffer: 'float', length: 8, fill: 'random' };
    const job = { kernel: 'vector_add', global: [8], args: [buffer, buffer, { ...buffer, output: true }, 8] };
    writeFileSync(join(folder, 'jobs.json'), `\uFEFF${JSON.stringify([job])}`);
    const { status, comparisons } = await json('compare jobs.json -d cpu -d opencl');
    expect([status, comparisons[0].results[1].differences]).toMatchObject([0, [{ name: 'c', count: 0 }]]);
  });
});

test("conformance fails a third party's faulty backend, and tests no other", async () => {
  const { status, stdout } = await clsdk('conformance --filter barriers/', { more: ['--backend', SKEWED] });
  expect([status, stdout]).toEqual([1, expect.stringMatching(/^feature +skewed:0\nbarriers .*FAILED/m)]);
});

describe('check', () => {
  test('gives KERNEL_FAULT and each finding as JSON', async () => {
    const { status, error, kernels } = await json('check vector_add.cl zeros:4 zeros:4 zeros:3 4 -g 4');
    expect([status, error.code]).toEqual([1, 'KERNEL_FAULT']);
    expect(kernels[0].findings).toMatchObject([{ kind: 'out-of-bounds', variable: 'c', index: 3, workItems: [[3]] }]);
  });
});

describe('tune', () => {
  writeFileSync(
    join(folder, 'spread.cl'),
    `#ifndef WORK
    #define WORK 1
    #endif
    kernel void spread(global int *out, local int2 *own) {
      own[get_local_id(0)] = WORK == 4 ? 0 : 7;
      for (int k = 0; k < WORK; k++) out[get_global_id(0) * WORK + k] = own[get_local_id(0)].y;
    }`,
  );

  test('takes ranges, constraints and local memory as expressions, and run uses the winner', async () => {
    const run = 'run spread.cl zeros:64 1 -g 64 --tuned';
    expect((await json(run)).error.message).toContain('has not been tuned');
    await writeNpy(join(folder, 'sevens.npy'), { scalar: 'int', shape: [64], data: new Int32Array(64).fill(7) });
    const { kernels } = await json(
      'tune spread.cl zeros:64 LOCAL -g 64/WORK -p WORK=1,2,4 -c LOCAL*WORK==64 -r out=sevens.npy',
    );
    const outcomes = kernels[0].trials.map(({ defines, local, status }) => `${defines.WORK} ${local} ${status}`);
    expect(outcomes.sort()).toEqual(['1 64 timed', '2 32 timed', '4 16 wrong']);
    expect((await json(run)).outputs[0].values).toEqual(Array(64).fill(7));
  });

  test.each([
    ['-g 64 -p WORK', 'as in TILE=8,16,32'],
    ['-g 64/WROK', 'WROK is not defined'],
    ['-g 64 -c (', 'Cannot evaluate'],
    ['-g 64 -r sevens.npy', 'as in out=expected.npy'],
  ])('refuses %s', async (words, message) => {
    expect((await json(`tune spread.cl zeros:64 64 ${words}`)).error).toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining(message),
    });
  });
});
