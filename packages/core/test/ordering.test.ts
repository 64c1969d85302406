import { describe, expect, test } from 'vitest';
import { errorOf, idOf, setUp, turn } from './fake-backend.js';

describe('an in-order queue', () => {
  test('submits at once, and ends events as the backend reports', async () => {
    const { launch, stream, queue } = await setUp();
    const events = [launch(1), queue.marker(), launch(2), queue.finish()];
    expect(stream.ids()).toEqual([1, 2]);
    stream.complete();
    expect(events.map((event) => event.status)).toEqual(['complete', 'complete', 'pending', 'pending']);
  });

  test('holds a command, and all after it, for a user event and for another queue', async () => {
    const { launch, stream, context, fake } = await setUp();
    const gate = context.createUserEvent();
    const other = launch(9, {}, context.createQueue({ device: context.devices[1] }));
    launch(2, { after: [gate, other, launch(1)] });
    launch(3);
    gate.complete();
    await turn();
    expect(stream.ids()).toEqual([1]);
    expect(fake.queues[1].device).toBe(1);
    fake.queues[1].complete();
    await turn();
    expect(stream.ids()).toEqual([1, 2, 3]);
  });

  test('tells the backend what is awaited, also if it was held at the time', async () => {
    const { launch, stream, context } = await setUp();
    const gate = context.createUserEvent();
    launch(1);
    launch(2).then();
    launch(3, { after: [gate] }).then();
    expect(stream.expected).toEqual([2]);
    gate.complete();
    await turn();
    expect(stream.expected).toEqual([2, 3]);
  });

  test('lets go of ended commands during a synchronous stream', async () => {
    const { launch, stream } = await setUp({ eager: true });
    for (let id = 0; id < 5000; id++) launch(id);
    expect(stream.pending.length).toBeLessThanOrEqual(256);
  });

  test('a loop of awaits does not starve timers', async () => {
    const { launch } = await setUp({ eager: true });
    let fired = false;
    let launches = 0;
    setTimeout(() => {
      fired = true;
    });
    while (!fired && launches < 500_000) await launch(launches++);
    expect(fired).toBe(true);
  });
});

describe('an out-of-order queue', () => {
  const queue = { outOfOrder: true };

  test('submits whatever is ready', async () => {
    const { launch, stream, context } = await setUp({ queue });
    const gate = context.createUserEvent();
    launch(1, { after: [gate] });
    launch(2);
    gate.complete();
    await turn();
    expect(stream.ids()).toEqual([2, 1]);
  });

  test('a marker waits for all before it and holds nothing, and a barrier holds all after it', async () => {
    const { launch, stream, context, queue: q } = await setUp({ queue });
    const gate = context.createUserEvent();
    launch(1, { after: [gate] });
    const marker = q.marker();
    launch(2);
    q.barrier();
    launch(3);
    expect(stream.ids()).toEqual([2]);
    stream.complete();
    gate.complete();
    await turn();
    expect([stream.ids(), marker.status]).toEqual([[1], 'pending']);
    stream.complete();
    await marker;
    await turn();
    expect(stream.ids()).toEqual([3]);
  });

  test('a chain of 50,000 events does not overflow the stack', async () => {
    const { context, queue: q } = await setUp({ queue });
    const gate = context.createUserEvent();
    let last = gate;
    for (let index = 0; index < 50_000; index++) last = q.marker({ after: [last] });
    const finished = q.finish();
    gate.complete();
    await finished;
    expect(last.status).toBe('complete');
  });
});

describe.each([{}, { outOfOrder: true }])('a compound on a queue with %o', (queue) => {
  test('keeps its place while it expands, and gives its result', async () => {
    const { launch, fake, context, queue: q } = await setUp({ queue, automatic: true });
    const before = launch(1);
    const event = q.compound(
      async (inner) => {
        await context.buildProgram('');
        launch(2, {}, inner);
        inner.compound((innermost) => turn().then(() => void launch(3, {}, innermost)));
        launch(4, {}, inner);
        return 'result';
      },
      { after: [before] },
    );
    await launch(5, { after: queue.outOfOrder ? [event] : [] });
    expect(fake.ran.map(idOf)).toEqual([1, 2, 3, 4, 5]);
    expect(await event).toBe('result');
  });

  test('can await its own reads, and use what the caller has disposed of', async () => {
    const { context, queue: q, fake } = await setUp({ queue, automatic: true });
    const buffer = context.createBuffer(Int32Array.of(20));
    const double = async (inner) => {
      const [number] = await inner.read(buffer);
      inner.fill(buffer, number * 2);
      return inner.read(buffer);
    };
    const event = q.compound(double, { uses: [buffer] });
    buffer.dispose();
    expect(await event).toEqual(Int32Array.of(40));
    expect([...fake.live].map((object) => object.kind)).not.toContain('buffer');
  });

  test('fails when its function throws or an inner command fails, even if that was awaited inside', async () => {
    const { launch, stream, queue: q } = await setUp({ queue });
    const cause = new TypeError('oops');
    q.compound(() => Promise.reject(cause));
    expect(await errorOf(q.finish())).toMatchObject({ code: 'ABORTED', cause });
    q.compound((inner) => launch(1, {}, inner).catch(() => {}));
    stream.fail();
    await turn();
    expect((await errorOf(q.finish())).code).toBe('KERNEL_FAULT');
    await q.finish();
  });

  test('takes no commands once it has ended', async () => {
    const { launch, queue: q } = await setUp({ queue });
    const inner = await q.compound((inner) => inner);
    expect(() => launch(1, {}, inner)).toThrow(/compound has ended/);
  });
});

test('a compound adds no wait, and its times span its commands', async () => {
  const { launch, stream, queue } = await setUp({ timed: true, queue: { profiling: true } });
  const first = launch(1);
  const event = queue.compound((inner) => launch(2, {}, inner) && launch(3, {}, inner));
  launch(4);
  await turn();
  expect(stream.ids()).toEqual([1, 2, 3, 4]);
  stream.complete(4);
  expect([first.times, event.times]).toMatchObject([
    { started: 0, ended: 5 },
    { started: 10, ended: 25 },
  ]);
});
