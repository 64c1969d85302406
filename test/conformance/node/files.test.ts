import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createContext } from '@sdk/core';
import { afterAll, describe, expect, test } from 'vitest';
import { openDevice } from '../../devices.js';

const root = mkdtempSync(join(tmpdir(), 'my kernels (größe) '));
afterAll(() => rmSync(root, { recursive: true }));

/** With a byte-order mark, CRLF, a comment beyond ASCII and no last newline. */
function save(path, ...lines) {
  const file = join(root, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `\uFEFF${['// größer ≥ 行列', ...lines].join('\r\n')}`);
  return pathToFileURL(file);
}

describe.each(['cpu', 'opencl'])('%s', async (name) => {
  const context = await createContext(await openDevice(name));
  afterAll(() => context.dispose());

  async function answer(url, options) {
    const [queue, out] = [context.createQueue(), context.createBuffer(Int32Array, 1)];
    queue.task((await context.buildProgram(url, options)).kernel('answer'), [out]);
    return (await queue.read(out))[0];
  }
  const ANSWER = 'kernel void answer(global int *out) { *out = VALUE; }';

  test('includes are found beside the file that names them', async () => {
    save('sub folder/first part.h', '#include "second.h"', '#define VALUE TENS + \\', '  2');
    save('sub folder/second.h', '#define TENS 40');
    expect(await answer(save('main file.cl', '#include "sub folder/first part.h"', ANSWER))).toBe(42);
  });

  test('null characters and no-break spaces are spaces', async () => {
    expect(await answer(save('null.cl', '#define VALUE 3', '\0int\u00a0f(void);', ANSWER))).toBe(3);
  });

  test('include folders may have spaces', async () => {
    save('other headers/far.h', '#define VALUE 7');
    const [url, folder] = [save('far.cl', '#include <far.h>', ANSWER), join(root, 'other headers')];
    expect(await answer(url, { includeDirs: [folder] })).toBe(7);
    expect(await answer(url, { options: ['-I', folder] })).toBe(7);
  });

  test('an edited header is never served from a cache', async () => {
    const url = save('edited.cl', '#include "edited.h"', ANSWER);
    for (const value of [1, 2]) {
      save('edited.h', `#define VALUE ${value}`);
      expect(await answer(url)).toBe(value);
    }
  });

  test('an error names the file, line and column, and shows the line', async () => {
    save('bad header.h', 'int f(void) { return absent; }');
    const error = await context.buildProgram(save('bad file.cl', '#include "bad header.h"', ANSWER)).catch((e) => e);
    expect(error.code).toBe('BUILD_FAILED');
    for (const text of ['bad header.h:2:22', 'return absent;', 'bad file.cl:3:46', ANSWER])
      expect(error.message).toContain(text);
  });

  test('a missing file is named', async () => {
    await expect(context.buildProgram(pathToFileURL(join(root, 'absent.cl')))).rejects.toMatchObject({
      name: 'ComputeError',
      message: expect.stringContaining('absent.cl'),
    });
  });
});
