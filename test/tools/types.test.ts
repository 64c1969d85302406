import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { generateTypes, watchTypes, writeTypes } from '@sdk/tools';
import { afterAll, expect, test, vi } from 'vitest';
import { TOOL_DEVICES } from '../devices.js';

const inRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
// Inside the workspace, so that imports resolve.
mkdirSync(inRoot('build'), { recursive: true });
const folder = mkdtempSync(inRoot('build/types '));
afterAll(() => rmSync(folder, { recursive: true }));

function write(path, text) {
  mkdirSync(join(folder, path, '..'), { recursive: true });
  writeFileSync(join(folder, path), text);
  return join(folder, path);
}
const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: folder }).catch((error) => error);

const PROGRAM = `import { createContext, local, selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { opencl } from '@sdk/opencl';
import { webgpu } from '@sdk/webgpu';
import { Body, build } from './main.cl.js';

const context = await createContext(await selectDevice([cpu, opencl, webgpu].filter(({ name }) => name === process.argv[2]).map((open) => open())));
const queue = context.createQueue();
const program = await build(context);
const [scale, move] = [program.kernel('scale'), program.kernel('move')];
const floats = context.createBuffer(Float32Array.of(1, 2));
const counts = context.createBuffer(Int32Array, 2);
const range = { global: 2, local: 2 };
const body: Body = { mass: 2, at: [0, 1, 0], id: { whole: 5n } };
const bodies = context.createBuffer(Body.pack([body]));

queue.launch(scale, [floats, counts, local(Float32Array, 2), 3], range);
queue.launch(scale, [floats, null, local(8), 1], range);
queue.task(move, [bodies, body]);
console.log(JSON.stringify([...(await queue.read(floats)), Body.unpack(await queue.read(bodies))[0]!.at]));
await context.dispose();

export function mistakes() {
  // @ts-expect-error the kernel's name
  program.kernel('scael');
  // @ts-expect-error too few arguments
  queue.launch(scale, [floats, counts, local(Float32Array, 2)], range);
  // @ts-expect-error too many
  queue.task(move, [bodies, body, 1]);
  // @ts-expect-error a buffer's type
  queue.launch(scale, [counts, counts, local(Float32Array, 2), 3], range);
  // @ts-expect-error local memory's type
  queue.launch(scale, [floats, counts, local(Int32Array, 2), 3], range);
  // @ts-expect-error a buffer for local memory
  queue.launch(scale, [floats, counts, floats, 3], range);
  // @ts-expect-error a field's name
  queue.task(move, [bodies, { ...body, mas: 2 }]);
  // @ts-expect-error a missing field
  queue.task(move, [bodies, { mass: 2, at: [0, 1, 0] }]);
  // @ts-expect-error a vector's length
  Body.pack([{ ...body, at: [0, 1] }]);
  // @ts-expect-error a field that is read back
  Body.unpack(new ArrayBuffer(0))[0]!.speed;
}
`;

test('mistakes are compile errors, and the module runs without its files', async () => {
  write(
    'cl/a/common.h',
    '#pragma once\r\n#include "../b/common.h"\r\ntypedef struct body { float mass; float3 at; Id id; } body;',
  );
  write('cl/b/common.h', '\uFEFFtypedef union { long whole; int2 halves; } Id;');
  write('include/factor.h', '#define FACTOR (BASE * 1)');
  const main = write(
    'cl/main.cl',
    `\uFEFF#include "a/common.h"
    #include "./a/common.h"
    #include <factor.h>
    // \` \${process.exit(1)} */ "\\n" </script>
    kernel void scale(global float *in, global uint *new, local float *function, float by) { in[get_global_id(0)] *= by * FACTOR; }
    kernel void move(global body *bodies, body by) { bodies->at += by.at * by.mass; }
    typedef struct { int x[20]; } Promise;
    kernel void rest(read_only image2d_t class, sampler_t await, global void *yield, Promise p, global half *h) {}
    kernel void none() {}`,
  );
  await writeTypes(main, {
    output: join(folder, 'main.cl.ts'),
    build: { includeDirs: [join(folder, 'include')], defines: { BASE: 10 } },
  });
  expect(readFileSync(join(folder, 'main.cl.ts'), 'utf8')).not.toContain(folder);
  for (const gone of ['cl', 'include']) rmSync(join(folder, gone), { recursive: true });

  write('program.ts', PROGRAM);
  const compilerOptions = { rootDir: '.', noUnusedLocals: true };
  write('tsconfig.json', JSON.stringify({ extends: inRoot('tsconfig.base.json'), compilerOptions, include: ['*.ts'] }));
  expect(await node(inRoot('node_modules/typescript/bin/tsc'), '-p', '.')).toEqual({ stdout: '', stderr: '' });
  for (const backend of TOOL_DEVICES)
    expect(await node('dist/program.js', backend)).toMatchObject({ stdout: '[300,600,[0,3,0]]\n' });
});

test("it never overwrites the user's own file, and refuses what it cannot carry", async () => {
  const file = write('own/k.cl', 'kernel void k() {}');
  await expect(writeTypes(file, { output: file })).rejects.toThrow('did not make the file that is there');
  expect([(await writeTypes(file)).changed, (await writeTypes(file)).changed]).toEqual([true, false]);
  await expect(generateTypes('int f() { return 1; }')).rejects.toThrow('no __kernel function');
  await expect(writeTypes(write('own/macro.cl', '#define FILE "k.cl"\n#include FILE'))).rejects.toMatchObject({
    code: 'UNSUPPORTED',
  });
});

test('a watch follows edits, errors, replaced files and includes that appear later', async () => {
  const file = write('watched/k.cl', 'kernel void first() {}');
  const results = [];
  const stop = new AbortController();
  const watching = watchTypes(file, { signal: stop.signal, onResult: (result) => results.push(result) });
  const eventually = (check) => vi.waitFor(check, { timeout: 20_000 });
  const has = (text) => eventually(() => expect(readFileSync(`${file}.ts`, 'utf8')).toContain(text));

  await has('first: readonly');
  renameSync(write('watched/saved', '#include "later.h"\nkernel void second(Type x) {}'), file);
  await eventually(() => expect(results.at(-1).code).toBe('BUILD_FAILED'));
  await has('first: readonly');
  write('watched/later.h', 'typedef int Type;');
  await has('x: number,');
  write('watched/later.h', 'typedef float2 Type;');
  await has('x: readonly [number, number],');
  stop.abort();
  await watching;
});

test("a line break in the file's name stays inside the first comment", async () => {
  const { output } = await writeTypes(write('a\u2028b\u2029c.cl', 'kernel void k() {}'));
  expect(readFileSync(output, 'utf8').split(/[\n\u2028\u2029]/)[1]).toMatch(/^import /);
});
