import '../../../test/devices.js';
import { createContext, selectDevice } from '@sdk/core';
import { webgpu } from '@sdk/webgpu';
import { create } from 'webgpu';

let gpu;

/** A device such as a renderer would have, with WebGPU's default limits. */
export async function requestGpuDevice() {
  gpu ??= create([]);
  globalThis.keptForDawn = gpu;
  return (await gpu.requestAdapter()).requestDevice();
}

export async function open(options) {
  const context = await createContext(await selectDevice([webgpu(options)]));
  const queue = context.createQueue();
  const build = async (source, options) => (await context.buildProgram(source, { options })).kernel('test');
  /** Launches the kernel `test`, with a buffer for each typed array, and reads the first. */
  async function run(source, args, range, flags) {
    const given = args.map((arg) => (ArrayBuffer.isView(arg) ? context.createBuffer(arg) : arg));
    queue.launch(await build(source, flags), given, range);
    return queue.read(given[0]);
  }
  return { context, queue, build, run };
}

export const sequence = (length, item) => Array.from({ length }, (_, index) => item(index));
