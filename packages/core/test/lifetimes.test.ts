import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { errorOf, idOf, pointer, scalar, setUp, turn } from './fake-backend.js';

const kinds = (fake) => [...fake.live].map((object) => object.kind);
const DISPOSED = expect.objectContaining({ code: 'DISPOSED' });

describe('disposal', () => {
  test('lets a command finish with its buffer and its program', async () => {
    const { context, queue, kernel, program, stream, fake } = await setUp({ params: [pointer('a', scalar('int', 4))] });
    const buffer = context.createBuffer(Int32Array, 8);
    const part = buffer.subBuffer({ offset: 4 });
    queue.launch(kernel, [part], { global: 1 });
    for (const resource of [buffer, buffer, program]) resource[Symbol.dispose]();
    expect(kinds(fake)).toEqual(['context', 'queue', 'program', 'buffer', 'buffer']);
    expect(() => queue.read(part)).toThrow(DISPOSED);
    expect(() => queue.launch(kernel, [null], { global: 1 })).toThrow(DISPOSED);
    stream.complete();
    expect(kinds(fake)).toEqual(['context', 'queue']);
  });

  test('of a buffer is noticed by a launch like the last one', async () => {
    const { context, queue, kernel } = await setUp({ params: [pointer('a', scalar('int', 4))] });
    const buffer = context.createBuffer(Int32Array, 8);
    queue.launch(kernel, [buffer], { global: 1 });
    buffer.as(Uint8Array).dispose();
    expect(() => queue.launch(kernel, [buffer], { global: 1 })).toThrow(/'a'.*has been disposed/);
  });

  test('of a context waits for commands, builds and compounds, and frees everything', async () => {
    const { context, queue, fake, launch } = await setUp({ automatic: true });
    queue.compound(async (inner) => {
      const program = await context.buildProgram('');
      inner.launch(program.kernel('k'), [1], { global: 1 });
    });
    launch(2);
    await Promise.all([context.dispose(), context[Symbol.asyncDispose]()]);
    expect([fake.ran.map(idOf), kinds(fake)]).toEqual([[1, 2], []]);
    for (const use of [() => context.createBuffer(1), () => context.createQueue(), () => queue.finish()]) {
      expect(use).toThrow(DISPOSED);
    }
  });

  test('during a build fails the build and frees its result', async () => {
    const { context, fake } = await setUp();
    const build = errorOf(context.buildProgram(''));
    await context.dispose();
    expect([(await build).code, kinds(fake)]).toEqual(['DISPOSED', []]);
  });

  test('aborts what would never end, and does not reject for it', async () => {
    const { context, launch, fake } = await setUp({ stoppable: true });
    const [second, third] = [context.createQueue({ outOfOrder: true }), context.createQueue()];
    const gate = context.createUserEvent();
    const endless = launch(1);
    const events = [endless, gate, launch(2, { after: [endless] }, second), launch(3, { after: [gate] }, second)];
    events.push(
      launch(4, {}, second),
      launch(5, {}, second),
      third.compound(() => new Promise(() => {})),
    );
    await context.dispose();
    expect(kinds(fake)).toEqual([]);
    for (const event of events) expect((await errorOf(event)).code).toBe('ABORTED');
  });

  test.each(['queue', 'context'])('of a %s rejects once with a failure that nobody saw', async (which) => {
    const setting = await setUp();
    setting.launch(1);
    setting.stream.fail();
    await turn();
    expect((await errorOf(setting[which].dispose())).code).toBe('KERNEL_FAULT');
    expect(kinds(setting.fake)).not.toContain('queue');
    await setting[which].dispose();
    await setting.context.dispose();
  });
});

function runScript(body) {
  const script = `
    import * as fakes from ${JSON.stringify(new URL('fake-backend.js', import.meta.url))};
    const { setUp, turn } = fakes;
    const collect = async () => { for (let round = 0; round < 8; round++) { await turn(); gc(); } };
    const show = (fake) => console.log([...fake.live].map((object) => object.kind).join() || 'nothing');
    ${body}`;
  const args = ['--expose-gc', '--input-type=module', '--eval', script];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', timeout: 50_000 });
  return { status, lines: stdout.trim().split('\n'), stderr };
}

describe('in a process of its own', () => {
  test('garbage collection frees what was forgotten, but not what a command or a view uses', () => {
    const result = runScript(`
      let { fake, stream, view } = await (async () => {
        const { fake, stream, context, queue, launch } = await setUp();
        context.createBuffer(4);
        queue.fill(context.createBuffer(4), 1);
        launch(1, { after: [context.createUserEvent()] });
        return { fake, stream, view: context.createBuffer(4).as(Int32Array) };
      })();
      await collect(); show(fake);
      stream.complete();
      await collect(); show(fake);
      view = undefined;
      await collect(); show(fake);`);
    const lines = ['context,queue,program,buffer,buffer', 'context,buffer', 'nothing'];
    expect(result).toEqual({ status: 0, lines, stderr: '' });
  });

  test('memory stays flat over a million launches, even while the first event is held', () => {
    const { lines } = runScript(`
      const { launch, queue, stream } = await setUp({ eager: true, ran: { push() {} } });
      const first = launch(0);
      const used = () => { gc(); const { heapUsed, arrayBuffers } = process.memoryUsage(); return heapUsed + arrayBuffers; };
      const before = used();
      for (let id = 1; id < 1e6; id++) launch(id);
      await collect();
      console.log(used() - before, first.status);`);
    expect(lines[0]).toMatch(/ complete$/);
    expect(Number.parseInt(lines[0], 10)).toBeLessThan(2e6);
  });

  test('a failure that nobody saw is reported at exit, and one that was seen is not', () => {
    const fail = 'const { launch, stream } = await setUp(); const event = launch(1); stream.fail();';
    expect(runScript(fail)).toMatchObject({ status: 1, stderr: expect.stringMatching(/KERNEL_FAULT.*out of bounds/) });
    expect(runScript(`${fail} await event.catch(() => {});`)).toMatchObject({ status: 0, stderr: '' });
  });
});
