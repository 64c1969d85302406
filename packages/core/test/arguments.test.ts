import { createContext, local, packStructs, unpackStructs } from '@sdk/core';
import { describe, expect, test } from 'vitest';
import { pointer, scalar, setUp, value } from './fake-backend.js';

const [char, int, long, half, float] = Object.entries({ char: 1, int: 4, long: 8, half: 2, float: 4 }).map((entry) =>
  scalar(...entry),
);
const float3 = { kind: 'vector', scalar: 'float', length: 3, size: 16 };
const record = (kind, size, fields) => {
  return { kind, size, fields: fields.map(([name, offset, layout]) => ({ name, offset, layout })) };
};
const pair = { kind: 'array', size: 2, element: char, length: 2 };
const struct = record('struct', 16, [
  ['tag', 0, pair],
  ['id', 8, long],
]);
const union = record('union', 4, [
  ['i', 0, int],
  ['f', 0, float],
]);

async function launchWith(parameter, makeArgument, range = { global: 1 }, options = {}) {
  const { queue, kernel, stream, context } = await setUp({ params: [parameter], ...options });
  queue.launch(kernel, [await makeArgument(context)], range);
  return stream.pending[0];
}

describe('values', () => {
  test.each([
    [char, -128, '80'],
    [int, -2, 'feffffff'],
    [int, 7n, '07000000'],
    [scalar('uint', 4), 2 ** 32 - 1, 'ffffffff'],
    [long, -(2n ** 63n), '0000000000000080'],
    [long, 2 ** 40, '0000000000010000'],
    [half, -1.5, '00be'],
    [float, -Infinity, '000080ff'],
    [float, 3.4028235e38, 'ffff7f7f'],
    [scalar('double', 8), 1, '000000000000f03f'],
    [float3, Float32Array.of(1, 2, -2), '0000803f00000040000000c000000000'],
    [struct, { tag: [1, -1], id: 3 }, '01ff0000000000000300000000000000'],
    [union, { f: 1 }, '0000803f'],
    [int, Uint8Array.of(1, 2, 3, 4).buffer, '01020304'],
  ])('case %# is encoded', async (layout, argument, hex) => {
    const { values, valuesAt } = await launchWith(value('x', layout), () => argument);
    expect(Buffer.from(values.subarray(valuesAt, valuesAt + layout.size)).toString('hex')).toBe(hex);
  });

  test.each([
    [int, 1.5, /'x' \(int\) of kernel k must be a whole number .* but got 1.5/],
    [int, 2 ** 31, /to 2147483647/],
    [scalar('uint', 4), -1, /from 0/],
    [int, '1', /the string "1"/],
    [int, undefined, /undefined/],
    [long, 2 ** 53, /bigint/],
    [long, 2n ** 63n, /9223372036854775807/],
    [float, 1e39, /3.4e38/],
    [half, 65520, /65504/],
    [float3, [1, 2, 3, 4], /array of length 3/],
    [struct, { tag: [1, 128], id: 0 }, /at \.tag\[1\], must/],
    [struct, { tag: [1, 1] }, /at \.id, .* undefined/],
    [struct, { tag: [1, 1], id: 0, ID: 1 }, /no field 'ID'/],
    [union, { i: 1, f: 1 }, /one of the fields i, f/],
    [struct, new ArrayBuffer(12), /takes 16 bytes/],
  ])('case %# is refused', async (layout, argument, message) => {
    await expect(launchWith(value('x', layout), () => argument)).rejects.toThrow(message);
  });

  test('one of unknown size goes as its bytes', async () => {
    const { bindings } = await launchWith(value('x', { kind: 'opaque', size: 0 }), () => Uint8Array.of(1, 2).buffer);
    expect(bindings).toEqual([Uint8Array.of(1, 2)]);
  });

  test('arrays of structs are packed with their padding, and unpacked', () => {
    const values = [
      { tag: [1, 2], id: -5n },
      { tag: [3, 4], id: 2n ** 60n },
    ];
    const bytes = packStructs(pointer('p', struct), values);
    expect(new BigInt64Array(bytes)).toEqual(BigInt64Array.of(0x0201n, -5n, 0x0403n, 2n ** 60n));
    expect(unpackStructs(struct, new Uint8Array(bytes))).toEqual(values);
    expect(() => packStructs(struct, [values[0], { tag: [1], id: 0 }])).toThrow(/at \[1\]\.tag/);
  });

  test('every half survives a round trip, and ties go to even', () => {
    const bits = Uint16Array.from({ length: 65536 }, (_, index) => index).filter((each) => (each & 0x7fff) <= 0x7c00);
    expect(Buffer.from(packStructs(half, unpackStructs(half, bits))).equals(Buffer.from(bits.buffer))).toBe(true);
    const ties = [1 + 2 ** -11, 1 + 3 * 2 ** -11, 2 ** -25, 3 * 2 ** -25, 2047.5, 65519, Number.NaN];
    expect([...new Uint16Array(packStructs(half, ties))]).toEqual([0x3c00, 0x3c02, 0, 2, 0x6800, 0x7bff, 0x7e00]);
  });
});

