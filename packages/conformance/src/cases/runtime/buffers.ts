import { SCALAR_ARRAYS } from '@sdk/core';
import { each, type Fixture, group, Unsupported } from '../../case.js';
import { check, equal } from '../../checks.js';
import { counting, sequence } from '../../reference/sequences.js';
import { COMMON } from '../common-kernels.js';

const bytes = (length: number) => Uint8Array.from({ length }, (_, index) => (index * 7 + (index >> 12)) % 251);

/** Works on both sides of `boundary`, where a size cut to 32 bits would land elsewhere. */
async function reachPast({ device, context, queue, kernel }: Fixture, boundary: number): Promise<void> {
  const size = boundary + 4096;
  if (device.limits.maxBufferSize < size) throw new Unsupported(`No buffer holds ${size} bytes`);
  const poke = await kernel('kernel void poke(global uchar *bytes, ulong at) { bytes[at] += 100; }', 'poke');
  const buffer = context.createBuffer(Uint8Array, size);
  queue.fill(buffer, 9, { offset: 4 });
  queue.write(buffer, Uint8Array.of(1, 2, 3, 4), { offset: boundary - 2 });
  queue.copy(buffer, buffer, { sourceOffset: boundary, targetOffset: boundary + 3, length: 2 });
  queue.task(poke, [buffer, BigInt(boundary + 1)]);
  equal(await queue.read(buffer, { offset: boundary - 3, length: 9 }), [9, 1, 2, 3, 104, 9, 3, 4, 9]);
  equal(await queue.read(buffer, { length: 6 }), [0, 0, 0, 0, 9, 9], 'the start');
  equal(await queue.read(buffer, { offset: size - 1 }), [9], 'the end');
  buffer.dispose();
}

