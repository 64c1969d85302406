// A caller's own GPUDevice: sharing its memory, counting its submissions and losing it.
import assert from 'node:assert/strict';
import { getDevices } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { webgpu } from '@sdk/webgpu';
import { test } from 'vitest';
import { globals } from 'webgpu';
import { open, requestGpuDevice, sequence } from './support.js';

const { GPUBufferUsage: BUFFER, GPUTextureUsage: TEXTURE, GPUMapMode } = globals;
const SHARED = BUFFER.STORAGE | BUFFER.COPY_SRC | BUFFER.COPY_DST;
const ADD = 'kernel void test(global int *x, int step) { x[get_global_id(0)] += step; }';

async function openOwn(options) {
  const device = await requestGpuDevice();
  return { device, ...(await open({ device, ...options })) };
}

/** Reads with WebGPU alone. `copy` records the copy into the buffer that it is given. */
async function readBack(device, size, copy) {
  const result = device.createBuffer({ size, usage: BUFFER.MAP_READ | BUFFER.COPY_DST });
  const encoder = device.createCommandEncoder();
  copy(encoder, result);
  device.queue.submit([encoder.finish()]);
  await result.mapAsync(GPUMapMode.READ);
  return result.getMappedRange().slice(0);
}

test('a kernel changes a GPUBuffer in place, which outlives the context', async () => {
  const { device, context, queue, build } = await openOwn();
  const native = device.createBuffer({ size: 12, usage: SHARED | BUFFER.VERTEX });
  device.queue.writeBuffer(native, 0, Int32Array.of(1, 2, 3));
  const kernel = await build('kernel void test(global int *a, global int *b) { vstore3(vload3(0, a) * 10, 0, b); }');
  await queue.task(kernel, [context.importBuffer(native).as(Int32Array), context.importBuffer(native)]);
  await context.dispose();
  const bytes = await readBack(device, 12, (encoder, result) => encoder.copyBufferToBuffer(native, 0, result, 0, 12));
  assert.deepEqual(new Int32Array(bytes), Int32Array.of(10, 20, 30));
});

/** Four pixels' channels, and what they are once a kernel has halved them. */
const TEXTURES = [
  ['rgba8unorm', 'f', Uint8Array, 4],
  ['rgba8snorm', 'f', Int8Array, 4],
  ['r32float', 'f', Float32Array, 1],
  ['rg32sint', 'i', Int32Array, 2],
  ['rgba32uint', 'ui', Uint32Array, 4],
  ['rgba32float', 'f', Float32Array, 4],
  ['rgba16float', 'f', Uint16Array, 4, (channel) => 0x4000 + channel, (bits) => bits - 0x400],
];

for (const [
  format,
  suffix,
  Type,
  channels,
  make = (channel) => 2 * channel,
  halve = (value) => value / 2,
] of TEXTURES) {
  test(`a kernel reads and writes GPUTextures of ${format} in place`, async () => {
    const { device, context, queue, build } = await openOwn();
    const [source, target] = [
      TEXTURE.TEXTURE_BINDING | TEXTURE.COPY_DST,
      TEXTURE.STORAGE_BINDING | TEXTURE.COPY_SRC,
    ].map((usage) => device.createTexture({ size: [3, 2], format, usage }));
    const pixels = Type.from(sequence(6 * channels, make));
    device.queue.writeTexture({ texture: source }, pixels, { bytesPerRow: pixels.byteLength / 2 }, [3, 2]);
    const kernel = await build(`kernel void test(read_only image2d_t from, write_only image2d_t to) {
      int2 at = (int2)(get_global_id(0), get_global_id(1)); write_image${suffix}(to, at, read_image${suffix}(from, at) / 2); }`);
    await queue.launch(kernel, [context.importImage(source), context.importImage(target)], { global: [3, 2] });
    const bytes = await readBack(device, 512, (encoder, buffer) =>
      encoder.copyTextureToBuffer({ texture: target }, { buffer, bytesPerRow: 256 }, [3, 2]),
    );
    const rows = [0, 256].flatMap((start) => [...new Type(bytes, start, 3 * channels)]);
    assert.deepEqual(rows, [...pixels].map(halve));
    await context.dispose();
  });
}

test('image commands work on a GPUTexture, and a kernel sees the colours of BGRA', async () => {
  const { device, context, queue, run } = await openOwn();
  const usage = TEXTURE.TEXTURE_BINDING | TEXTURE.COPY_SRC | TEXTURE.COPY_DST;
  const image = context.importImage(device.createTexture({ size: [2, 2], format: 'bgra8unorm', usage }));
  queue.fillImage(image, [1, 0, 0, 1]);
  queue.writeImage(image, Uint8Array.of(1, 2, 3, 4), { origin: [1, 1], region: [1, 1] });
  queue.copyImage(image, image, { sourceOrigin: [1, 1], targetOrigin: [1, 0], region: [1, 1] });
  assert.deepEqual([...(await queue.readImage(image))], [0, 0, 255, 255, 1, 2, 3, 4, 0, 0, 255, 255, 1, 2, 3, 4]);
  const source =
    'kernel void test(global float4 *out, read_only image2d_t image) { *out = read_imagef(image, (int2)0); }';
  assert.deepEqual([...(await run(source, [new Float32Array(4), image], { global: 1 }))], [1, 0, 0, 1]);
  await context.dispose();
});

