// A stream of small launches, beside plain WebGPU code that submits each one, on the same GPUDevice.
import assert from 'node:assert/strict';
import { selectDevice } from '@sdk/core';
import { webgpu } from '@sdk/webgpu';
import { create, globals } from 'webgpu';
import { heading, median, table, time, verdict } from './report.js';
import { timeLaunches } from './small-launches.js';

const ROUNDS = 3;
const COUNTS = { streamed: 10_000, awaited: 1000 };
const TARGET = { atLeast: 2 };
const { GPUBufferUsage: USAGE, GPUMapMode } = globals;

const SHADER = `@group(0) @binding(0) var<storage, read_write> sums: array<u32>;
@group(0) @binding(1) var<uniform> step: u32;
@compute @workgroup_size(64) fn add(@builtin(global_invocation_id) id: vec3<u32>) { sums[id.x] += step; }`;

/** The pipeline and bind group are made once, so each launch is only a write, a pass and a submission. */
async function timePlain(gpuDevice) {
  const { queue } = gpuDevice;
  const module = gpuDevice.createShaderModule({ code: SHADER });
  const pipeline = gpuDevice.createComputePipeline({ layout: 'auto', compute: { module } });
  const usages = [USAGE.STORAGE | USAGE.COPY_SRC, USAGE.UNIFORM | USAGE.COPY_DST, USAGE.MAP_READ | USAGE.COPY_DST];
  const [sums, uniform, result] = usages.map((usage) => gpuDevice.createBuffer({ size: 256, usage }));
  const entries = [sums, uniform].map((buffer, binding) => ({ binding, resource: { buffer } }));
  const bindGroup = gpuDevice.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  const step = new Uint32Array(1);
  let expected = 0;

  async function launch(count, awaitEach) {
    const elapsed = await time(async () => {
      for (step[0] = 0; step[0] < count; step[0]++) {
        queue.writeBuffer(uniform, 0, step);
        const encoder = gpuDevice.createCommandEncoder();
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindGroup);
        pass.dispatchWorkgroups(1);
        pass.end();
        queue.submit([encoder.finish()]);
        if (awaitEach) await queue.onSubmittedWorkDone();
      }
      await queue.onSubmittedWorkDone();
    });
    expected += (count * (count - 1)) / 2;
    return (elapsed * 1000) / count;
  }

  await launch(2000, false);
  const figures = { streamed: await launch(COUNTS.streamed, false), awaited: await launch(COUNTS.awaited, true) };
  const encoder = gpuDevice.createCommandEncoder();
  encoder.copyBufferToBuffer(sums, 0, result, 0, 256);
  queue.submit([encoder.finish()]);
  await result.mapAsync(GPUMapMode.READ);
  assert.deepEqual(new Uint32Array(result.getMappedRange()), new Uint32Array(64).fill(expected));
  return figures;
}

// Dawn needs this object for as long as its devices.
globalThis.gpu = create([]);
const gpuDevice = await (await globalThis.gpu.requestAdapter({ powerPreference: 'high-performance' })).requestDevice();
const device = await selectDevice([webgpu({ device: gpuDevice })]);

const rounds = [];
while (rounds.length < ROUNDS) rounds.push([await timeLaunches(device, COUNTS), await timePlain(gpuDevice)]);

heading(`Launches of 64 work-items, in microseconds each (median of ${ROUNDS} rounds)`, device);
table([
  ['Launch', 'SDK', 'Plain WebGPU', 'Speed-up'],
  ...Object.keys(COUNTS).map((kind) => {
    const [ours, plain] = [0, 1].map((who) => median(rounds.map((round) => round[who][kind])));
    return [kind, ours, plain, kind === 'streamed' ? verdict(plain / ours, TARGET) : plain / ours];
  }),
]);
gpuDevice.destroy();
