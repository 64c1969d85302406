// Checked by `npm run typecheck`, against the declarations that users get. It is never run.
import type { Context, DeviceBuffer, Kernel } from '@sdk/core';
import { local } from '@sdk/core';

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<A>(value: A): { is<B>(...proof: Same<A, B> extends true ? [] : [never]): void };
declare const context: Context;
declare const kernel: Kernel;

const queue = context.createQueue();
const floats = context.createBuffer(Float32Array, 3);
const image = context.createImage({ format: { order: 'rgba', type: 'unorm8' }, width: 2, height: 2 });

typeOf(await queue.read(floats)).is<Float32Array<ArrayBuffer>>();
typeOf(await queue.read(context.createBuffer(BigInt64Array.of(1n)))).is<BigInt64Array<ArrayBuffer>>();
typeOf(await queue.read(context.createBuffer(Buffer.alloc(4)))).is<Uint8Array<ArrayBuffer>>();
typeOf(await queue.read(context.createBuffer(16))).is<Uint8Array<ArrayBuffer>>();
typeOf(await queue.read(floats.as(Int32Array).subBuffer({ length: 1 }))).is<Int32Array<ArrayBuffer>>();
typeOf(await queue.read(floats, { into: new Float32Array(new SharedArrayBuffer(12)) })).is<
  Float32Array<SharedArrayBuffer>
>();
typeOf(await queue.readRect(floats, { region: [1] })).is<Float32Array<ArrayBuffer>>();
typeOf(await queue.map(floats)).is<Float32Array<ArrayBuffer>>();
typeOf(await queue.readImage(image)).is<Uint8Array<ArrayBuffer>>();
typeOf(await queue.compound((inner) => inner.read(floats))).is<Float32Array<ArrayBuffer>>();
typeOf(await context.createHostArray(Float64Array, 1)).is<Float64Array<ArrayBuffer>>();

const named: DeviceBuffer<Float32Array> = floats;
const after = [queue.read(named), context.createUserEvent()];
queue.launch(kernel, [floats, image, local(Float32Array, 4), 1, 2n, [1, 2], { x: 1 }, null], { global: 3, after });

// @ts-expect-error a buffer of floats is not one of doubles
export const wrong: DeviceBuffer<Float64Array> = floats;
// @ts-expect-error a launch needs a range
queue.launch(kernel, [], {});
// @ts-expect-error a string is no argument
queue.launch(kernel, ['1'], { global: 1 });