describe('pointers', () => {
  test.each([
    [int, (context) => context.createBuffer(Uint32Array, 1)],
    [float3, (context) => context.createBuffer(Float32Array, 4)],
    [float, (context) => context.createBuffer(4)],
    [struct, (context) => context.createBuffer(Float64Array, 2)],
  ])('case %# takes its buffer', async (pointee, make) => {
    expect((await launchWith(pointer('p', pointee), make)).bindings[0].kind).toBe('buffer');
  });

  test('null and an empty buffer are null pointers', async () => {
    for (const make of [() => null, (context) => context.createBuffer(Int32Array, 0)]) {
      expect((await launchWith(pointer('p', int), make)).bindings).toEqual([null]);
    }
  });

  test.each([
    ['global', (context) => context.createBuffer(Float64Array, 1), /'p'.*Float32Array, but got one of Float64Array/],
    ['global', (context) => context.createBuffer(Int32Array, 1), /one of Int32Array/],
    ['global', () => new Float32Array(1), /context.createBuffer, or null, but got a Float32Array/],
    ['global', async (context) => (await createContext(context.device)).createBuffer(4), /another context/],
    ['constant', (context) => context.createBuffer(68), /maxConstantBufferSize of 64/],
    ['local', () => 16, /local\(Float32Array, length\)/],
    ['local', () => local(Int32Array, 1), /local memory of Int32Array/],
    ['local', () => local(Float32Array, 232), /1028 bytes .*100 for its variables.*localMemory of 1024/],
  ])('%s case %# is refused', async (space, make, message) => {
    await expect(launchWith(pointer('p', float, space), make)).rejects.toThrow(message);
  });

  test('a refused launch leaves no trace on the next, and a later one none on an earlier', async () => {
    const { queue, kernel, stream } = await setUp({ params: [pointer('p', float, 'local')] });
    const launch = (bytes) => queue.launch(kernel, [local(bytes)], { global: 1 });
    launch(924);
    for (const _ of [1, 2]) expect(() => launch(925)).toThrow(expect.objectContaining({ code: 'OUT_OF_MEMORY' }));
    launch(8);
    expect(stream.pending.map((command) => command.bindings)).toEqual([[924], [8]]);
    expect(() => queue.launch(kernel, [], { global: 1 })).toThrow('k(float* p) takes 1 arguments, but got 0');
  });
});

describe('ranges', () => {
  test('each launch has its own, even if the caller reuses an array', async () => {
    const { launch, stream } = await setUp();
    const global = [2 ** 33, 2];
    launch(0, { global, local: [4, 2], offset: [1, 2] });
    launch(0, { global, local: [4, 2] });
    launch(0, { global });
    global[1] = 1;
    launch(0, { global });
    launch(0, { global: 2 ** 33 });
    expect(stream.pending.map((c) => [c.dimensions, c.global, c.local, c.offset])).toEqual([
      [2, [2 ** 33, 2, 1], [4, 2, 1], [1, 2, 0]],
      [2, [2 ** 33, 2, 1], [4, 2, 1], [0, 0, 0]],
      [2, [2 ** 33, 2, 1], undefined, [0, 0, 0]],
      [2, [2 ** 33, 1, 1], undefined, [0, 0, 0]],
      [1, [2 ** 33, 1, 1], undefined, [0, 0, 0]],
    ]);
  });

  test('an empty one completes without the backend', async () => {
    const { launch, stream } = await setUp();
    await launch(0, { global: [4, 0] });
    expect(stream.pending).toEqual([]);
  });

  test.each([
    [{ global: [10], local: [4] }, /Round global up to 12/],
    [{ global: [16, 16], local: [16, 16] }, /kernel k's maxWorkGroupSize of 128/],
    [{ global: [1, 1, 8], local: [1, 1, 8] }, /maxWorkItemSizes/],
    [{ global: [4, 4], local: [4] }, /as many dimensions/],
    [{ global: [4], local: [0] }, /at least 1/],
    [{ global: [1.5] }, /whole number/],
    [{ global: [1, 1, 1, 1] }, /one to three/],
    [{ global: [2 ** 30, 2 ** 30] }, /below 2\^53/],
    [{}, /global must be/],
    [{ global: 1, locals: 1 }, /no option 'locals'/],
    [{ global: 1, after: [undefined] }, /not awaited/],
    [[64], /an object such as { global }/],
  ])('%j is refused', async (range, message) => {
    await expect(launchWith(value('x', int), () => 0, range)).rejects.toThrow(message);
  });

  test('reqd_work_group_size is the default, and the only choice', async () => {
    const launch = (range) => launchWith(value('x', int), () => 0, range, { requiredLocalSize: [4, 1, 1] });
    expect((await launch({ global: 8 })).local).toEqual([4, 1, 1]);
    await expect(launch({ global: 8, local: 2 })).rejects.toThrow('reqd_work_group_size(4,1,1)');
  });
});
