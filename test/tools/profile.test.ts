import { createContext } from '@sdk/core';
import { profile, record, summarize, toChromeTrace } from '@sdk/tools';
import { describe, expect, test } from 'vitest';
import { openDevice, TOOL_DEVICES } from '../devices.js';

const SOURCE =
  'kernel void spin(global float *x, int rounds) { while (rounds--) x[get_global_id(0)] = sqrt(x[get_global_id(0)] + 1); }';

describe.each(TOOL_DEVICES)('on %s', async (name) => {
  const device = await openDevice(name);

  test('every command of every queue is recorded, with the times of its event', async () => {
    const context = await createContext(device);
    const recorder = record(context);
    const [first, second] = [context.createQueue(), context.createQueue({ outOfOrder: true })];
    const spin = (await context.buildProgram(SOURCE)).kernel('spin');
    const [a, b] = [context.createBuffer(Float32Array, 1024), context.createBuffer(Float32Array, 1024)];
    first.write(a, new Float32Array(1024));
    const launch = first.launch(spin, [a, 500], { global: 1024, local: 64 });
    await recorder.time('both', () =>
      first.compound((inner) => {
        inner.fill(b, 1, { length: 256 });
        inner.copy(a, b, { length: 512 });
      }),
    );
    await second.read(b);
    const { commands, timers } = recorder.stop();
    await second.read(b);

    expect(commands).toMatchObject([
      { kind: 'write', queue: 0, bytes: 4096 },
      { kind: 'launch', queue: 0, kernel: 'spin', global: [1024], local: [64] },
      { kind: 'fill', queue: 0, bytes: 1024 },
      { kind: 'copy', queue: 0, bytes: 2048 },
      { kind: 'read', queue: 1, bytes: 4096 },
    ]);
    expect(recorder.profile().commands).toHaveLength(5);
    expect(commands[1].duration).toBe((launch.times.ended - launch.times.started) / 1e6);
    expect(commands[1].duration).toBeGreaterThan(0);
    expect(timers).toMatchObject([{ name: 'both' }]);
    expect(timers[0].deviceTime).toBeGreaterThanOrEqual(commands[1].duration);
    expect(commands[3].start + commands[3].duration).toBeLessThanOrEqual(timers[0].start + timers[0].duration);

    const { traceEvents } = JSON.parse(JSON.stringify(toChromeTrace({ commands, timers })));
    const trackOf = ({ pid, tid }) =>
      traceEvents.find((event) => event.name === 'thread_name' && event.pid === pid && event.tid === tid).args.name;
    expect(traceEvents.filter(({ ph }) => ph === 'X').map((event) => `${trackOf(event)}: ${event.name}`)).toEqual([
      ...['write', 'spin', 'fill', 'copy'].map((command) => `Queue 0: ${command}`),
      'Queue 1: read',
      'Timers: both',
    ]);
    await context.dispose();
  });

  test("a job's warm-up is left out of its commands", async () => {
    const job = {
      kernel: 'spin',
      source: SOURCE,
      global: 64,
      args: [{ buffer: 'float', length: 64, fill: 'random', output: true }, 3],
    };
    const { commands, timers } = summarize(await profile(device, job, { runs: 3 }));
    const counts = (rows) => Object.fromEntries(rows.map((row) => [row.name, row.count]));
    expect(counts(commands)).toEqual({ spin: 3, write: 3, read: 3 });
    expect(counts(timers)).toEqual({ 'build spin': 1, 'warm up spin': 1, 'run spin': 3 });
  });
});

test('images count in bytes, a limit is kept, and a queue that keeps no times is refused', async () => {
  const context = await createContext(await openDevice('cpu'));
  const plain = context.createQueue();
  expect(() => record(context)).toThrow(/Start recording before you make queues/);
  await plain.dispose();
  const queue = context.createQueue({ profiling: true });
  const recorder = record(context, { limit: 1 });
  const image = context.createImage({ format: { order: 'rgba', type: 'float' }, width: 4, height: 3 });
  queue.fillImage(image, [0, 0, 0, 0]);
  await queue.readImage(image);
  expect(recorder.stop()).toMatchObject({ commands: [{ kind: 'fillImage', bytes: 192 }], omitted: 1 });
  await context.dispose();
});

const device = { id: 'test:0', name: 'Card' };
const command = (kind, start, duration, rest) => ({ kind, device, queue: 0, queued: 0, start, duration, ...rest });

test('a summary has counts, medians, shares and bandwidth', () => {
  const launches = [1, 5, 2].map((duration) => command('launch', 0, duration, { kernel: 'read' }));
  const { commands } = summarize({ commands: [command('read', 0, 2, { bytes: 4e6 }), ...launches], timers: [] });
  expect(commands).toMatchObject([
    { name: 'read', kind: 'launch', count: 3, median: 2, total: 8, share: 0.8, bandwidth: undefined },
    { name: 'read', kind: 'read', count: 1, median: 2, share: 0.2, bytes: 4e6, bandwidth: 2e9 },
  ]);
});

test('a trace counts microseconds, and no two slices of a track overlap', () => {
  const timers = [
    { name: 'a', start: 0, duration: 2 },
    { name: 'b', start: 1, duration: 2 },
  ];
  const slices = toChromeTrace({
    commands: [command('fill', 1, 2), command('fill', 2.5, 1)],
    timers,
  }).traceEvents.filter(({ ph }) => ph === 'X');
  expect(slices.map(({ ts, dur }) => [ts, dur])).toEqual([
    [1000, 2000],
    [3000, 500],
    [0, 2000],
    [1000, 2000],
  ]);
  expect(new Set(slices.map(({ tid }) => tid)).size).toBe(3);
});
