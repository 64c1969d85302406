import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { compare, loadJobs } from '@sdk/tools';
import { describe, expect, test } from 'vitest';
import { openDevice } from './devices.js';

const inRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const jobs = await loadJobs(inRoot('kernels/examples/jobs.json'));

describe.each(['cpu', 'opencl'])('on %s', (device) => {
  const run = async (script) => {
    const env = { ...process.env, CLSDK_DEVICE: device, FORCE_COLOR: '0' };
    return (await promisify(execFile)(process.execPath, [script], { env })).stdout;
  };

  test("the README's first example runs as it is written", async () => {
    const [, example] = /```(?:js|ts)\n(.*?)```/s.exec(readFileSync(inRoot('README.md'), 'utf8'));
    // Inside the workspace, so that its imports resolve.
    mkdirSync(inRoot('build'), { recursive: true });
    writeFileSync(inRoot('build/readme-example.js'), example);
    expect(await run(inRoot('build/readme-example.js'))).toBe('Float32Array(3) [ 5, 7, 9 ]\n');
  });

  test('examples/particles.js', async () => {
    expect(await run(inRoot('examples/particles.js'))).toBe(
      'at 1, 1, 0 after 1 bounce(s)\nat 1, 5, 0 after 0 bounce(s)\n',
    );
  });
});

test('there are twelve example kernels', () => {
  expect(jobs).toHaveLength(12);
});

test.each(jobs)('$kernel agrees between the backends', async (job) => {
  const devices = await Promise.all(['opencl', 'cpu', 'webgpu'].map((name) => openDevice(name)));
  const { results } = await compare(devices, job, { runs: 1, warmups: 0 });
  expect(results.map((result) => result.error)).toEqual([undefined, undefined, undefined]);
  for (const { differences } of results) expect(differences[0].relativeError).toBeLessThanOrEqual(job.tolerance);
});

describe.each(['cpu', 'opencl', 'webgpu'])('the simulations on %s', (device) => {
  test.each([
    ['brownian', 7],
    ['nbody', 4],
  ])('%s agrees with theory', async (name, figures) => {
    const env = { ...process.env, CLSDK_DEVICE: device };
    const { stdout } = await promisify(execFile)(process.execPath, [inRoot(`examples/${name}.js`)], { env });
    expect(stdout.match(/, within /g)).toHaveLength(figures);
  });
});
