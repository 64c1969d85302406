// The paths that a gang takes only for particular data, against plain JavaScript.
import { createContext, selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { afterAll, expect, test } from 'vitest';
import { createRandom } from '../../../test/random-programs/generator/random.js';

const context = await createContext(await selectDevice([cpu({ threads: 1 })]));
const queue = context.createQueue();
afterAll(() => context.dispose());

/** Rows that end in a partial gang of 4, 8, 16 and 32 lanes. */
const LENGTHS = [3, 7, 13, 1021];
const random = createRandom(1);
const noise = (Type, length) => Type.from({ length }, random.bits);

/** `body` runs for each `i`. Gives what the buffers then hold. */
async function run(parameters, body, length, args) {
  const program = await context.buildProgram(
    `kernel void k(${parameters}) { const int i = get_global_id(0); ${body} }`,
  );
  const bound = args.map((argument) => (typeof argument === 'object' ? context.createBuffer(argument) : argument));
  await queue.launch(program.kernel('k'), bound, { global: [length] });
  return Promise.all(bound.map((buffer) => (typeof buffer === 'object' ? queue.read(buffer) : buffer)));
}

const NARROW = { char: Int8Array, uchar: Uint8Array, short: Int16Array, ushort: Uint16Array };
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const ON_NARROW = [
  ['a + b', (a, b) => a + b],
  ['(a - b) >> 1', (a, b) => (a - b) >> 1],
  ['(200 * a + 56 * b) >> 8', (a, b) => (200 * a + 56 * b) >> 8],
  ['a * b / 7', (a, b) => Math.trunc(Math.imul(a, b) / 7)],
  ['a > b ? 255 : a ^ b', (a, b) => (a > b ? 255 : a ^ b)],
  ['(uint)a < (uint)b', (a, b) => Number(a >>> 0 < b >>> 0)],
  ['abs(a - b) + min(a, 40)', (a, b) => Math.abs(a - b) + Math.min(a, 40)],
  ['clamp(3 * a - b, 0, 255)', (a, b) => clamp(3 * a - b, 0, 255)],
  ['(a == b || a < 9) ? 0 : max(a, b)', (a, b) => (a === b || a < 9 ? 0 : Math.max(a, b))],
];

test.for(Object.entries(NARROW))('arithmetic on %s is exact in narrow lanes', async ([type, Type]) => {
  for (const length of LENGTHS) {
    const [a, b] = [noise(Type, length), noise(Type, length)];
    const stores = ON_NARROW.map(([text], row) => `narrow[${row * length} + i] = wide[${row * length} + i] = ${text};`);
    const body = `const int a = as[i], b = bs[i]; ${stores.join(' ')}`;
    const parameters = `global ${type} *as, global ${type} *bs, global ${type} *narrow, global int *wide`;
    const expected = ON_NARROW.flatMap(([, apply]) => [...a].map((value, index) => apply(value, b[index])));
    const [, , narrow, wide] = await run(parameters, body, length, [
      a,
      b,
      new Type(expected.length),
      new Int32Array(expected.length),
    ]);
    expect(wide).toEqual(Int32Array.from(expected));
    expect(narrow).toEqual(Type.from(expected));
  }
});

test.for(Object.entries({ ...NARROW, int: Int32Array }))('strided and masked accesses of %s', async ([type, Type]) => {
  const length = 1021;
  for (const stride of [1, 2, 3, 5]) {
    const [from, to] = [noise(Type, stride * length), noise(Type, stride * length)];
    const body = `const int value = from[${stride} * i]; if (value & 4) to[${stride} * i] = value >> 1;`;
    const [, after] = await run(`global ${type} *from, global ${type} *to`, body, length, [from, to]);
    expect(after).toEqual(to.map((old, index) => (index % stride === 0 && from[index] & 4 ? from[index] >> 1 : old)));
  }
});

test.for([1, 3, 7, 1000, 65537, 2 ** 31 - 1, -1, -9])('division by the argument %i', async (divisor) => {
  const edges = [0, 2 ** 31 - 1, -(2 ** 31) + 1].flatMap((near) => {
    const multiple = near - (near % divisor);
    return [near, multiple, multiple - Math.sign(near)];
  });
  const values = Int32Array.of(...edges, ...noise(Int32Array, 500));
  const body = 'out[i] = (int4)(a[i] / d, a[i] % d, (uint)a[i] / (uint)d, (uint)a[i] % (uint)d);';
  const [, out] = await run('global int *a, global int4 *out, int d', body, values.length, [
    values,
    new Int32Array(4 * values.length),
    divisor,
  ]);
  const expected = [...values].flatMap((a) => [
    a / divisor,
    a % divisor,
    (a >>> 0) / (divisor >>> 0),
    (a >>> 0) % (divisor >>> 0),
  ]);
  expect(out).toEqual(Int32Array.from(expected));
});

test('additions to one counter reserve ranges that neither overlap nor leave gaps', async () => {
  const amounts = noise(Uint32Array, 5000).map((value) => value % 5);
  const body = 'if (amounts[i]) { starts[i] = atomic_add(totals, amounts[i]); atomic_sub(totals + 1, 2); }';
  const parameters = 'global uint *amounts, global uint *starts, global int *totals';
  const [, starts, totals] = await run(parameters, body, 5000, [amounts, new Uint32Array(5000), new Int32Array(2)]);
  const taken = [...amounts.keys()].filter((index) => amounts[index]).sort((a, b) => starts[a] - starts[b]);
  let next = 0;
  for (const index of taken) {
    expect(starts[index]).toBe(next);
    next += amounts[index];
  }
  expect([...totals]).toEqual([next, -2 * taken.length]);
});

test('the last lanes of a long loop finish alone, with their own ids and private arrays', async () => {
  const rounds = Int32Array.from({ length: 1021 }, () => (random.chance(0.1) ? random.between(200, 900) : 3));
  const body = `int seen[4] = { 0 }, sum = 0, k = 0;
    for (; k < rounds[i]; k++) { seen[(k + i) & 3] += k; sum += i ^ k; }
    out[i] = sum + 3 * seen[rounds[i] & 3] + k;`;
  const [, out] = await run('global int *rounds, global int *out', body, 1021, [rounds, new Int32Array(1021)]);
  const expected = rounds.map((count, i) => {
    let total = count;
    for (let k = 0; k < count; k++) total += (i ^ k) + (((k + i) & 3) === (count & 3) ? 3 * k : 0);
    return total;
  });
  expect(out).toEqual(expected);
});

test('lanes run along the second dimension where that is the contiguous one', async () => {
  const [rows, columns] = [37, 45];
  const a = noise(Int32Array, rows * columns);
  const program = await context.buildProgram(`kernel void k(global int *a, global int *out, int columns) {
    const int row = get_global_id(0), column = get_global_id(1);
    int sum = 0;
    for (int k = 0; k <= row; k++) sum += a[k * columns + column] ^ a[row * columns + k % 7];
    out[row * columns + column] = sum;
  }`);
  const out = context.createBuffer(Int32Array, a.length);
  queue.launch(program.kernel('k'), [context.createBuffer(a), out, columns], { global: [rows, columns] });
  const expected = a.map((_, index) => {
    const [row, column] = [Math.floor(index / columns), index % columns];
    let sum = 0;
    for (let k = 0; k <= row; k++) sum += a[k * columns + column] ^ a[row * columns + (k % 7)];
    return sum;
  });
  expect(await queue.read(out)).toEqual(expected);
});

test.for(Object.entries({ ...NARROW, int: Int32Array }))(
  'each work-item walks its own row of %s',
  async ([type, Type]) => {
    const rows = 45;
    for (const columns of [1, 3, 4, 5, 18]) {
      const a = noise(Type, rows * columns);
      const body = `int whole = 0, part = 0;
      for (int k = 0; k < columns; k++) whole = 3 * whole + a[i * columns + k];
      for (global ${type} *p = a + i * columns, *end = p + i % (columns + 1); p < end; p++) part = 3 * part + *p;
      out[2 * i + 1] = part;
      out[2 * i] = whole;`;
      const [, out] = await run(`global ${type} *a, global int *out, int columns`, body, rows, [
        a,
        new Int32Array(2 * rows),
        columns,
      ]);
      const fold = (row, count) =>
        a.subarray(row * columns, row * columns + count).reduce((sum, value) => (3 * sum + value) | 0, 0);
      expect(out).toEqual(out.map((_, index) => fold(index >> 1, index % 2 ? (index >> 1) % (columns + 1) : columns)));
    }
  },
);

test('neighbouring accesses keep their order when two parameters are one buffer', async () => {
  const program = await context.buildProgram(`kernel void k(global int *a, global int *b) {
    const int i = 4 * get_global_id(0), first = a[i];
    b[i + 1] = 5;
    a[i + 2] = first + a[i + 1];
    b[i + 2] = 2 * b[i + 2];
    a[i + 3] = 1;
    a[i + 3] = 9;
  }`);
  const both = context.createBuffer(Int32Array.from({ length: 400 }, (_, index) => index));
  queue.launch(program.kernel('k'), [both, both], { global: [100] });
  expect([...(await queue.read(both))]).toEqual(
    Array.from({ length: 100 }, (_, i) => [4 * i, 5, 8 * i + 10, 9]).flat(),
  );
});
