import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { setUp, turn } from './fake-backend.js';

test('-D and -I flags join the defines and the folders, in order', async () => {
  const { context, fake } = await setUp();
  await context.buildProgram('\uFEFFtext', {
    defines: { N: 4, ON: true, 'F(x)': 'x + 1', BIG: -Infinity },
    includeDirs: ['first'],
    headers: { 'a.h': '\uFEFFint a;' },
    options: ['-DA -cl-mad-enable -w', '-D', 'B=a == b - c', '-I my headers', '-DC='],
  });
  expect(fake.units[1]).toEqual({
    text: 'text',
    name: '<source>',
    includeDirs: [resolve('first'), resolve('my headers')],
    headers: { 'a.h': 'int a;' },
    defines: Object.entries({ N: '4', ON: '1', 'F(x)': 'x + 1', BIG: '-INFINITY', A: '1', B: 'a == b - c', C: '' }),
    flags: ['-cl-mad-enable', '-w'],
  });
});

test.each(['utf8', 'utf16le'])('a %s file with a byte-order mark loads from a path with spaces', async (encoding) => {
  const folder = mkdtempSync(join(tmpdir(), 'core test '));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const name = join(folder, 'a #1.cl');
  writeFileSync(name, '\uFEFF// é\r\n', encoding);
  const { context, fake } = await setUp();
  await context.buildProgram(pathToFileURL(name));
  expect(fake.units[1]).toMatchObject({ text: '// é\r\n', name, includeDirs: [folder] });
});

test.each([
  ['kernels/add.cl', {}, /looks like a path/],
  [new URL('missing.cl', import.meta.url), {}, /Cannot read .*missing\.cl/],
  ['', { define: {} }, /no option 'define'/],
  ['', { options: '-w' }, /an array of flags/],
  ['', { options: ['-D'] }, /needs an operand/],
  ['', { defines: { 'A B': 1 } }, /identifier/],
  ['', { defines: { A: '1\n#error' } }, /one line/],
])('bad input %# is refused', async (source, options, message) => {
  const { context } = await setUp();
  await expect(context.buildProgram(source, options)).rejects.toThrow(message);
});

test('a missing kernel names the ones that exist', async () => {
  const { program } = await setUp();
  expect(() => program.kernel('K')).toThrow("no kernel named 'K'. It has k.");
});

test('units live until their link ends, and a backend with no linker refuses', async () => {
  const capabilities = (make, program) => ({
    linker: { compile: async () => make('unit', { log: '' }), link: () => turn().then(program) },
  });
  const { context, fake } = await setUp({ capabilities });
  const unit = await context.compileProgram('');
  const linked = context.linkProgram([unit]);
  unit.dispose();
  expect(fake.live).toContainEqual(expect.objectContaining({ kind: 'unit' }));
  expect((await linked).kernelNames).toEqual(['k']);
  expect([...fake.live].map((object) => object.kind)).not.toContain('unit');
  await expect((await setUp()).context.compileProgram('')).rejects.toMatchObject({ code: 'UNSUPPORTED' });
});
