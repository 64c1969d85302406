// Each routine beside the plain host code that it must match, for any type and length.
import { argMax, argMin, compact, histogram, map, quantiles, reduce, scan, select, sort } from '@sdk/algorithms';
import { expect } from 'vitest';
import { seeded } from '../../../test/library-devices.js';

const isBig = (Type) => Type.name.startsWith('Big');
const isFloat = (Type) => Type.name.startsWith('Float');

/** Integers over their whole range, or floats of both signs and many sizes. Every fifth repeats an earlier one. */
export function sample(Type, length) {
  const random = seeded(length);
  const bytes = Uint8Array.from({ length: length * Type.BYTES_PER_ELEMENT }, () => random() * 256);
  const data = isFloat(Type) ? Type.from({ length }, () => (random() - 0.5) ** 3 * 1e3) : new Type(bytes.buffer);
  for (let at = 4; at < length; at += 5) data[at] = data[at >> 1];
  return data;
}

/** Small whole numbers, whose sums are exact in any order. */
const counting = (Type, length) =>
  Type.from(sample(Uint8Array, length), (byte) => (isBig(Type) ? BigInt : Number)(byte % 7));

/** Far quicker than `toEqual` on long arrays. */
export function expectSame(actual, expected) {
  expect(actual.length).toBe(expected.length);
  const at = actual.findIndex((value, index) => !Object.is(value, expected[index]));
  expect({ at, value: actual[at] }).toEqual({ at: -1, value: expected[at] });
}

export const ascending = (a, b) =>
  Number.isNaN(a) || Number.isNaN(b) ? Number.isNaN(a) - Number.isNaN(b) : (a > b) - (a < b);

export async function checkSort(queue, data, { descending = false, Values = Uint32Array } = {}) {
  const payload = Values === Uint32Array ? Uint32Array.from(data.keys()) : sample(Values, data.length);
  const [keys, values] = [data, payload].map((array) => queue.context.createBuffer(array));
  sort(queue, { keys, values, descending });
  const order = [...data.keys()].sort((a, b) => (descending ? -1 : 1) * ascending(data[a], data[b]));
  expectSame(
    await queue.read(keys),
    order.map((at) => data[at]),
  );
  expectSame(
    await queue.read(values),
    order.map((at) => payload[at]),
  );
}

export async function checkHistogram(queue, data, edges, options = { bins: edges }) {
  const expected = new Uint32Array(edges.length - 1);
  for (const value of data) {
    if (value >= edges[0] && value <= edges.at(-1))
      expected[edges.findLastIndex((edge, at) => edge <= value && at < expected.length)]++;
  }
  const output = queue.context.createBuffer(expected.map(() => 9));
  histogram(queue, { input: queue.context.createBuffer(data), output, ...options });
  expectSame(await queue.read(output), expected);
}

export const CHECKS = {
  async map(queue, Type, length) {
    const data = counting(Type, length);
    const [input, y] = [data, data.toReversed()].map((array) => queue.context.createBuffer(array));
    map(queue, { input, inputs: { y, a: 3 }, expression: 'a * x + y + i % 2', output: input });
    const expected = Array.from(data, (x, i) => 3 * Number(x) + Number(data.at(-1 - i)) + (i % 2));
    expectSame(Array.from(await queue.read(input), Number), expected);
  },
  async reduce(queue, Type, length) {
    const data = isFloat(Type) ? counting(Type, length) : sample(Type, length);
    const total = isFloat(Type) ? data.reduce((a, b) => a + b) : data.reduce((a, b) => a + BigInt(b), 0n);
    const wrap = Type.name.includes('Uint') ? BigInt.asUintN : BigInt.asIntN;
    expect(await reduce(queue, { input: queue.context.createBuffer(data) })).toBe(
      isFloat(Type) ? total : wrap(64, total),
    );
  },
  async extremes(queue, Type, length) {
    const data = sample(Type, length);
    const [input, sorted] = [queue.context.createBuffer(data), data.toSorted()];
    expect(await reduce(queue, { input, operation: 'max' })).toBe(sorted.at(-1));
    expect(await argMin(queue, { input })).toBe(data.indexOf(sorted[0]));
    expect(await argMax(queue, { input })).toBe(data.indexOf(sorted.at(-1)));
  },
  async scan(queue, Type, length) {
    const data = counting(Type, length);
    const [input, output] = [data, data].map((array) => queue.context.createBuffer(array));
    scan(queue, { input, output, exclusive: true });
    scan(queue, { input, output: input });
    const sums = new Type(length + 1);
    for (let at = 0; at < length; at++) sums[at + 1] = sums[at] + data[at];
    expectSame(await queue.read(output), sums.subarray(0, length));
    expectSame(await queue.read(input), sums.subarray(1));
  },
  async compact(queue, Type, length) {
    const data = sample(Type, length);
    const [input, output] = [data, data].map((array) => queue.context.createBuffer(array));
    const kept = data.filter((x, i) => x >= data[0] || i % 9 === 0);
    const where = 'x >= least || i % 9 == 0';
    expect(await compact(queue, { input, output, where, inputs: { least: data[0] } })).toBe(kept.length);
    expectSame(await queue.read(output), [...kept, ...data.subarray(kept.length)]);
  },
  sort: (queue, Type, length) => checkSort(queue, sample(Type, length), { descending: length % 3 === 0 }),
  async select(queue, Type, length) {
    const data = sample(Type, length);
    const [input, sorted] = [queue.context.createBuffer(data), data.toSorted()];
    const ranks = Array.from({ length: 17 }, (_, at) => Math.floor(((length - 1) * at) / 16));
    expectSame(
      await select(queue, { input, ranks }),
      ranks.map((rank) => sorted[rank]),
    );
    const median = Number(sorted[(length - 1) >> 1]) / 2 + Number(sorted[length >> 1]) / 2;
    expect(await quantiles(queue, { input, probabilities: [0.5] })).toEqual([median]);
  },
  histogram(queue, Type, length) {
    const reach = isFloat(Type) ? 70.3 : 0.7 * 256 ** Type.BYTES_PER_ELEMENT;
    const edges = Array.from({ length: 38 }, (_, at) => (at < 37 ? at * ((2 * reach) / 37) - reach : reach));
    return checkHistogram(queue, sample(Type, length), edges, { bins: 37, range: [-reach, reach] });
  },
};
