import { existsSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answer, answering, folder, mockLoader, open, runNode } from './support.js';

const SOURCE = answering(42);
/** Hides that the driver is PoCL, whose binaries are stored only from the second build. */
const ANY_DRIVER = { PLATFORM_VERSION: 'OpenCL 3.0 any' };

function setUp(settings = ANY_DRIVER, options = {}) {
  const { loader, calls } = mockLoader(settings);
  const { cacheDir = folder() } = options;
  const inside = join(cacheDir, 'opencl-1');
  return {
    cacheDir,
    entries: () => readdirSync(inside).map((name) => join(inside, name)),
    /** Builds in a new context, and tells what the driver was given. */
    async build(source, buildOptions = {}) {
      const opened = await open({ loader, ...options, cacheDir });
      const result = await answer(opened, opened.context.buildProgram(source, buildOptions));
      await opened.context.dispose();
      return [result, ...calls().filter((call) => call === 'source' || call === 'binary')];
    },
  };
}

test('a second build loads the binary, with its signatures and no probe', async () => {
  const { build } = setUp();
  const source = 'typedef int number; kernel void answer(global number* out) { *out = 42; }';
  expect(await build(source)).toEqual([42, 'source', 'source']);
  expect(await build(source)).toEqual([42, 'binary']);
});

test("PoCL's binary is stored once a program is built again", async () => {
  const { build } = setUp({});
  expect([await build(SOURCE), await build(SOURCE), await build(SOURCE)]).toEqual([
    [42, 'source'],
    [42, 'source'],
    [42, 'binary'],
  ]);
});

test('PoCL is never asked for the binary of a kernel with a required local size', async () => {
  const { build, entries } = setUp({});
  const source = `__attribute__((reqd_work_group_size(1, 1, 1))) ${SOURCE}`;
  const files = new Set();
  for (let round = 0; round < 3; round++) {
    expect(await build(source)).toEqual([42, 'source']);
    files.add(statSync(entries()[0]).ino);
  }
  expect(files.size, 'the entry is written once').toBe(1);
  const opened = await open();
  const binary = await (await opened.context.buildProgram(source)).binary();
  expect(await answer(opened, opened.context.loadProgram(binary))).toBe(42);
});

test('defines, options and the driver are all in the key', async () => {
  const { build, cacheDir } = setUp();
  const source = `#ifdef __FAST_RELAXED_MATH__\n#define FAST 10\n#else\n#define FAST 0\n#endif\n${answering('N + FAST')}`;
  expect(await build(source, { defines: { N: 1 } })).toEqual([1, 'source']);
  expect(await build(source, { defines: { N: 2 } })).toEqual([2, 'source']);
  expect(await build(source, { defines: { N: 2 }, options: ['-cl-fast-relaxed-math'] })).toEqual([12, 'source']);
  const updated = setUp({ ...ANY_DRIVER, DRIVER_VERSION: '99' }, { cacheDir });
  expect(await updated.build(source, { defines: { N: 1 } })).toEqual([1, 'source']);
});

test.each([
  ['by name', '#include "outer.h"', 'binary'],
  ['by a macro', '#define NAME "outer.h"\n#include NAME', 'source'],
])('an edited header, included %s through another, is never stale', async (_, include, unchanged) => {
  const { build } = setUp();
  const headers = folder();
  writeFileSync(join(headers, 'outer.h'), '#include "inner.h"');
  const buildWith = (value) => {
    writeFileSync(join(headers, 'inner.h'), `#define N ${value}`);
    utimesSync(join(headers, 'inner.h'), 1000, 1000);
    return build(`${include}\n${answering('N')}`, { includeDirs: [headers] });
  };
  expect([await buildWith(1), await buildWith(2), await buildWith(2)]).toEqual([
    [1, 'source'],
    [2, 'source'],
    [2, unchanged],
  ]);
});

test('a damaged entry is rebuilt and replaced', async () => {
  const { build, entries } = setUp();
  await build(SOURCE);
  const [entry] = entries();
  const good = readFileSync(entry);
  const flipped = (at) => good.map((byte, index) => (index === at ? byte ^ 2 : byte));
  for (const bad of ['', good.subarray(0, -1), flipped(8), flipped(60), flipped(good.length - 9)]) {
    writeFileSync(entry, bad);
    expect(await build(SOURCE)).toEqual([42, 'source']);
  }
  expect(await build(SOURCE)).toEqual([42, 'binary']);
});

test('an entry that the driver refuses is rebuilt', async () => {
  const { build } = setUp({ ...ANY_DRIVER, REFUSE_BINARIES: 1 });
  await build(SOURCE);
  expect(await build(SOURCE)).toEqual([42, 'binary', 'source']);
});

test('a cache that cannot be written is harmless', async () => {
  const file = join(folder(), 'file');
  writeFileSync(file, '');
  expect(await setUp(ANY_DRIVER, { cacheDir: file }).build(SOURCE)).toEqual([42, 'source']);
});

test('the entries used longest ago go first, and no other file', async () => {
  const first = setUp();
  await first.build(answering(1));
  const [used] = first.entries();
  const notes = join(used, '../notes.txt');
  const { build, entries } = setUp(ANY_DRIVER, { cacheDir: first.cacheDir, cacheSize: statSync(used).size * 2.5 });
  writeFileSync(notes, '');
  for (const value of [2, 1, 3]) await build(answering(value));
  expect([entries().length, existsSync(used), existsSync(notes)]).toEqual([3, true, true]);
});

test('processes share CLSDK_CACHE_DIR at the same time', async () => {
  const { build, entries, cacheDir } = setUp();
  const script = `
    import { createContext, selectDevice } from '@sdk/core';
    import { opencl } from '@sdk/opencl';
    const context = await createContext(await selectDevice([opencl()], { type: 'cpu' }));
    console.log((await context.buildProgram('${SOURCE}')).kernelNames.join());`;
  const env = { CLSDK_CACHE_DIR: cacheDir, CLSDK_OPENCL_LOADER: mockLoader(ANY_DRIVER).loader };
  const runs = await Promise.all([1, 2, 3].map(() => runNode(script, { env })));
  expect(runs).toMatchObject(Array(3).fill({ status: 0, stdout: 'answer' }));
  expect(entries()).toHaveLength(1);
  expect(await build(SOURCE)).toEqual([42, 'binary']);
});
