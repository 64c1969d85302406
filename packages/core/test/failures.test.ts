import { getEventListeners } from 'node:events';
import { describe, expect, test } from 'vitest';
import { errorOf, fault, idOf, setUp, turn } from './fake-backend.js';

describe('on an in-order queue', () => {
  test('a failure fails everything later until it is seen, and then the queue works', async () => {
    const { launch, stream, queue, context } = await setUp();
    const error = fault();
    const events = [launch(1), launch(2), launch(3)];
    stream.complete();
    stream.fail(error);
    await turn();
    events.push(launch(4));
    expect(events.map((event) => event.status)).toEqual(['complete', 'failed', 'failed', 'failed']);
    expect(await errorOf(queue.read(context.createBuffer(4)))).toBe(error);
    launch(5);
    expect(stream.ids()).toEqual([5]);
    stream.complete();
    await context.dispose();
  });

  test('a command that the backend refuses fails after those before it have ended', async () => {
    const { launch, stream } = await setUp({ refuse: (command) => idOf(command) === 2 });
    const events = [launch(1), launch(2), launch(3)];
    expect(stream.ids()).toEqual([1]);
    stream.complete();
    await events[0];
    expect((await errorOf(events[2])).message).toBe('refused');
  });

  test('a failure crosses to the queues that wait for it, and seeing it once clears them all', async () => {
    const { launch, stream, context, queue } = await setUp();
    const other = context.createQueue();
    launch(2, { after: [launch(1)] }, other);
    stream.fail();
    expect((await errorOf(other.finish())).code).toBe('KERNEL_FAULT');
    await queue.finish();
    await context.dispose();
  });

  test('waiting for a failure that was seen is a new failure', async () => {
    const { launch, context, queue, stream } = await setUp();
    const gate = context.createUserEvent();
    gate.fail(new Error('no input'));
    await errorOf(gate);
    launch(1, { after: [gate] });
    expect(await errorOf(queue.finish())).toMatchObject({ code: 'ABORTED', message: 'no input' });
    expect(stream.ids()).toEqual([]);
    expect(() => gate.complete()).toThrow(/ended already/);
  });
});

describe('on an out-of-order queue', () => {
  const queue = { outOfOrder: true };

  test('dependants and the next finish fail, and independent commands run again', async () => {
    const { launch, stream, queue: q } = await setUp({ queue });
    const bad = launch(1);
    const [independent, dependant] = [launch(2), launch(3, { after: [bad] })];
    stream.fail();
    expect(stream.ids()).toEqual([2]);
    stream.complete();
    await independent;
    expect((await errorOf(q.finish())).code).toBe('KERNEL_FAULT');
    expect(dependant.status).toBe('failed');
    await q.finish();
  });

  test('one read reports every unseen failure', async () => {
    const { launch, stream, queue: q, context } = await setUp({ queue });
    launch(1);
    launch(2);
    const read = q.read(context.createBuffer(4));
    stream.fail(fault('first'));
    stream.fail(fault('second'));
    stream.complete();
    const error = await errorOf(read);
    expect(error.message).toMatch(/^first\n2 commands failed/);
    expect(error.cause.errors[1].message).toBe('second');
    await context.dispose();
  });

  test('a failed barrier fails what follows it, until it is seen', async () => {
    const { launch, stream, queue: q } = await setUp({ queue });
    launch(1);
    q.barrier();
    stream.fail();
    await turn();
    expect((await errorOf(launch(2))).code).toBe('KERNEL_FAULT');
    launch(3);
    expect(stream.ids()).toEqual([3]);
  });
});

