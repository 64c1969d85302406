import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { gatherSource } from '../src/program/source.js';
import { withStaged } from '../src/program/staging.js';
import { answer, answering, folder, open } from './support.js';

test('headers are found as a C compiler finds them', async () => {
  const root = folder();
  mkdirSync(join(root, 'sub dir'));
  const save = (name, text) => writeFileSync(join(root, name), `\uFEFF// é\r\n${text.replaceAll('\n', '\r\n')}`);
  save('sub dir/once.h', '#pragma once\n#include "near.h"\nint once(void) { return NEAR; }');
  save('sub dir/near.h', '#ifndef NEAR\n#define NEAR 1\n#include "../sub dir/once.h"\n#endif');
  save('near.h', '#error the one beside the includer comes first');
  save(
    'main.cl',
    `#include "sub dir/once.h"
    /* again */ # include /* with gaps */ <sub dir/once.h>
    #include "given/a.h"
    #if 0
    #include "absent.h"
    #endif
    ${answering('once() + GIVEN + __LINE__ * 100 + sizeof(TEXT) * 1000 + SUM(10000, 20000)')}`,
  );
  const opened = await open();
  const program = opened.context.buildProgram(pathToFileURL(join(root, 'main.cl')), {
    headers: { 'given/a.h': '#include "given/b.h"', 'given/b.h': '\uFEFF#define GIVEN 20' },
    defines: { TEXT: '"a \\"b\\" c"', 'SUM(a,b)': '(a + b)' },
  });
  expect(await answer(opened, program)).toBe(1 + 20 + 800 + 8000 + 30000);
});

test.each([
  ['by name', '#include "bad.h"'],
  ['by a macro', '#include NAME'],
])("an error in a header included %s has the user's path, and its column in characters", async (_, include) => {
  const root = folder();
  const sourceLine = 'int f(void) { return /* é€ */ nope; }';
  writeFileSync(join(root, 'bad.h'), `\r\n${sourceLine}\r\n`);
  const { context } = await open();
  await expect(
    context.buildProgram(include, { includeDirs: [root], defines: { NAME: '"bad.h"' } }),
  ).rejects.toMatchObject({
    code: 'BUILD_FAILED',
    diagnostics: [{ file: join(root, 'bad.h'), line: 2, column: sourceLine.indexOf('nope') + 1, sourceLine }],
  });
});

test('positions are restored for a driver that ignores #line', async () => {
  const text = '#include "a.h"\nwrong';
  const defines = [
    ['A', '1'],
    ['B', 'bad'],
  ];
  const source = await gatherSource({
    name: 'main.cl',
    text,
    includeDirs: [],
    headers: { 'a.h': 'x' },
    defines,
    flags: [],
  });
  await withStaged(source, '', async (staged) => {
    const lineOf = (word) => staged.text.split('\n').findIndex((line) => line.includes(word)) + 1;
    const header = /#include "(.*)"/.exec(staged.text)[1];
    const log = `<kernel>:${lineOf('wrong')}:1: error\n<kernel>:${lineOf('bad')}:11: note\n${header}:2:1: error`;
    expect(staged.restorePositions(log)).toBe('main.cl:2:1: error\n<defines>:2:11: note\na.h:1:1: error');
  });
});

test('an option that the driver refuses is named', async () => {
  const { context } = await open();
  await expect(context.buildProgram(answering(1), { options: ['-cl-bogus'] })).rejects.toThrow(/"-cl-bogus"/);
});

test.each([
  ['recursion', 'int f(int x) { return x < 2 ? x : f(x - 1) + f(x - 2); }'],
  ['private memory', 'int f(int x) { int a[1 << 24]; for (int i = 0; i < x; i++) a[i] = i; return a[x / 2]; }'],
])('%s that would crash PoCL is refused', async (problem, definition) => {
  const { context } = await open();
  await expect(
    context.buildProgram(`${definition} kernel void run(global int *data) { *data = f(*data); }`),
  ).rejects.toMatchObject({ code: 'BUILD_FAILED', message: expect.stringContaining(problem) });
});
