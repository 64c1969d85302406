import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { openTuningStore } from '@sdk/tuning';
import { afterAll, expect, test } from 'vitest';

const root = mkdtempSync(join(tmpdir(), 'tuning '));
afterAll(() => rmSync(root, { recursive: true }));

const device = { backend: 'test', vendor: 'Nobody', name: 'Card', driverVersion: '1', limits: { computeUnits: 4 } };
const key = { kernel: '@sdk/blas/gemm', revision: 'a', device, size: [64, 64] };

function open() {
  const store = openTuningStore(mkdtempSync(join(root, 'store')));
  const group = () => join(store.location, readdirSync(store.location)[0]);
  return { store, group };
}

const script = (store, body) => [
  '--input-type=module',
  '-e',
  `import { openTuningStore } from ${JSON.stringify(new URL('../dist/index.js', import.meta.url))};
  const store = openTuningStore(${JSON.stringify(store.location)}), key = ${JSON.stringify(key)};
  ${body}`,
];

test('an entry belongs to one kernel, revision, device, driver and size', async () => {
  const { store } = open();
  await store.set(key, { settings: { TILE: 8 }, milliseconds: 2 });
  expect(await store.get({ ...key, device: { ...device } })).toEqual({
    settings: { TILE: 8 },
    milliseconds: 2,
    size: [64, 64],
  });
  const others = [
    { kernel: '_sdk_blas_gemm' },
    { revision: 'b' },
    { size: [64] },
    { device: { ...device, name: 'Other' } },
    { device: { ...device, driverVersion: '2' } },
  ];
  for (const change of others) expect(await store.get({ ...key, ...change })).toBeUndefined();
  await store.delete(key);
  expect(await store.get(key)).toBeUndefined();
});

test('the nearest size is by ratio', async () => {
  const { store } = open();
  expect(await store.nearest(key)).toBeUndefined();
  for (const size of [[10, 10], [1000, 1000], [200]])
    await store.set({ ...key, size }, { settings: size, milliseconds: 1 });
  expect((await store.nearest({ ...key, size: [200, 200] })).size).toEqual([1000, 1000]);
  expect((await store.nearest({ ...key, size: [50, 50] })).size).toEqual([10, 10]);
});

test("damaged entries are absent, and another format's are left alone", async () => {
  const { store, group } = open();
  await store.set(key, { settings: 1, milliseconds: 1 });
  const path = join(group(), 'v1-64x64.json');
  const good = readFileSync(path, 'utf8');
  expect(JSON.parse(good).format).toBe(1);
  writeFileSync(join(group(), 'v2-64x64.json'), 'of a later release');
  for (const text of ['', 'null', good.slice(0, 30), good.replace('"format": 1', '"format": 2')]) {
    writeFileSync(path, text);
    expect([await store.get(key), await store.nearest(key)]).toEqual([undefined, undefined]);
  }
  writeFileSync(path, `\uFEFF${good.replaceAll('\n', '\r\n')}`);
  expect((await store.get(key)).settings).toBe(1);
  await store.set(key, { settings: 2, milliseconds: 1 });
  expect(readFileSync(join(group(), 'v2-64x64.json'), 'utf8')).toBe('of a later release');
});

test('a bad key or place is refused, and a name cannot leave the folder', async () => {
  const { store } = open();
  await expect(store.get({ ...key, size: [1.5] })).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
  await store.set({ ...key, kernel: '../up' }, { settings: 1, milliseconds: 1 });
  expect(readdirSync(store.location)).toEqual([expect.stringMatching(/^_up-/)]);
  writeFileSync(join(root, 'file'), '');
  const blocked = openTuningStore(join(root, 'file'));
  expect(await blocked.get(key)).toBeUndefined();
  await expect(blocked.set(key, { settings: 1, milliseconds: 1 })).rejects.toThrow(
    /Cannot write to the tuning store at/,
  );
});

test('writers at once lose nothing, and never mix one entry', async () => {
  const { store } = open();
  const writing = (writer) => `for (let turn = 0; turn < 10; turn++) {
    await store.set({ ...key, size: [${writer}, turn] }, { settings: turn, milliseconds: 1 });
    await store.set(key, { settings: '${writer}'.repeat(50_000 + ${writer}), milliseconds: 1 });
    if (new Set((await store.get(key)).settings).size !== 1) process.exit(1);
  }`;
  await Promise.all(
    [0, 1, 2, 3].map((writer) => promisify(execFile)(process.execPath, script(store, writing(writer)))),
  );
  for (let index = 0; index < 40; index++)
    expect((await store.get({ ...key, size: [index % 4, index >> 2] })).settings).toBe(index >> 2);
});

test('a writer killed in mid-write leaves the entry whole, and its remains are swept', async () => {
  const { store, group } = open();
  await store.set(key, { settings: 'x'.repeat(2 ** 22), milliseconds: 1 });
  const partials = () => readdirSync(group()).filter((name) => name.endsWith('.partial'));
  while (partials().length === 0) {
    const writer = spawn(
      process.execPath,
      script(store, `for (;;) await store.set(key, { settings: 'y'.repeat(2 ** 22), milliseconds: 1 });`),
    );
    while (partials().length === 0) await sleep(1);
    writer.kill('SIGKILL');
    await once(writer, 'exit');
    expect((await store.nearest(key)).settings).toHaveLength(2 ** 22);
  }
  utimesSync(join(group(), partials()[0]), 0, 0);
  await store.set(key, { settings: 'z', milliseconds: 1 });
  expect(readdirSync(group())).toEqual(['v1-64x64.json']);
});
