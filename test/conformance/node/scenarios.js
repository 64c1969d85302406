// Run as `node --expose-gc scenarios.js SCENARIO DEVICE`, or in a worker with the same arguments.
// Each scenario asserts for itself, and then `done` is printed. With no arguments, their names are.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, Worker } from 'node:worker_threads';
import { createContext } from '@sdk/core';
import { openDevice } from '../../devices.js';

const SOURCE = `
kernel void churn(global uint *state, uint rounds) {
  uint x = state[0];
  for (uint i = 0; i < rounds; i++) x = (x ^ (x >> 7)) * 2654435761u + 1;
  state[0] = x;
  state[1]++;
}
kernel void greet(int n) { printf("%d %s %.2f %v2hlx\\n", n + (int)get_global_id(0), "and", 1.5f, (uint2)(10, 255)); }`;

const MIB = 2 ** 20;
/** About a quarter of a second. */
const LONG = 150_000_000;
const [scenario, deviceName] = process.argv.slice(2);

async function open() {
  const context = await createContext(await openDevice(deviceName));
  const [queue, program] = [context.createQueue(), await context.buildProgram(SOURCE)];
  const state = context.createBuffer(Uint32Array, 2);
  const churn = (rounds) => queue.task(program.kernel('churn'), [state, rounds]);
  await churn(1);
  return { context, queue, program, state, churn };
}

async function collect() {
  for (let round = 0; round < 3; round++) {
    gc();
    await sleep(5);
  }
}

const startWorker = (name) => new Worker(new URL(import.meta.url), { argv: [name, deviceName] });

/** Long kernels and large transfers, with nobody waiting. */
async function leaveBusy() {
  const { context, queue, churn } = await open();
  const large = context.createBuffer(64 * MIB);
  const transfers = context.createQueue();
  for (let round = 0; round < 100; round++) transfers.write(large, new Uint8Array(64 * MIB));
  for (let round = 0; round < 1000; round++) churn(LONG);
  queue.finish();
  context.buildProgram(`${SOURCE} constant int fresh = ${Date.now() % 1e9};`);
  await sleep(30);
}

const SCENARIOS = {
  async 'an idle context uses no CPU and lets the process end'() {
    globalThis.kept = await open();
    await sleep(500);
    const before = process.cpuUsage();
    await sleep(1000);
    const { user, system } = process.cpuUsage(before);
    assert.ok(user + system < 50_000, `${user + system} µs of CPU in an idle second`);
  },

  async 'pending work keeps the process alive'() {
    const { queue, state, churn } = await open();
    const into = new Uint32Array(2);
    churn(LONG);
    queue.read(state, { into });
    await once(process, 'beforeExit');
    assert.equal(into[1], 2);
  },

  async 'the process can exit in the middle of commands'() {
    await leaveBusy();
    console.log('done');
    process.exit(0);
  },

  async 'worker threads have contexts of their own'() {
    const workers = [0, 1, 2].map(() => startWorker('count in a worker'));
    const exits = workers.map((worker) => once(worker, 'exit'));
    const counts = await Promise.all(workers.map(async (worker) => (await once(worker, 'message'))[0]));
    assert.deepEqual(counts, [101, 101, 101]);
    assert.deepEqual(await Promise.all(exits), [[0], [0], [0]]);
  },

  async 'a busy worker can be terminated'() {
    const { queue, state, churn } = await open();
    const worker = startWorker('stay busy in a worker');
    await once(worker, 'message');
    await worker.terminate();
    churn(1);
    assert.equal((await queue.read(state))[1], 2);
  },

  async 'commands survive garbage collection'() {
    const start = async () => {
      const { context, queue, churn } = await open();
      const buffer = context.createBuffer(Uint32Array, MIB);
      churn(LONG);
      queue.write(buffer, new Uint32Array(MIB).fill(7));
      queue.task((await context.buildProgram(SOURCE)).kernel('churn'), [buffer, 0]);
      return { read: queue.read(buffer) };
    };
    const { read } = await start();
    while (read.status === 'pending') await collect();
    assert.deepEqual(await read, new Uint32Array(MIB).fill(7).fill(8, 1, 2));
  },

  async 'forgotten buffers are freed'() {
    const { context, queue } = await open();
    const before = process.memoryUsage.rss();
    for (let round = 0; round < 24; round++) {
      await queue.fill(context.createBuffer(32 * MIB), 1);
      await collect();
    }
    const grown = (process.memoryUsage.rss() - before) / MIB;
    assert.ok(grown < 256, `${grown} MiB of 768 are still held`);
  },

  async 'forgotten buffers are freed before they fill the device'() {
    const { context, queue } = await open();
    for (let round = 0; round < 96; round++) {
      await queue.fill(context.createBuffer(64 * MIB), 1);
      assert.ok(process.memoryUsage.rss() < 2048 * MIB, `${round} buffers took 2 GiB`);
    }
  },

  async 'disposed contexts are freed, even while they are reachable'() {
    const device = await openDevice(deviceName);
    globalThis.kept = [];
    for (let round = 0; round < 16; round++) {
      const context = await createContext(device);
      const [queue, buffer] = [context.createQueue(), context.createBuffer(128 * MIB)];
      await queue.fill(buffer, 1);
      await context.dispose();
      kept.push(context, queue, buffer);
      assert.ok(process.memoryUsage.rss() < 1536 * MIB, `${round} contexts took 1.5 GiB`);
    }
  },

  async 'forgotten contexts are freed'() {
    const device = await openDevice(deviceName);
    const forget = async () => {
      const context = await createContext(device);
      await context.createQueue().fill(context.createBuffer(64 * MIB), 1);
    };
    await forget();
    const before = process.memoryUsage.rss();
    for (let round = 0; round < 10; round++) {
      await forget();
      await collect();
    }
    await sleep(200);
    await collect();
    const grown = (process.memoryUsage.rss() - before) / MIB;
    assert.ok(grown < 256, `${grown} MiB of 640 are still held`);
  },

  async 'many events leave nothing behind'() {
    const { queue, state, churn } = await open();
    const soak = async (rounds) => {
      for (let round = 0; round < rounds; round++) {
        for (let launch = 0; launch < 1000; launch++) churn(1);
        await queue.finish();
      }
      await collect();
      return process.memoryUsage();
    };
    const [before, after] = [await soak(30), await soak(100)];
    assert.equal((await queue.read(state))[1], 130_001);
    assert.ok(after.heapUsed - before.heapUsed < 2 * MIB, `The heap grew by ${after.heapUsed - before.heapUsed} bytes`);
    assert.ok(after.rss - before.rss < 20 * MIB, `The process grew by ${after.rss - before.rss} bytes`);
  },

  async 'printf reaches standard output'() {
    const { queue, program } = await open();
    await queue.launch(program.kernel('greet'), [40], { global: [1], offset: [2] });
  },
};

const IN_WORKERS = {
  async 'count in a worker'() {
    const { queue, state, churn } = await open();
    for (let launch = 0; launch < 100; launch++) churn(1);
    parentPort.postMessage((await queue.read(state))[1]);
  },
  async 'stay busy in a worker'() {
    await leaveBusy();
    parentPort.postMessage('busy');
  },
};

if (parentPort) await IN_WORKERS[scenario]();
else if (scenario) SCENARIOS[scenario]().then(() => console.log('done'));
else console.log(JSON.stringify(Object.keys(SCENARIOS)));
