import { expect, test } from 'vitest';
import { DEVICE_NAMES } from '../devices.js';
import { createComparison } from './compare.js';
import { code, removable, render, shrink } from './generator/code.js';
import { generateProgram } from './generator/program.js';

test.for([
  { devices: DEVICE_NAMES, first: 1, count: 6 },
  { devices: ['scalar', 'cpu'], first: 7, count: 30 },
])('$count random programs agree on $devices', { timeout: 180_000 }, async ({ devices, first, count }) => {
  const comparison = await createComparison(devices);
  const findings = await comparison.check(Array.from({ length: count }, (_, index) => first + index));
  comparison.dispose();
  expect(findings.map(({ program, message }) => `seed ${program.seed}: ${message}`)).toEqual([]);
});

test('a seed names one program', () => {
  const source = (seed) => render(generateProgram(seed, ['float']).tree);
  expect(source(5)).toBe(source(5));
  expect(source(5)).not.toBe(source(6));
});

test('shrinking keeps only what the failure needs', async () => {
  const inner = [removable('b;'), removable('fault;')];
  const tree = [removable('a;'), removable(code`if (c) {${inner}}`, inner), removable('d;')];
  await shrink(tree, () => render(tree).includes('fault'), Number.POSITIVE_INFINITY);
  expect(render(tree)).toBe('fault;');
});