const transfers = group('buffers', {
  async 'every-element-type'({ context, queue }) {
    for (const Type of Object.values(SCALAR_ARRAYS)) {
      const data = new Type(bytes(40).buffer);
      const back = await queue.read(context.createBuffer(data));
      check(back instanceof Type, `A buffer of ${Type.name} was read as ${back.constructor.name}`);
      equal(back, data, Type.name);
    }
  },
  async 'new-memory-is-zero'({ context, queue }) {
    for (const length of [1, 1000, 1000, 300_000, 300_000]) {
      const buffer = context.createBuffer(Int32Array, length);
      equal(await queue.read(buffer), new Int32Array(length));
      await queue.fill(buffer, -1);
      buffer.dispose();
    }
  },
  async 'new-memory-is-zero-to-kernels'({ context, queue, kernel }) {
    const [out, fresh] = [context.createBuffer(counting(500)), context.createBuffer(Int32Array, 500)];
    queue.launch(await kernel(COMMON, 'add'), [out, out, fresh], { global: [500] });
    equal(await queue.read(out), counting(500));
  },
  async 'initial-data-is-copied-at-once'({ context, queue }) {
    const data = counting(100_000);
    const buffer = context.createBuffer(data);
    data.fill(0);
    equal(await queue.read(buffer), counting(100_000));
  },
  async 'views-of-larger-arrays'({ context, queue }) {
    const buffer = context.createBuffer(counting(9).subarray(2, 6));
    queue.write(buffer, counting(9).subarray(7), { offset: 1 });
    const whole = new Int32Array(6);
    const into = whole.subarray(1, 5);
    check((await queue.read(buffer, { into })) === into, 'A read with `into` should give that array');
    equal(whole, [0, 3, 8, 9, 6, 0]);
  },
  async 'raw-bytes'({ context, queue }) {
    const back = await queue.read(context.createBuffer(bytes(7).buffer));
    check(back instanceof Uint8Array, 'A raw buffer should read as a Uint8Array');
    equal(back, bytes(7));
    equal(await queue.read(context.createBuffer(5)), [0, 0, 0, 0, 0]);
  },
  async reinterpreted({ context, queue }) {
    const buffer = context.createBuffer(Float32Array.of(1, -2));
    queue.write(buffer.as(Uint32Array), Uint32Array.of(0x40400000), { offset: 1 });
    equal(await queue.read(buffer.as(Uint32Array)), [0x3f800000, 0x40400000]);
    equal(await queue.read(buffer), [1, 3]);
  },
  async 'offsets-count-elements'({ context, queue }) {
    const [source, target] = [context.createBuffer(counting(8)), context.createBuffer(Int32Array, 8)];
    queue.write(source, Int32Array.of(-1, -2), { offset: 3 });
    queue.copy(source, target, { sourceOffset: 2, targetOffset: 1, length: 4 });
    equal(await queue.read(target), [0, 3, -1, -2, 6, 0, 0, 0]);
    equal(await queue.read(source, { offset: 4, length: 3 }), [-2, 6, 7]);
  },
  async 'any-byte-offset-and-length'({ context, queue }) {
    const expected = bytes(67);
    const buffer = context.createBuffer(expected);
    for (const offset of [0, 1, 2, 3, 5]) {
      for (const length of [1, 2, 3, 7, 13]) {
        const data = bytes(length).map((value) => value + offset + length);
        queue.write(buffer, data, { offset });
        queue.copy(buffer, buffer, { sourceOffset: offset + 1, targetOffset: 31 + length, length });
        queue.fill(buffer, length, { offset: 60 + offset, length: 1 });
        expected.set(data, offset);
        expected.copyWithin(31 + length, offset + 1, offset + 1 + length)[60 + offset] = length;
        equal(await queue.read(buffer, { offset }), expected.subarray(offset));
      }
    }
  },
  async 'large-transfer'({ context, queue }) {
    const data = bytes(1_000_003);
    const large = new Uint8Array(21 * data.length);
    for (let piece = 0; piece < 21; piece++) large.set(data, piece * data.length);
    const buffer = context.createBuffer(Uint8Array, large.length + 3);
    queue.write(buffer, large, { offset: 3 });
    equal(await queue.read(buffer, { offset: 3 }), large);
    buffer.dispose();
  },
  async 'host-array'({ context, queue }) {
    const host = await context.createHostArray(Int32Array, 5000);
    equal(host, new Int32Array(5000), 'a new host array');
    host.set(counting(5000));
    const buffer = context.createBuffer(Int32Array, 5000);
    await queue.write(buffer, host);
    equal(await queue.read(buffer, { into: host.fill(0) }), counting(5000));
  },
  async 'empty-transfers-do-nothing'({ context, queue }) {
    const buffer = context.createBuffer(counting(2));
    queue.write(buffer, new Int32Array(0));
    queue.fill(buffer, 7, { length: 0 });
    equal(await queue.read(buffer, { offset: 2 }), []);
    equal(await queue.read(buffer), [1, 2]);
  },
  ...each({ 'past-2-gib': 2 ** 31, 'past-4-gib': 2 ** 32 }, reachPast),
});

const fill = group('fill', {
  async values({ context, queue }) {
    const [floats, longs] = [context.createBuffer(Float32Array, 5), context.createBuffer(BigInt64Array, 3)];
    queue.fill(floats, -1.5, { offset: 1, length: 3 });
    queue.fill(longs, -(2n ** 62n) + 1n, { offset: 2 });
    equal(await queue.read(floats), [0, -1.5, -1.5, -1.5, 0]);
    equal(await queue.read(longs), [0n, 0n, -(2n ** 62n) + 1n]);
  },
  async patterns({ context, queue }) {
    for (const size of [1, 2, 4, 8, 16, 32, 64, 128]) {
      const buffer = context.createBuffer(Uint8Array, size * 39);
      const pattern = Uint8Array.from(counting(size));
      queue.fill(buffer, pattern, { offset: size, length: size * 37 });
      const expected = sequence(size * 39, (at) => (at < size || at >= size * 38 ? 0 : pattern[at % size]));
      equal(await queue.read(buffer), expected, `with ${size} bytes, result`);
    }
  },
});

export const buffers = [...transfers, ...fill];
