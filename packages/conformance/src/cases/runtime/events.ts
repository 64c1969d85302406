import { ComputeError, type Queue } from '@sdk/core';
import { each, type Fixture, group } from '../../case.js';
import { check, equal, errorOf, fails, sleep } from '../../checks.js';
import { counting } from '../../reference/sequences.js';
import { COMMON, churned, SLOW } from '../common-kernels.js';

type Options = Parameters<Queue['task']>[2];

/** One `int`, with commands that show in it the order in which they ran. */
async function trace({ context, kernel }: Fixture) {
  const [append, churn] = [await kernel(COMMON, 'append'), await kernel(COMMON, 'churn')];
  const state = context.createBuffer(Int32Array, 1);
  return {
    state,
    step: (queue: Queue, digit: number, options?: Options) => queue.task(append, [state, digit], options),
    slowly: (queue: Queue) => queue.task(churn, [state, SLOW]),
  };
}

const ordering = group('events', {
  async 'in-order-by-default'(fixture) {
    const { queue } = fixture;
    const { state, step } = await trace(fixture);
    queue.fill(state, 1);
    step(queue, 2);
    const early = queue.read(state);
    queue.write(state, Int32Array.of(3));
    for (const digit of [4, 5, 6]) step(queue, digit);
    equal([await queue.read(state), await early], [[3456], [12]]);
  },
  async 'returned-at-once'(fixture) {
    const { step } = await trace(fixture);
    const gate = fixture.context.createUserEvent();
    const event = step(fixture.queue, 1, { after: [gate] });
    check(!(event instanceof Promise), 'An event should not be a promise');
    equal(event.status, 'pending', 'status');
    gate.complete();
    await event;
    equal(event.status, 'complete', 'status');
  },
  async 'awaited-twice'({ context, queue }) {
    const read = queue.read(context.createBuffer(counting(3)));
    const first = await read;
    check((await read) === first, 'An event should give one result');
  },
  async 'end-without-being-awaited'(fixture) {
    const event = (await trace(fixture)).step(fixture.queue, 1);
    while (event.status === 'pending') await sleep(1);
    equal(event.status, 'complete', 'status');
  },
  async 'written-array-is-free-afterwards'(fixture) {
    const { queue } = fixture;
    const { state, slowly } = await trace(fixture);
    const data = Int32Array.of(7);
    slowly(queue);
    await queue.write(state, data);
    data[0] = 8;
    equal(await queue.read(state), [7]);
  },
  ...each(
    { 'launch-ends-after-its-work': undefined, 'marker-waits': 'marker', 'finish-waits': 'finish' } as const,
    async (fixture, command) => {
      const { state, slowly } = await trace(fixture);
      const launched = slowly(fixture.queue);
      await (command ? fixture.queue[command]() : launched);
      equal(await fixture.context.createQueue().read(state), [churned(SLOW)]);
    },
  ),
  async 'wait-list-across-queues'(fixture) {
    const { state, slowly } = await trace(fixture);
    const [first, second] = [fixture.queue, fixture.context.createQueue()];
    const copy = fixture.context.createBuffer(Int32Array, 1);
    const copied = second.copy(state, copy, { after: [slowly(first)] });
    equal(await first.read(copy, { after: [copied] }), [churned(SLOW)]);
  },
  async 'wait-list-across-contexts'(fixture) {
    const other = await fixture.ownContext();
    const { state, slowly } = await trace(fixture);
    const [host, copy, queue] = [new Int32Array(1), other.createBuffer(Int32Array, 1), other.createQueue()];
    slowly(fixture.queue);
    queue.write(copy, host, { after: [fixture.queue.read(state, { into: host })] });
    equal(await queue.read(copy), [churned(SLOW)]);
  },
  async 'user-event-holds-later-commands'(fixture) {
    const { context, queue } = fixture;
    const { state, step } = await trace(fixture);
    const gate = context.createUserEvent();
    step(queue, 2, { after: [gate] });
    step(queue, 3);
    await step(context.createQueue(), 1);
    gate.complete();
    equal(await queue.read(state), [123]);
  },
  async 'compound-command-keeps-its-place'(fixture) {
    const { queue } = fixture;
    const { state, step } = await trace(fixture);
    step(queue, 1);
    queue.compound(async (inner) => {
      await sleep(10);
      step(inner, 2);
    });
    step(queue, 3);
    equal(await queue.read(state), [123]);
  },
  async 'long-stream'({ context, queue, kernel }) {
    const add = await kernel(COMMON, 'add');
    const [total, one] = [context.createBuffer(Int32Array, 1), context.createBuffer(counting(1))];
    for (let index = 0; index < 5000; index++) queue.task(add, [total, total, one]);
    equal(await queue.read(total), [5000]);
  },
});