test('what cannot be shared is refused, and the context goes on', async () => {
  const { device, context, queue, build, run } = await openOwn();
  const texture = (format, usage) => device.createTexture({ size: [1, 1], format, usage });
  const invalid = (message) => ({ code: 'INVALID_ARGUMENT', message });
  assert.throws(() => context.importBuffer({}), invalid(/takes a GPUBuffer/));
  assert.throws(() => context.importBuffer(device.createBuffer({ size: 4, usage: BUFFER.VERTEX })), invalid(/STORAGE/));
  assert.throws(() => context.importBuffer(device.createBuffer({ size: 6, usage: SHARED })), invalid(/multiple of 4/));
  assert.throws(() => context.importImage(texture('r8unorm', TEXTURE.COPY_DST)), { code: 'UNSUPPORTED' });
  const kernel = await build('kernel void test(read_only image2d_t a, write_only image2d_t b) {}');
  const readable = context.importImage(texture('r32float', TEXTURE.TEXTURE_BINDING));
  const both = context.importImage(texture('r32float', TEXTURE.TEXTURE_BINDING | TEXTURE.STORAGE_BINDING));
  await assert.rejects(async () => queue.readImage(readable), invalid(/COPY_SRC/));
  await assert.rejects(async () => queue.task(kernel, [both, readable]), invalid(/STORAGE_BINDING/));
  await assert.rejects(async () => queue.task(kernel, [both, both]), { code: 'UNSUPPORTED' });
  assert.deepEqual([...(await run(ADD, [Int32Array.of(1), 2], { global: 1 }))], [3]);

  const other = await open();
  assert.throws(() => other.context.importBuffer(device.createBuffer({ size: 4, usage: SHARED })), invalid(/webgpu\(/));
  assert.throws(() => webgpu({ device: {} }), invalid(/GPUDevice/));
  assert.throws(() => webgpu({ adapter: 1 }), invalid(/no option "adapter"/));
  await Promise.all([context.dispose(), other.context.dispose()]);
});

test('a stream of launches is compiled once and takes few submissions', async () => {
  const shaders = [];
  const { device, context, queue, build } = await openOwn({ onShader: (shader) => shaders.push(shader) });
  const [kernel, sums] = [await build(ADD), context.createBuffer(Int32Array, 1)];
  await queue.task(kernel, [sums, 0]);
  let submissions = 0;
  const { submit } = globals.GPUQueue.prototype;
  const counted = Object.getPrototypeOf(device.queue);
  counted.submit = function (buffers) {
    submissions++;
    submit.call(this, buffers);
  };
  for (let step = 1; step <= 3000; step++) queue.task(kernel, [sums, step]);
  assert.deepEqual([...(await queue.read(sums))], [(3000 * 3001) / 2]);
  counted.submit = submit;
  assert.ok(submissions > 0 && submissions <= 15, `${submissions} submissions`);
  assert.deepEqual(
    shaders.map(({ kernel, code }) => [kernel, code.includes('@compute')]),
    [['test', true]],
  );
  await context.dispose();
});

test('a lost device fails pending work and all that follows', async () => {
  const { device, context, queue, build } = await openOwn();
  const [kernel, sums] = [await build(ADD), context.createBuffer(Int32Array, 1)];
  await queue.task(kernel, [sums, 1]);
  const others = context.createQueue();
  const pending = [queue.task(kernel, [sums, 1]), others.read(sums), queue.read(sums)];
  device.destroy();
  for (const event of pending) await assert.rejects(async () => event, { code: 'DEVICE_LOST' });
  await assert.rejects(async () => queue.fill(sums, 0), { code: 'DEVICE_LOST' });
  await context.dispose();
});

test('a launch that is still only recorded when the device is lost does not count as done', async () => {
  const { device, context, queue, build } = await openOwn();
  const [kernel, sums] = [await build(ADD), context.createBuffer(Int32Array, 1)];
  await queue.task(kernel, [sums, 1]);
  const event = queue.task(kernel, [sums, 1]);
  device.destroy();
  await assert.rejects(async () => event, { code: 'DEVICE_LOST' });
  await context.dispose();
});

test('a shared buffer that its owner destroyed fails the command', async () => {
  const { device, context, queue, build } = await openOwn();
  const native = device.createBuffer({ size: 4, usage: SHARED });
  const [kernel, shared] = [await build(ADD), context.importBuffer(native)];
  native.destroy();
  await assert.rejects(async () => queue.task(kernel, [shared, 1]), { code: 'DEVICE_LOST', message: /destroyed/ });
  await context.dispose();
});

test('a software adapter ranks after the CPU backend, and a GPU before it', async () => {
  const devices = await getDevices([webgpu(), cpu()]);
  const isGpu = devices.some(({ type }) => type === 'gpu');
  assert.deepEqual(
    devices.map(({ backend }) => backend),
    isGpu ? ['webgpu', 'cpu'] : ['cpu', 'webgpu'],
  );
});
