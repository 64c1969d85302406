import { type Fixture, group, launchForInts } from '../../case.js';
import { check, equal, fails, throws } from '../../checks.js';
import { counting, sequence } from '../../reference/sequences.js';
import { COMMON, churned, SLOW } from '../common-kernels.js';

const disposal = group('disposal', {
  async 'commands-keep-their-resources'({ context, queue }) {
    const program = await context.buildProgram(COMMON);
    const [input, out] = [context.createBuffer(counting(999)), context.createBuffer(Int32Array, 999)];
    const gate = context.createUserEvent();
    queue.launch(program.kernel('add'), [out, input, input], { global: [999], after: [gate] });
    const read = queue.read(out);
    for (const resource of [input, out, program]) resource.dispose();
    gate.complete();
    equal(
      await read,
      counting(999).map((value) => 2 * value),
    );
  },
  async 'array-detached-while-its-command-waits'({ context, queue }) {
    const [buffer, data, gate] = [context.createBuffer(counting(4)), new Int32Array(4), context.createUserEvent()];
    const write = queue.write(buffer, data, { after: [gate] });
    structuredClone(data.buffer, { transfer: [data.buffer] });
    gate.complete();
    await fails('INVALID_ARGUMENT', write, 'detached');
    equal(await queue.read(buffer), counting(4));
  },
  async 'memory-is-not-reused-under-a-reader'({ context, queue, kernel }) {
    const [churn, add] = [await kernel(COMMON, 'churn'), await kernel(COMMON, 'add')];
    const [input, out] = [context.createBuffer(counting(999)), context.createBuffer(Int32Array, 999)];
    queue.task(churn, [context.createBuffer(Int32Array, 1), SLOW]);
    queue.launch(add, [out, out, input], { global: [999] });
    input.dispose();
    const other = context.createQueue();
    await Promise.all(sequence(4, () => other.fill(context.createBuffer(Int32Array, 999), -1)));
    equal(await queue.read(out), counting(999));
  },
  async 'pending-work-finishes'({ context, kernel }) {
    const [queue, state] = [context.createQueue(), context.createBuffer(Int32Array, 1)];
    queue.task(await kernel(COMMON, 'churn'), [state, 1000]);
    await queue.finish();
    const read = queue.read(state);
    await queue.dispose();
    equal(await read, [churned(1000)]);
  },
  async 'twice-is-harmless'({ ownContext }) {
    const context = await ownContext();
    const program = await context.buildProgram(COMMON);
    for (const resource of [context.createBuffer(4), program.kernel('add'), program, context.createQueue(), context]) {
      await resource.dispose();
      await resource.dispose();
    }
  },
  async 'by-symbol'({ ownContext }) {
    const context = await ownContext();
    const [buffer, queue] = [context.createBuffer(4), context.createQueue()];
    buffer[Symbol.dispose]();
    throws('DISPOSED', () => queue.read(buffer));
    await context[Symbol.asyncDispose]();
    throws('DISPOSED', () => context.createBuffer(4));
  },
  async 'use-afterwards-throws'({ context, queue, kernel }) {
    const program = await context.buildProgram(COMMON);
    const [own, shared] = [program.kernel('count'), await kernel(COMMON, 'count')];
    const [kept, gone] = [context.createBuffer(Int32Array, 1), context.createBuffer(Int32Array, 1)];
    const [part, other] = [gone.subBuffer({ length: 1 }), context.createQueue()];
    await other.task(own, [part]);
    await Promise.all([program, gone, other].map((resource) => resource.dispose()));
    throws('DISPOSED', () => queue.task(own, [kept]));
    throws('DISPOSED', () => queue.task(shared, [gone]));
    throws('DISPOSED', () => queue.read(part));
    throws('DISPOSED', () => other.read(kept));
  },
  async 'context-takes-all-that-it-owns'(fixture) {
    const context = await fixture.ownContext();
    const [queue, buffer] = [context.createQueue(), context.createBuffer(4)];
    await context.dispose();
    throws('DISPOSED', () => queue.read(buffer));
    await fails('DISPOSED', context.buildProgram(COMMON));
    equal(await launchForInts(fixture, await fixture.kernel(COMMON, 'count'), 2), [1, 2], 'in another context, result');
  },
  async 'ends-commands-that-can-never-start'({ ownContext }) {
    const context = await ownContext();
    const held = context.createQueue().fill(context.createBuffer(4), 1, { after: [context.createUserEvent()] });
    await Promise.all([fails('ABORTED', held), context.dispose()]);
  },
});

/** Grows some work until timers run during it. This sets no speed, so a busy machine cannot fail it. */
async function checkTimersRun(sizes: number[], work: (size: number) => PromiseLike<unknown>): Promise<void> {
  for (const size of sizes) {
    let ticks = 0;
    const timer = setInterval(() => ticks++, 1);
    try {
      await work(size);
    } finally {
      clearInterval(timer);
    }
    if (ticks >= 4) return;
  }
  check(false, 'Timers did not run while the work was in progress');
}

const doubling = (first: number, count: number) => sequence(count, (index) => first * 2 ** index);

async function transfer({ context, queue, device }: Fixture, command: 'read' | 'write'): Promise<void> {
  const sizes = [...doubling(2 ** 25, 4), ...Array(8).fill(2 ** 28)].map((size) =>
    Math.min(size, device.limits.maxBufferSize),
  );
  await checkTimersRun(sizes, (size) => {
    const buffer = context.createBuffer(size);
    const event = command === 'read' ? queue.read(buffer) : queue.write(buffer, new Uint8Array(size));
    buffer.dispose();
    return event;
  });
}

const eventLoop = group('event-loop', {
  async 'runs-during-a-launch'({ context, queue, kernel }) {
    const [churn, state] = [await kernel(COMMON, 'churn'), context.createBuffer(Int32Array, 1)];
    await queue.task(churn, [state, 1]);
    await checkTimersRun(doubling(SLOW, 8), (rounds) => queue.task(churn, [state, rounds]));
  },
  async 'runs-during-a-build'({ context }) {
    const source = (size: number) =>
      sequence(size, (n) => `kernel void k${n}(global int *x) { *x += ${n}; }`).join('\n');
    await checkTimersRun(doubling(4, 10), (size) => context.buildProgram(source(size)));
  },
  'runs-during-a-read': (fixture) => transfer(fixture, 'read'),
  'runs-during-a-write': (fixture) => transfer(fixture, 'write'),
  async 'runs-during-a-loop-of-awaits'({ context, queue, kernel }) {
    const [count, out] = [await kernel(COMMON, 'count'), context.createBuffer(Int32Array, 1)];
    await checkTimersRun(doubling(100, 10), async (launches) => {
      for (let index = 0; index < launches; index++) await queue.task(count, [out]);
    });
  },
});

export const lifetimes = [...disposal, ...eventLoop];
