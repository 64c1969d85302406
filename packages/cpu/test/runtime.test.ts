import { createContext, selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { expect, onTestFinished, test } from 'vitest';

const SOURCE = `
kernel void increment(global int *data) { data[get_global_id(0)]++; }
kernel void spin(volatile global int *flag) { while (!*flag) {} }`;

async function open() {
  const context = await createContext(await selectDevice([cpu({ threads: 2 })]));
  onTestFinished(() => context.dispose());
  const program = await context.buildProgram(SOURCE);
  return { context, increment: program.kernel('increment'), spin: program.kernel('spin') };
}

const codeOf = (event) =>
  event.then(
    () => 'success',
    ({ code }) => code,
  );

test('queues that share reused memory stay right through one another’s faults and aborts', async () => {
  const { context, increment, spin } = await open();

  /** Random commands, each mirrored on the host. A round may end in a fault or an abort, and what follows must not run. */
  async function exercise(seed) {
    const below = (limit) => {
      seed = (seed * 48271) % 2147483647;
      return seed % limit;
    };
    const queue = context.createQueue();
    const create = () => {
      const mirror = new Int32Array(1 + below([10, 1000, 100_000][below(3)]));
      return { mirror, buffer: context.createBuffer(Int32Array, mirror.length) };
    };
    const live = [create(), create(), create()];
    for (let round = 0; round < 60; round++) {
      for (let count = below(20); count >= 0; count--) {
        if (below(4) === 0) live.splice(below(3), 1, create())[0].buffer.dispose();
        const { buffer, mirror } = live[below(3)];
        const offset = below(2) * below(mirror.length);
        const part = mirror.subarray(offset, below(2) ? undefined : offset + 1 + below(mirror.length));
        const kind = below(3);
        if (kind === 0) queue.fill(buffer, part.fill(count)[0], { offset, length: part.length });
        else if (kind === 1) queue.write(buffer, part.fill(round).slice(), { offset });
        else {
          queue.launch(increment, [buffer], { global: part.length, offset });
          part.set(part.map((value) => value + 1));
        }
      }
      const ending = ['success', 'KERNEL_FAULT', 'ABORTED'][below(3)];
      const flag = context.createBuffer(Int32Array, 50_000);
      if (ending === 'KERNEL_FAULT') queue.launch(increment, [flag], { global: 50_001 });
      if (ending === 'ABORTED') queue.launch(spin, [flag], { global: 64, signal: AbortSignal.timeout(below(10)) });
      if (ending !== 'success') queue.fill(live[0].buffer, -1);
      flag.dispose();
      expect(await codeOf(queue.finish())).toBe(ending);
      for (const { buffer, mirror } of live) {
        expect((await queue.read(buffer)).findIndex((value, index) => value !== mirror[index])).toBe(-1);
      }
    }
  }
  await Promise.all([1, 2, 3].map(exercise));
});

test('the largest buffer works to its last element, and a full context recovers', async () => {
  const { context, increment } = await open();
  const queue = context.createQueue();
  const length = context.device.limits.maxBufferSize / 4;
  const buffer = context.createBuffer(Int32Array, length);
  queue.launch(increment, [buffer], { global: 100, offset: length - 100 });
  queue.copy(buffer, buffer, { sourceOffset: length - 1, targetOffset: 2 ** 29 + 1, length: 1 });
  expect(await queue.read(buffer, { offset: 2 ** 29, length: 3 })).toEqual(Int32Array.of(0, 1, 0));
  expect(await codeOf(queue.launch(increment, [buffer], { global: 1, offset: length }))).toBe('KERNEL_FAULT');

  expect(() => context.createBuffer(2 ** 27)).toThrow(expect.objectContaining({ code: 'OUT_OF_MEMORY' }));
  buffer.dispose();
  expect(await queue.read(context.createBuffer(2 ** 27), { length: 2 })).toEqual(new Uint8Array(2));
});