const outOfOrder = group('out-of-order', {
  async 'free-commands-overtake'(fixture) {
    const { state, step } = await trace(fixture);
    const [queue, gate] = [fixture.context.createQueue({ outOfOrder: true }), fixture.context.createUserEvent()];
    const held = step(queue, 2, { after: [gate] });
    await step(queue, 1);
    gate.complete();
    equal(await queue.read(state, { after: [held] }), [12]);
  },
  async barrier(fixture) {
    const { state, step } = await trace(fixture);
    const [queue, gate] = [fixture.context.createQueue({ outOfOrder: true }), fixture.context.createUserEvent()];
    step(queue, 1, { after: [gate] });
    queue.barrier();
    step(queue, 2);
    queue.barrier();
    const read = queue.read(state);
    await sleep(10);
    gate.complete();
    equal(await read, [12]);
  },
  async 'marker-waits-and-holds-nothing'(fixture) {
    const { state, step } = await trace(fixture);
    const [queue, gate] = [fixture.context.createQueue({ outOfOrder: true }), fixture.context.createUserEvent()];
    step(queue, 2, { after: [gate] });
    const marker = queue.marker();
    await step(queue, 1);
    equal(marker.status, 'pending', 'the marker');
    gate.complete();
    equal(await queue.read(state, { after: [marker] }), [12]);
  },
});

const profiling = group('profiling', {
  async 'times-are-in-order'(fixture) {
    const { state, slowly } = await trace(fixture);
    const queue = fixture.context.createQueue({ profiling: true });
    const events = [queue.write(state, Int32Array.of(0)), slowly(queue), queue.fill(state, 1), queue.read(state)];
    await queue.finish();
    let previous = 0;
    for (const { times } of events) {
      check(times, 'A command on a profiling queue should have times');
      const { queued, submitted, started, ended } = times;
      const inOrder = queued <= submitted && submitted <= started && started <= ended;
      check(inOrder && (!previous || previous <= started), `Out of order after ${previous}: ${JSON.stringify(times)}`);
      previous = ended;
    }
  },
  async 'times-are-nanoseconds'(fixture) {
    const { slowly } = await trace(fixture);
    const start = performance.now();
    const event = slowly(fixture.context.createQueue({ profiling: true }));
    await event;
    const [device, host] = [event.times!.ended - event.times!.started, (performance.now() - start + 1) * 1e6];
    // Each round depends on the last, and no processor takes under a tenth of a nanosecond over one.
    check(device > SLOW / 10 && device <= host, `The device counted ${device} ns, and the host ${host} ns`);
  },
  async 'off-by-default'(fixture) {
    const event = (await trace(fixture)).step(fixture.queue, 1);
    await event;
    equal(event.times, undefined, 'times');
  },
});

const lost = () => new ComputeError('DEVICE_LOST', 'The sample failure');

const failures = group('failures', {
  ...each({ 'reach-the-next-read': 'read', 'reach-the-next-finish': 'finish' } as const, async (fixture, command) => {
    for (const outOfOrder of [false, true]) {
      const { state, step } = await trace(fixture);
      const [queue, gate] = [fixture.context.createQueue({ outOfOrder }), fixture.context.createUserEvent()];
      step(queue, 1, { after: [gate] });
      gate.fail(lost());
      await sleep(5);
      await fails('DEVICE_LOST', command === 'read' ? queue.read(state) : queue.finish(), 'The sample failure');
      equal(await queue.read(state, { after: [step(queue, 2)] }), [2], 'afterwards, result');
    }
  }),
  async 'reach-other-queues'(fixture) {
    const { state, step } = await trace(fixture);
    const [other, gate] = [fixture.context.createQueue(), fixture.context.createUserEvent()];
    const first = step(fixture.queue, 1, { after: [gate] });
    const second = step(other, 2, { after: [first] });
    gate.fail(lost());
    await fails('DEVICE_LOST', second);
    await fails('DEVICE_LOST', first);
    equal(await other.read(state), [0]);
  },
  async 'in-a-compound-command'({ queue }) {
    queue.compound(() => Promise.reject(lost()));
    await fails('DEVICE_LOST', queue.finish());
    await queue.finish();
  },
  async 'unseen-one-fails-disposal'({ ownContext }) {
    const context = await ownContext();
    context.createQueue().compound(() => Promise.reject(lost()));
    await fails('DEVICE_LOST', context.dispose());
  },
  async 'abort-before-the-start'(fixture) {
    const { state, step } = await trace(fixture);
    const [controller, gate] = [new AbortController(), fixture.context.createUserEvent()];
    const event = step(fixture.queue, 1, { after: [gate], signal: controller.signal });
    controller.abort();
    await fails('ABORTED', event);
    gate.complete();
    equal(await errorOf(fixture.queue.finish()), 'success', 'the next finish');
    equal(await fixture.queue.read(state), [0]);
  },
});

export const events = [...ordering, ...outOfOrder, ...profiling, ...failures];
