import { createHash } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answer, answering, folder, mockLoader, open } from './support.js';

/** Format 1 as docs/opencl.md gives it, from a driver that is long gone. This must load in every release. */
function formatOne(format = 1) {
  const pointee = { kind: 'scalar', size: 4, scalar: 'int' };
  const files = [
    { name: '/gone/main.cl', text: `#include "a.h"\n${answering('A + B')}`, includes: { '"a.h"': 1 } },
    { name: '/gone/a.h', text: '#define A 40', includes: {} },
  ];
  const description = Buffer.from(
    JSON.stringify({
      recipe: { sources: [{ files, defines: [['B', '2']], flags: [] }] },
      log: '',
      signatures: [
        {
          name: 'answer',
          params: [{ name: 'out', type: 'int*', space: 'global', kind: 'pointer', pointee, readOnly: false }],
        },
      ],
      devices: ['an old device'],
      sizes: [3],
    }),
  );
  const number = (value) => new Uint8Array(Uint32Array.of(value).buffer);
  const body = Buffer.concat([number(description.length), description, Buffer.from('old')]);
  return Buffer.concat([Buffer.from('CLSDK-CL'), number(format), createHash('sha256').update(body).digest(), body]);
}

test('format 1 loads', async () => {
  const opened = await open();
  expect(await answer(opened, opened.context.loadProgram(formatOne()))).toBe(42);
});

test('a later format asks for an upgrade', async () => {
  const { context } = await open();
  await expect(context.loadProgram(formatOne(2))).rejects.toMatchObject({
    code: 'INVALID_ARGUMENT',
    message: expect.stringMatching(/format 2.*upgrade/),
  });
});

test('a linked binary outlives its headers, and its driver', async () => {
  const headers = folder();
  writeFileSync(join(headers, 'n.h'), '#define N 42');
  const { context } = await open();
  const units = await Promise.all([
    context.compileProgram('#include "n.h"\nint n(void) { return N; }', { includeDirs: [headers] }),
    context.compileProgram(`int n(void);\n${answering('n()')}`),
  ]);
  const binary = await (await context.linkProgram(units)).binary();
  rmSync(join(headers, 'n.h'));

  for (const [settings, given] of [
    [{}, ['binary']],
    [{ DRIVER_VERSION: '99' }, ['source', 'source']],
  ]) {
    const { loader, calls } = mockLoader(settings);
    const opened = await open({ loader });
    const program = await opened.context.loadProgram(binary);
    expect(calls()).toEqual(given);
    expect(await answer(opened, program)).toBe(42);
  }
});
