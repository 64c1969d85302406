// Programs, and the pipelines of each kernel.
import type { PrintFormat } from '@sdk/compiler/printf';
import { createPrograms, type LinkedKernel } from '@sdk/compiler/programs';
import {
  type BackendKernel,
  ComputeError,
  type KernelLimits,
  type KernelSignature,
  layOutValues,
} from '@sdk/core/backend';
import { compiler } from '../compile/client.js';
import { FEATURES } from '../device.js';
import { COMPUTE_STAGE } from '../flags.js';
import { nativesOf } from '../natives.js';
import { TEXTURE_FORMATS } from '../textures.js';
import { type LaunchShape, launchBlockSize, type Shader, type ShaderBinding } from '../variant.js';
import type { Machine } from './machine.js';
import { createBuffer, type GpuBuffer, MOST_UNIFORM } from './memory.js';

export interface Variant {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
  readonly bindings: Shader['bindings'];
  readonly constants: GpuBuffer | undefined;
}

export function webGpuPrograms(machine: Machine) {
  const natives = new Set(Object.keys(nativesOf(machine.traits)));
  return createPrograms({
    name: '@sdk/webgpu',
    target: { features: FEATURES, natives },
    compiler: compiler(),
    createKernel: async (linked) =>
      new GpuKernel(machine, linked, await compiler()('describe', linked.program, linked.signature.name)),
  });
}

export class GpuKernel implements BackendKernel {
  readonly signature: KernelSignature;
  readonly limits: readonly KernelLimits[];
  /** Whether it can tell how its work-items are grouped. */
  readonly usesGroups: boolean;
  readonly formats: readonly PrintFormat[];
  readonly valuesSize: number;
  readonly blockSize: number;
  readonly #machine: Machine;
  readonly #program: number;
  readonly #variants = new Map<string, Variant>();

  constructor(machine: Machine, linked: LinkedKernel, known: Pick<GpuKernel, 'usesGroups' | 'formats'>) {
    const { signature, localMemory } = linked;
    const maxWorkGroupSize = machine.limits.maxComputeInvocationsPerWorkgroup;
    this.signature = signature;
    this.limits = [{ maxWorkGroupSize, preferredWorkGroupMultiple: 32, localMemory }];
    this.usesGroups = known.usesGroups;
    this.formats = known.formats;
    this.valuesSize = layOutValues(signature.params).size;
    this.blockSize = launchBlockSize(signature.params.length, this.valuesSize);
    this.#machine = machine;
    this.#program = linked.program;
    if (this.blockSize <= MOST_UNIFORM) return;
    const message = `The arguments of kernel ${signature.name} take ${this.blockSize} bytes, over this device's limit of ${MOST_UNIFORM}. Pass the large ones in a buffer.`;
    throw new ComputeError('UNSUPPORTED', message);
  }

  /** A context records one command at a time, so no shape is asked for while it is being compiled. */
  variant(shape: LaunchShape): Variant | Promise<Variant> {
    const key = JSON.stringify(shape);
    return (
      this.#variants.get(key) ??
      this.#compile(shape).then((variant) => {
        this.#variants.set(key, variant);
        return variant;
      })
    );
  }

  release(): void {
    for (const { constants } of this.#variants.values()) constants?.release();
  }

  async #compile(shape: LaunchShape): Promise<Variant> {
    const { device, limits, traits, onShader } = this.#machine;
    const { name } = this.signature;
    const { code, bindings, constants, localMemory } = await compiler()('emit', this.#program, name, shape, traits);
    // What the caller's function throws is not this command's failure.
    if (onShader) queueMicrotask(() => onShader({ kernel: name, code }));
    if (localMemory > limits.maxComputeWorkgroupStorageSize) {
      const message = `Kernel ${name} needs ${localMemory} bytes of local memory with padding, over the device's localMemory of ${limits.maxComputeWorkgroupStorageSize}.`;
      throw new ComputeError('OUT_OF_MEMORY', message);
    }

    device.pushErrorScope('validation');
    const entries = [
      { buffer: { type: 'uniform', hasDynamicOffset: true } } as const,
      ...bindings.map((binding) => layoutOf(binding, shape)),
    ].map((entry, binding) => ({ ...entry, binding, visibility: COMPUTE_STAGE }));
    const layout = device.createBindGroupLayout({ entries });
    const descriptor = {
      label: name,
      layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module: device.createShaderModule({ code }) },
    };
    const pipeline = await device
      .popErrorScope()
      .then((error) => (error ? Promise.reject(error) : device.createComputePipelineAsync(descriptor)))
      .catch((cause) => {
        throw new ComputeError('UNSUPPORTED', `WebGPU cannot compile kernel ${name}: ${cause.message.trim()}`, {
          cause,
        });
      });
    const data = constants.length > 0 ? createBuffer(device, constants.length, constants) : undefined;
    await data?.allocation.check;
    return { pipeline, layout, bindings, constants: data };
  }
}

const SAMPLE_TYPES = { f32: 'unfilterable-float', i32: 'sint', u32: 'uint' } as const;

function layoutOf({ source, type }: ShaderBinding, { slots }: LaunchShape): Partial<GPUBindGroupLayoutEntry> {
  const slot = slots[source as number];
  if (slot?.kind !== 'texture') return { buffer: { type: type as GPUBufferBindingType } };
  if (slot.access === 'write') return { storageTexture: { format: slot.format } };
  return { texture: { sampleType: SAMPLE_TYPES[TEXTURE_FORMATS[slot.format].scalar] } };
}
