import { describe, expect, test } from 'vitest';
import { setUp } from './fake-backend.js';

const counting = (length) => Int32Array.from({ length }, (_, index) => index);

describe('buffers', () => {
  test('offsets and lengths count elements, in sub-buffers of sub-buffers too', async () => {
    const { context, queue } = await setUp({ automatic: true });
    const buffer = context.createBuffer(counting(12));
    const part = buffer.subBuffer({ offset: 4 }).subBuffer({ offset: 4, length: 3 });
    queue.write(part, Uint32Array.of(0, 70, 80).subarray(1), { offset: 1 });
    queue.fill(buffer, [-1, -2], { offset: 2, length: 4 });
    queue.copy(part, buffer, { sourceOffset: 2, targetOffset: 1 });
    expect([...(await queue.read(buffer))]).toEqual([0, 80, -1, -2, -1, -2, 6, 7, 8, 70, 80, 11]);
    const into = new Int32Array(2);
    expect(await queue.read(buffer, { offset: 9, into })).toBe(into);
    expect([...into]).toEqual([70, 80]);
  });

  test('rectangles are read, written and copied', async () => {
    const { context, queue } = await setUp({ automatic: true });
    const buffer = context.createBuffer(counting(24));
    const box = (...origin) => ({ origin, rowPitch: 4, slicePitch: 12 });
    const corner = await queue.readRect(buffer, { region: [2, 1, 2], buffer: box(1, 2) });
    expect([...corner]).toEqual([9, 10, 21, 22]);
    queue.writeRect(buffer, corner, { region: [1, 2], buffer: box(0), host: { origin: [1], rowPitch: 2 } });
    queue.copyRect(buffer, buffer, { region: [2, 2], source: box(0), target: box(2) });
    expect([...(await queue.read(buffer, { length: 8 }))]).toEqual([10, 1, 10, 1, 22, 5, 22, 5]);
  });

  test('a copy within a buffer is refused exactly when its boxes share an element', async () => {
    const { context, queue } = await setUp();
    const buffer = context.createBuffer(Uint8Array, 200);
    const [rowPitch, slicePitch] = [4, 12];
    for (const region of [
      [1, 1, 1],
      [2, 2, 2],
      [3, 1, 2],
      [4, 2, 3],
      [2, 3, 1],
    ]) {
      const [width, rows, slices] = region;
      const cells = [...counting(36)].filter((i) => i % 4 < width && i % 12 < rows * 4 && i < slices * 12);
      for (let start = 0; start < 100; start++) {
        const [source, target] = [50, start].map((x) => ({ origin: [x], rowPitch, slicePitch }));
        const copy = expect(() => queue.copyRect(buffer, buffer, { region, source, target }), `${region} at ${start}`);
        (cells.some((cell) => cells.includes(cell + start - 50)) ? copy : copy.not).toThrow();
      }
    }
  });

  test('a mapped view is written back unless it was for reading, and once', async () => {
    const { context, queue } = await setUp({ automatic: true });
    const buffer = context.createBuffer(counting(4));
    for (const [mode, offset] of [
      ['write', 1],
      ['read', 3],
    ]) {
      const view = await queue.map(buffer, { offset, mode });
      view[0] = 9;
      queue.unmap(view);
      expect(() => queue.unmap(view)).toThrow(/once/);
    }
    expect([...(await queue.read(buffer))]).toEqual([0, 9, 2, 3]);
  });

  test('empty ones never reach the backend', async () => {
    const { context, queue, fake } = await setUp();
    const empty = context.createBuffer(new Float32Array(0));
    queue.fill(empty, 1);
    queue.copy(empty, empty.subBuffer({}));
    queue.writeRect(empty, new Float32Array(0), { region: [0, 3] });
    expect(await queue.read(empty)).toEqual(new Float32Array(0));
    expect([...fake.live].map((object) => object.kind)).not.toContain('buffer');
  });

  test('sizes past 2^32 are exact, and a transfer that large goes in pieces', async () => {
    const { context, queue, fake } = await setUp({ automatic: true });
    const buffer = context.createBuffer(Float64Array, 2 ** 29 + 3);
    queue.fill(buffer, 1, { offset: 2 ** 29 + 1 });
    expect((await queue.read(buffer, { offset: 1 })).length).toBe(2 ** 29 + 2);
    expect(fake.ran.map((c) => [c.offset ?? c.inBuffer.offset, c.size ?? c.host.length, c.host?.byteOffset])).toEqual([
      [2 ** 32 + 8, 16, undefined],
      [8, 2 ** 32, 0],
      [2 ** 32 + 8, 16, 2 ** 32],
    ]);
  });

  test('a host array is pinned where the backend can', async () => {
    const pinned = new ArrayBuffer(4096);
    const { context } = await setUp({ capabilities: () => ({ allocatePinned: async () => pinned }) });
    const array = await context.createHostArray(Float32Array, 3);
    expect([array.buffer === pinned, array.length]).toEqual([true, 3]);
    expect(await (await setUp()).context.createHostArray(Int8Array, 2)).toEqual(new Int8Array(2));
  });

  test.each([
    [({ context }) => context.createBuffer([1, 2]), /typed array such as/],
    [({ context }) => context.createBuffer(Float32Array), /length of a buffer/],
    [({ context }) => context.createBuffer(2 ** 33 + 1), /maxBufferSize/],
    [({ context }) => context.createBuffer(6).as(Int32Array), /no whole number/],
    [({ buffer }) => buffer.subBuffer({ offset: 1 }), /multiple of 4 elements/],
    [({ queue, buffer }) => queue.read(buffer, { offset: 9 }), /buffer has 8/],
    [({ queue, buffer }) => queue.read(buffer, { length: 4, into: new Int32Array(3) }), /room for 3/],
    [({ queue, buffer }) => queue.read(buffer, new Int32Array(8)), /an object such as/],
    [({ queue, buffer }) => queue.write(buffer, new Float32Array(8)), /Int32Array/],
    [({ queue, buffer }) => queue.write(buffer, new Int32Array(9)), /covers 9/],
    [({ queue, buffer }) => queue.write(buffer, new ArrayBuffer(4, { maxByteLength: 8 })), /resizable/],
    [({ queue, buffer }) => queue.fill(buffer, 0.5), /whole number/],
    [({ queue, buffer }) => queue.fill(buffer, [1, 2, 3]), /this has 12/],
    [({ queue, buffer }) => queue.fill(buffer, [1, 2], { offset: 1 }), /multiples/],
    [({ queue, buffer }) => queue.copy(buffer, buffer.as(Float32Array)), /does not convert/],
    [({ queue, buffer }) => queue.copy(buffer.subBuffer({ offset: 4 }), buffer, { targetOffset: 1 }), /overlap/],
    [({ queue, buffer }) => queue.readRect(buffer, { region: [3, 3] }), /ends at element 9/],
  ])('misuse %# is refused', async (misuse, message) => {
    const { context, queue } = await setUp();
    expect(() => misuse({ context, queue, buffer: context.createBuffer(Int32Array, 8) })).toThrow(message);
  });
});

