import { BUFFER, MAP_READ } from './flags.js';
import type { Traits } from './variant.js';

const PROBE = `@group(0) @binding(0) var<storage, read_write> x: array<f32, 5>;
@compute @workgroup_size(1) fn main() {
  x = array(fma(x[0], x[0], x[1]), min(x[2], x[3]), min(x[3], x[2]), max(x[2], x[3]), max(x[3], x[2]));
}`;
/** Only a fused operation keeps the last bit of this square. */
const INPUT = Float32Array.of(1 + 2 ** -12, -1 - 2 ** -11, Number.NaN, 1, 0);

export async function probeTraits(device: GPUDevice): Promise<Traits> {
  const size = INPUT.byteLength;
  const module = device.createShaderModule({ code: PROBE });
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute: { module } });
  const buffer = device.createBuffer({ size, usage: BUFFER.storage | BUFFER.copySource | BUFFER.copyTarget });
  const result = device.createBuffer({ size, usage: BUFFER.mapRead | BUFFER.copyTarget });
  device.queue.writeBuffer(buffer, 0, INPUT);
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  const entries = [{ binding: 0, resource: { buffer } }];
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  encoder.copyBufferToBuffer(buffer, 0, result, 0, size);
  device.queue.submit([encoder.finish()]);
  await result.mapAsync(MAP_READ);
  const [fused, ...extremes] = new Float32Array(result.getMappedRange());
  for (const each of [buffer, result]) each.destroy();
  const isSoftware = device.adapterInfo.isFallbackAdapter;
  return { isSoftware, fuses: fused === 2 ** -24, skipsNan: extremes.every((value) => value === 1) };
}
