import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { opencl } from '@sdk/opencl';
import { expect, test } from 'vitest';
import { folder, mockLoader, runNode } from './support.js';

const refusal = (pattern) => ({ code: 'NO_DEVICE', message: expect.stringMatching(pattern) });
const printRefusal = (module) => `
  const { opencl } = await import('${module}');
  await opencl().platforms().catch(({ code, message }) => console.log(JSON.stringify({ code, message })));`;

test('backends that start at the same time find the same devices', async () => {
  const { stdout } = await runNode(`
    import { opencl } from '@sdk/opencl';
    const found = await Promise.all(Array.from({ length: 8 }, () => opencl().platforms()));
    console.log(JSON.stringify(found.map((platforms) => platforms.flatMap((platform) => platform.devices).length)));`);
  const counts = JSON.parse(stdout);
  expect(counts[0]).toBeGreaterThan(0);
  expect(counts).toEqual(Array(8).fill(counts[0]));
});

test('a missing addon names the command that builds it', async () => {
  const copy = folder();
  const own = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));
  cpSync(own('dist'), join(copy, 'dist'), { recursive: true });
  symlinkSync(own('node_modules'), join(copy, 'node_modules'));
  writeFileSync(join(copy, 'package.json'), '{ "type": "module" }');
  const { stdout } = await runNode(printRefusal('./dist/index.js'), { cwd: copy });
  expect(JSON.parse(stdout)).toEqual(refusal(/^The OpenCL addon is not built: .*build:addon`\.$/));
});

test.each([{ cachedir: '.' }, { cacheDir: true }, { cacheSize: -1 }, { loader: 1 }])('%o is refused', (options) => {
  expect(() => opencl(options)).toThrow(expect.objectContaining({ code: 'INVALID_ARGUMENT' }));
});

test('a missing loader names its package', async () => {
  const loader = join(folder(), 'libOpenCL.so.1');
  await expect(opencl({ loader }).platforms()).rejects.toMatchObject(refusal(/^.*No such file.*ocl-icd-libopencl1.*$/));
});

test('a loader without a function of OpenCL 1.2 is refused by name', async () => {
  await expect(opencl({ loader: 'libm.so.6' }).platforms()).rejects.toMatchObject(refusal(/lacks clGetPlatformIDs/));
});

test('a loader with no driver names a package', async () => {
  const { stdout } = await runNode(printRefusal('@sdk/opencl'), { env: { OCL_ICD_VENDORS: folder() } });
  expect(JSON.parse(stdout)).toEqual(refusal(/^No OpenCL driver is installed: .*pocl-opencl-icd.*$/));
});

test.each(['PLATFORM_VERSION', 'DEVICE_VERSION'])('a %s of 1.1 is refused before any newer call', async (which) => {
  const { loader } = mockLoader({ [which]: 'OpenCL 1.1 old' });
  await expect(opencl({ loader }).platforms()).rejects.toMatchObject(
    refusal(/OpenCL 1\.1 old, and OpenCL 1\.2 is needed/),
  );
});

test("a PoCL that was built with CUDA support is not taken for NVIDIA's driver", async () => {
  const { loader } = mockLoader({ PLATFORM_VERSION: 'OpenCL 3.0 PoCL 7.1 Linux, REMOTE, CUDA, POCL_DEBUG' });
  const [platform] = await opencl({ loader }).platforms();
  expect(platform.devices[0].nvidia).toBeUndefined();
});
