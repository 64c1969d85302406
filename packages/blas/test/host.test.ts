import { rotg, rotmg } from '@sdk/blas';
import { expect, test } from 'vitest';
import { collide } from '../dist/overlap.js';

const near = (values) => values.map((value) => expect.closeTo(value, 12));

test.each([
  [3, 4, [0.6, 0.8, 5, 1 / 0.6]],
  [-4, 3, [0.8, -0.6, -5, -0.6]],
  [3, -4, [-0.6, 0.8, -5, -1 / 0.6]],
  [0, -2, [0, 1, -2, 1]],
  [-2, 0, [1, 0, -2, 0]],
])('rotg of %d and %d', (a, b, expected) => {
  const { c, s, r, z } = rotg({ a, b });
  expect([c, s, r, z]).toEqual(near(expected));
});

test('rotg does not overflow, and keeps the phase of a complex a', () => {
  expect(rotg({ a: 3e300, b: 4e300 }).c).toBeCloseTo(0.6, 12);
  const { c, s, r } = rotg({ a: [0, 3], b: [4, 0] });
  expect([c, ...s, ...r]).toEqual(near([0.6, 0, 0.8, 0, 5]));
  expect(rotg({ a: 0, b: [0, 2] })).toEqual({ c: 0, s: near([0, -1]), r: [2, 0] });
  expect(() => rotg({ a: 1 })).toThrow('rotg: b must be');
});

test.each([
  [2, 1, 3, 1, 0],
  [1, 2, 1, 3, 1],
  [1e-12, 1e20, 3, 1e-18, -1],
  [1e30, 2e30, 1, 5, -1],
])('rotmg of weights %d and %d clears y and keeps the weighted length', (d1, d2, x1, y1, flag) => {
  const made = rotmg({ d1, d2, x1, y1 });
  const [found, ...h] = made.param;
  const [h11, h21, h12, h22] = { 0: [1, h[1], h[2], 1], 1: [h[0], -1, 1, h[3]], '-1': h }[flag];
  expect(found).toBe(flag);
  expect([(h11 * x1 + h12 * y1) / made.x1, (h21 * x1) / (h22 * y1)]).toEqual(near([1, -1]));
  expect([(made.d1 * h11 ** 2 + made.d2 * h21 ** 2) / d1, (made.d1 * h12 ** 2 + made.d2 * h22 ** 2) / d2]).toEqual(
    near([1, 1]),
  );
  for (const weight of [made.d1, made.d2]) expect(Math.abs(Math.log2(weight))).toBeLessThan(24);
});

test('rotmg at its edges', () => {
  expect(rotmg({ d1: 1, d2: 2, x1: 3, y1: 0 })).toEqual({ d1: 1, d2: 2, x1: 3, param: [-2, 0, 0, 0, 0] });
  expect(rotmg({ d1: -1, d2: 2, x1: 3, y1: 1 })).toEqual({ d1: 0, d2: 0, x1: 0, param: [-1, 0, 0, 0, 0] });
  expect(rotmg({ d1: Infinity, d2: 1, x1: 1, y1: 1 }).d1).toBe(Infinity);
});

test('regions of one pitch collide exactly when they share an element', () => {
  const regions = Array.from({ length: 9 * 3 * 4 }, (_, at) => ({
    buffer: { overlaps: () => true },
    start: at % 9,
    lines: 1 + (Math.floor(at / 9) % 3),
    width: 1 + Math.floor(at / 27),
    pitch: 4,
  }));
  const cells = ({ start, lines, width }) =>
    Array.from({ length: lines * width }, (_, at) => start + Math.floor(at / width) * 4 + (at % width));
  const wrong = regions.flatMap((a) =>
    regions.filter((b) => collide(a, b) !== cells(a).some((cell) => cells(b).includes(cell))),
  );
  expect(wrong).toEqual([]);
});