describe('a signal', () => {
  test('that is aborted already keeps the command from running', async () => {
    const { launch, stream } = await setUp();
    const event = launch(1, { signal: AbortSignal.abort('too late') });
    expect(await errorOf(event)).toMatchObject({ code: 'ABORTED', cause: 'too late' });
    expect(stream.ids()).toEqual([]);
  });

  test('fails a held command at once', async () => {
    const { launch, context } = await setUp();
    const controller = new AbortController();
    launch(1);
    const event = launch(2, { after: [context.createUserEvent()], signal: controller.signal });
    controller.abort();
    expect((await errorOf(event)).code).toBe('ABORTED');
  });

  test.each([
    [true, 'failed'],
    [false, 'complete'],
  ])('on a backend that can stop a kernel (%s) leaves it %s', async (stoppable, status) => {
    const { launch, stream, queue } = await setUp({ stoppable });
    const controller = new AbortController();
    const event = queue.compound((inner) => launch(1, {}, inner), { signal: controller.signal });
    await turn();
    controller.abort();
    stream.complete(stream.pending.length);
    await event.catch(() => {});
    expect(event.status).toBe(status);
  });

  test('has one listener for all its commands, and none afterwards', async () => {
    const { launch, queue } = await setUp({ automatic: true });
    const { signal } = new AbortController();
    for (let id = 0; id < 50; id++) launch(id, { signal });
    expect(getEventListeners(signal, 'abort')).toHaveLength(1);
    await queue.finish();
    expect(getEventListeners(signal, 'abort')).toHaveLength(0);
  });
});

test('whatever happens, dependencies hold, every event ends and everything is released', async () => {
  for (let seed = 1; seed <= 150; seed++) {
    let state = seed;
    const random = (count) => {
      state = (state * 48271) % 2147483647;
      return state % count;
    };
    const { launch, context, fake, queue } = await setUp({ stoppable: true, refuse: () => random(30) === 0 });
    const queues = [queue, context.createQueue(), context.createQueue({ outOfOrder: true })];
    const gates = [context.createUserEvent(), context.createUserEvent()];
    const controller = new AbortController();
    const commands = [];
    const busy = () => fake.queues.filter((stream) => stream.pending.length > 0);
    for (let id = 0; id < 60; id++) {
      const on = queues[random(3)];
      const known = [...gates, ...commands.map((command) => command.event)];
      const after = random(3) ? [] : [known[random(known.length)]];
      const options = { after, signal: random(10) ? undefined : controller.signal };
      const kind = random(6);
      const expand = (inner) => turn().then(() => void launch(id, {}, inner));
      const event = kind > 1 ? launch(id, options, on) : kind ? on.compound(expand, options) : on.barrier(options);
      commands.push({ id, on, after, event, runs: kind > 0 });
      if (random(3) === 0) event.catch(() => {});
      if (random(3) === 0) busy()[random(2)]?.[random(5) ? 'complete' : 'fail']();
      if (random(4) === 0) await turn();
      if (id === 20) gates[0].complete();
      if (id === 30) controller.abort();
      if (id === 40) gates[1][random(2) ? 'complete' : 'fail']();
    }
    for (let turns = 0; turns < 200 && commands.some(({ event }) => event.status === 'pending'); turns++) {
      for (const stream of busy()) stream.complete();
      await turn();
    }

    const ran = fake.ran.map(idOf);
    expect(new Set(ran).size, `seed ${seed}`).toBe(ran.length);
    for (const { id, on, after, event, runs } of commands) {
      const where = `seed ${seed}, command ${id}`;
      expect(event.status, where).not.toBe('pending');
      if (runs && event.status === 'complete') expect(ran, where).toContain(id);
      if (!ran.includes(id)) continue;
      expect(after[0]?.status, where).not.toBe('failed');
      const earlier = commands.filter((c) => c.event === after[0] || (c.on === on && c.id < id && !on.outOfOrder));
      expect(Math.max(...earlier.map((command) => ran.indexOf(command.id))), where).toBeLessThan(ran.indexOf(id));
    }
    await context.dispose().catch(() => {});
    expect(fake.live.size, `seed ${seed}`).toBe(0);
  }
});
