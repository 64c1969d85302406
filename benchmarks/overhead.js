// What core itself spends on a launch, over a backend that does nothing.
import { createContext, selectDevice } from '@sdk/core';
import { heading, median, table, verdict } from './report.js';

const LAUNCHES = 1_000_000;

const float = { kind: 'scalar', scalar: 'float', size: 4 };
const params = [
  ...['a', 'b', 'c'].map((name) => ({ name, type: 'float*', space: 'global', kind: 'pointer', pointee: float })),
  { name: 'n', type: 'int', space: 'private', kind: 'value', layout: { ...float, scalar: 'int' } },
];
const limits = { maxBufferSize: 1024, localMemory: 0, maxWorkGroupSize: 64, maxWorkItemSizes: [64, 64, 64] };
const release = () => {};
const idleContext = {
  release,
  createBuffer: () => ({ release }),
  build: async () => ({
    kernels: [{ signature: { name: 'add', params }, limits: [{ maxWorkGroupSize: 64, localMemory: 0 }] }],
    log: '',
    release,
  }),
  createQueue(_device, _profiling, listener) {
    let submitted = 0;
    return { submit: () => submitted++, expect: () => listener.completed(submitted), release };
  },
};
const platform = { devices: [{ name: 'idle', limits }], createContext: async () => idleContext };

const device = await selectDevice([{ name: 'idle', platforms: async () => [platform] }]);
const context = await createContext(device);
const queue = context.createQueue();
const kernel = (await context.buildProgram('')).kernel('add');
const [a, b, c] = params.map(() => context.createBuffer(Float32Array, 64));

const STREAMS = {
  'the same buffers and range': (index) => queue.launch(kernel, [a, b, c, index], { global: [64] }),
  'other buffers and another range each time': (index) =>
    queue.launch(kernel, index % 2 ? [a, b, c, index] : [c, b, a, index], { global: [64 + (index % 2)] }),
};

heading('Time in core for one launch, over a backend that does nothing');
const rows = [['Stream', 'Launch', 'Heap after a million, MiB']];
for (const [name, launch] of Object.entries(STREAMS)) {
  const times = [];
  let heap = 0;
  for (let run = 0; run < 5; run++) {
    const started = performance.now();
    for (let index = 0; index < LAUNCHES; index++) launch(index);
    heap = Math.max(heap, process.memoryUsage().heapUsed);
    await queue.finish();
    times.push(((performance.now() - started) * 1000) / LAUNCHES);
  }
  rows.push([name, verdict(median(times), { atMost: 0.4 }, ' µs'), heap / 2 ** 20]);
}
table(rows);
await context.dispose();
