import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CASES, fromHalf, KNOWN_FAULTS, toHalf } from '../src/index.js';
import { integerToFormat, roundToFormat } from '../src/reference/floats.js';

const ids = CASES.map(({ id }) => id);

test('ids are distinct and plain', () => {
  expect(ids.filter((id, index) => ids.indexOf(id) !== index || !/^[a-z-]+(\/[\w-]+)+$/.test(id))).toEqual([]);
});

test('known faults name cases that exist', () => {
  expect(KNOWN_FAULTS.flatMap(({ cases }) => cases).filter((id) => !ids.includes(id))).toEqual([]);
});

test('the suite imports nothing but the public API', () => {
  const root = new URL('../src/', import.meta.url);
  const files = readdirSync(root, { recursive: true }).filter((path) => path.endsWith('.ts'));
  const imports = files.flatMap(
    (path) => readFileSync(new URL(path, root), 'utf8').match(/(?<=from ')[^.][^']*(?=';)/g) ?? [],
  );
  expect([...new Set(imports)]).toEqual(['@sdk/core']);
});

test('the reference for half agrees with IEEE 754', () => {
  const values = [1, -2, 65504, 65520, 2 ** -14, 2 ** -24, 2 ** -25, 1 / 3, -0];
  expect(values.map((value) => toHalf(value))).toEqual([0x3c00, 0xc000, 0x7bff, 0x7c00, 0x400, 1, 0, 0x3555, 0x8000]);
  expect(['rtz', 'rtp', 'rtn'].map((mode) => toHalf(-1e9, mode))).toEqual([0xfbff, 0xfbff, 0xfc00]);
  for (let bits = 0; bits <= 0x7c00; bits++)
    if (toHalf(fromHalf(bits)) !== bits) expect.fail(`${bits} does not return`);
});

test('the reference for rounding agrees with the host, and rounds long integers once', () => {
  for (const value of [0.1, -1e-42, 3.4028235e38, 1e39, 2 ** 24 + 1, 2 ** 24 + 3]) {
    expect(roundToFormat(value, 'float')).toBe(Math.fround(value));
  }
  expect(integerToFormat(2n ** 60n + 2n ** 36n + 1n, 'float', 'rte')).toBe(2 ** 60 + 2 ** 37);
  expect(integerToFormat(-(2n ** 24n) - 1n, 'float', 'rtn')).toBe(-(2 ** 24) - 2);
});