describe('images', () => {
  const format = { order: 'bgra', type: 'unorm8' };

  test.each([
    [{ width: 5 }, 'image1d', [5, 1, 1]],
    [{ width: 5, layers: 2 }, 'image1d_array', [5, 2, 1]],
    [{ width: 5, height: 3 }, 'image2d', [5, 3, 1]],
    [{ width: 5, height: 3, layers: 2 }, 'image2d_array', [5, 3, 2]],
    [{ width: 5, height: 3, depth: 4 }, 'image3d', [5, 3, 4]],
  ])('%j is an %s', async (shape, type, extent) => {
    expect((await setUp()).context.createImage({ format, ...shape })).toMatchObject({ type, extent });
  });

  test.each([
    ['unorm8', [1.5, 0.5, -1, 0.2], Uint8Array.of(0, 128, 255, 51)],
    ['snorm8', [1, -1, -2, Number.NaN], Int8Array.of(-128, -127, 127, 0)],
    ['int16', [1, -40000, 40000, 4], Int16Array.of(32767, -32768, 1, 4)],
    ['half', [1, 2, 0.5, 0], Uint16Array.of(0x3800, 0x4000, 0x3c00, 0)],
  ])('a fill of %s is converted and ordered', async (type, color, channels) => {
    const { context, queue, stream } = await setUp();
    queue.fillImage(context.createImage({ format: { ...format, type }, width: 4, height: 4 }), color, {
      origin: [1, 2],
    });
    expect(stream.pending).toMatchObject([
      { pixel: new Uint8Array(channels.buffer), origin: [1, 2, 0], extent: [3, 2, 1] },
    ]);
  });

  test.each([
    [({ context }) => context.createImage({ format, width: 8, height: 33 }), /maxImage2dSize of 32/],
    [({ context }) => context.createImage({ format, width: 8, depth: 2 }), /No image has the shape/],
    [({ context }) => context.createImage({ format: { order: 'r', type: 'float' }, width: 1 }), /does not support/],
    [({ context }) => context.createImage({ format, width: 2, buffer: context.createBuffer(4) }), /needs 8 bytes/],
    [({ context }) => context.createSampler({ addressing: 'repeat' }), /normalized/],
    [({ queue, image }) => queue.writeImage(image, new Uint8Array(16)), /take 64/],
    [({ queue, image }) => queue.readImage(image, { origin: [1], region: [4] }), /does not fit/],
    [({ queue, image }) => queue.copyImage(image, image, { targetOrigin: [1, 1], region: [2, 2] }), /overlap/],
  ])('misuse %# is refused', async (misuse, message) => {
    const { context, queue } = await setUp();
    expect(() => misuse({ context, queue, image: context.createImage({ format, width: 4, height: 4 }) })).toThrow(
      message,
    );
  });
});
