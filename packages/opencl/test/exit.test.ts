import { expect, test } from 'vitest';
import { mockLoader, runNode } from './support.js';

const OPEN = `
  const { createContext, selectDevice } = await import('@sdk/core');
  const { opencl } = await import('@sdk/opencl');
  const context = await createContext(await selectDevice([opencl({ cacheDir: false })], { type: 'cpu' }));
  const queue = context.createQueue();
  const buffer = context.createBuffer(Uint32Array, 2 ** 22);
  await queue.fill(buffer, 0);
  const fresh = () => context.buildProgram('kernel void k(global float* x) { *x = sin(*x + ' + Math.random() + 'f); }');`;

/** Each leaves work in the driver's hands. */
const WORK = {
  'a kernel that never ends': `
    const program = await context.buildProgram('kernel void spin(volatile global uint* x) { while (*x == 0); }');
    queue.task(program.kernel('spin'), [buffer]);
    queue.read(buffer);`,
  transfers: `
    const pinned = await context.createHostArray(Uint32Array, buffer.length);
    const ordinary = new Uint32Array(buffer.length);
    for (let count = 0; count < 1000; count++) queue.read(buffer, { into: count % 2 ? pinned : ordinary });`,
  'a build': 'fresh();',
  'a first launch, which PoCL compiles': `queue.task((await fresh()).kernel('k'), [buffer.as(Float32Array)]);`,
};

const inWorker = (script, afterwards) => `
  import { once } from 'node:events';
  import { Worker } from 'node:worker_threads';
  const script = ${JSON.stringify(`(async () => { ${script} require('node:worker_threads').parentPort.postMessage(0); })()`)};
  const worker = new Worker(script, { eval: true, execArgv: [] });
  await once(worker, 'message');
  await new Promise((resolve) => setTimeout(resolve, 30));
  await worker.terminate();
  ${afterwards}`;

test.each(Object.entries(WORK))('process.exit() keeps its status during %s', async (_, work) => {
  const run = await runNode(`${OPEN}${work} setTimeout(() => { console.log('leaving'); process.exit(7); }, 30);`);
  expect(run).toEqual({ status: 7, stdout: 'leaving', stderr: '' });
});

test('exit waits for a driver that is still adding exit handlers', async () => {
  const script = `${OPEN}
    queue.launch((await fresh()).kernel('k'), [buffer.as(Float32Array)], { global: 19 });
    setTimeout(() => process.exit(7), 20);`;
  expect((await runNode(script, { env: { CLSDK_OPENCL_LOADER: mockLoader().loader } })).status).toBe(7);
});

test.each(Object.entries(WORK))('a worker can be terminated during %s', async (_, work) => {
  const run = await runNode(inWorker(OPEN + work, `console.log('terminated');`));
  expect(run).toEqual({ status: 0, stdout: 'terminated', stderr: '' });
});

test('a terminated worker gives its device memory back', async () => {
  const { loader, calls } = mockLoader();
  const script = inWorker(
    `${OPEN} setInterval(() => buffer, 1000);`,
    `setTimeout(() => process.kill(process.pid, 'SIGKILL'), 300);`,
  );
  await runNode(script, { env: { CLSDK_OPENCL_LOADER: loader } });
  expect(calls().sort()).toEqual(['allocate', 'context freed', 'free']);
});

test('the threads of an idle context sleep', async () => {
  const { loader } = mockLoader({ DISCRETE: 1 });
  const script = `${OPEN}
    await queue.read(buffer);
    await new Promise((resolve) => setTimeout(resolve, 200));
    const before = process.cpuUsage();
    await new Promise((resolve) => setTimeout(resolve, 500));
    const { user, system } = process.cpuUsage(before);
    console.log((user + system) / 500_000);`;
  const { status, stdout } = await runNode(script, { env: { CLSDK_OPENCL_LOADER: loader } });
  expect(status).toBe(0);
  expect(Number(stdout)).toBeLessThan(0.05);
});
