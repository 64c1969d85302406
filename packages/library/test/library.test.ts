import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createContext } from '@sdk/core';
import { checkApart, checkBuffer, checkCall, command, defineLibrary, releaseScratch, wait } from '@sdk/library';
import { openTuningStore } from '@sdk/tuning';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { openDevice } from '../../../test/devices.js';

const library = defineLibrary('test', {
  'step.h': '#define STEP(x) (x * 10 + DIGIT)',
  'append.cl': '#include "step.h"\n__kernel void append(__global int* x) { *x = STEP(*x); }',
  'broken.cl': '\n__kernel void broken() { nothing; }',
});
const context = await createContext(await openDevice('cpu'));
const queue = context.createQueue();
afterAll(() => context.dispose());

const append = (buffer, DIGIT) =>
  command(queue, {}, [buffer], async (call) => {
    call.queue.task((await library.program(queue, 'append.cl', { DIGIT })).kernel('append'), [buffer]);
  });

test('calls run in the order made, built or not, and each program is built once', async () => {
  const build = vi.spyOn(context, 'buildProgram');
  const buffer = context.createBuffer(Int32Array, 1);
  await append(buffer, 1);
  for (const digit of [2, 1, 3, 2]) append(buffer, digit);
  expect(await queue.read(buffer)).toEqual(Int32Array.of(12132));
  expect(build).toHaveBeenCalledTimes(3);
});

test('steps run to their end at once when their program is built, and fail with it', async () => {
  let ended = 0;
  const call = (file) =>
    command(queue, {}, [], function* () {
      yield* wait(library.program(queue, file, { DIGIT: 9 }));
      return ++ended;
    });
  expect(await call('append.cl')).toBe(1);
  call('append.cl');
  expect(ended).toBe(2);
  await expect(call('broken.cl')).rejects.toMatchObject({ code: 'BUILD_FAILED' });
});

test('a build error names the file and line', async () => {
  await expect(library.program(queue, 'broken.cl')).rejects.toThrow('broken.cl:2:');
});

test('scratch memory is shared only by calls that cannot run together', async () => {
  const gate = context.createUserEvent();
  const taken = [];
  const take = (on, count) =>
    command(on, { after: [gate] }, [], (call) => {
      for (let index = 0; index < count; index++) taken.push(call.scratch(64));
    });
  const unordered = context.createQueue({ outOfOrder: true });
  const events = [take(queue, 2), take(queue, 1), take(unordered, 1), take(unordered, 1)];
  releaseScratch(context);
  expect(taken.map((buffer) => taken.indexOf(buffer))).toEqual([0, 1, 0, 3, 4]);
  gate.complete();
  await Promise.all(events);
  await take(unordered, 1);
  expect(taken[5]).toBe(taken[0]);
  releaseScratch(context);
  expect(() => queue.read(taken[0])).toThrow('disposed');
});

test('scratch memory stays with a pending call when a later one that shares it is aborted', async () => {
  const [gate, controller, own] = [context.createUserEvent(), new AbortController(), context.createQueue()];
  const taken = [];
  const take = (on, options) => command(on, options, [], (call) => void taken.push(call.scratch(64)));
  const [first, second] = [take(own, { after: [gate] }), take(own, { signal: controller.signal })];
  controller.abort();
  await expect(second).rejects.toMatchObject({ code: 'ABORTED' });
  await take(queue, {});
  releaseScratch(context);
  gate.complete();
  await first;
  expect(taken.map((buffer) => taken.indexOf(buffer))).toEqual([0, 0, 2]);
  await queue.read(taken[0]);
  releaseScratch(context);
});

test('stored settings replace the defaults if they suit', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'tuning-'));
  vi.stubEnv('CLSDK_TUNING_DIR', folder);
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await openTuningStore().set(library.tuningKey(queue.device, 'a', [100]), { settings: { x: 7 }, milliseconds: 1 });
  const tuned = (routine, most) => library.tuned(queue, routine, [500], { x: 1, y: 2 }, ({ x }) => x <= most);
  expect(await tuned('a', 7)).toEqual({ x: 7, y: 2 });
  expect(await tuned('a', 6)).toEqual({ x: 1, y: 2 });
  expect(await tuned('b', 7)).toEqual({ x: 1, y: 2 });
});

test('checks name the argument', () => {
  const buffer = context.createBuffer(Float32Array, 1024);
  const [low, high] = [0, 512].map((offset) => buffer.subBuffer({ offset, length: 512 }));
  expect(() => checkCall('f', {}, {}, [])).toThrow('first argument of f must be a queue');
  expect(() => checkCall('f', queue, { b: 1 }, ['a'])).toThrow("f has no option 'b'");
  expect(() => checkBuffer(queue, [1], 'f: a', [Float32Array])).toThrow('f: a must be a buffer');
  expect(() => checkBuffer(queue, low, 'f: a', [Int32Array])).toThrow('f: a must be a buffer of Int32Array');
  expect(() => checkBuffer(queue, low, 'f: a', [Float32Array], 513)).toThrow('f: a needs 513 elements, but has 512');
  expect(() => checkApart(high, 'f: a', { low, b: buffer.as(Int32Array) })).toThrow('not share memory with b');
});
