// Fits a launch's arguments to WebGPU's bindings, of which there are few and no two may overlap.
import {
  CHANNEL_ORDERS,
  CHANNEL_TYPES,
  ComputeError,
  type LaunchCommand,
  type SamplerDescription,
  samplerBits,
} from '@sdk/core/backend';
import { largestBuffer } from '../device.js';
import { type ArgumentShape, alignUp, type Slot } from '../variant.js';
import {
  type Allocation,
  type GpuBuffer,
  type GpuTexture,
  isBuffer,
  isTexture,
  MOST_UNIFORM,
  uniformSize,
} from './memory.js';
import { checkUsage } from './sharing.js';

/** The part of one allocation that a launch's arguments cover. */
export interface Span {
  readonly allocation: Allocation;
  offset: number;
  end: number;
  readonly parameters: number[];
}

/** What is bound to a slot. Spans that are too many are copied side by side into one buffer, and back. */
export type Occupant =
  | { readonly kind: 'span'; readonly span: Span; readonly size: number }
  | { readonly kind: 'texture'; readonly image: GpuTexture }
  | { readonly kind: 'packed'; readonly spans: readonly { span: Span; at: number }[]; readonly size: number };

export interface SlotPlan {
  readonly args: (ArgumentShape | undefined)[];
  readonly slots: Slot[];
  readonly occupants: Occupant[];
  /** For each parameter, the byte of its slot where it starts. */
  readonly bases: number[];
}

const MOST_UNIFORMS = 8;

/** `reserved` storage bindings are kept for the kernel's own use. */
export function planSlots({ kernel, bindings }: LaunchCommand, limits: GPUSupportedLimits, reserved: number): SlotPlan {
  const { params, name } = kernel.signature;
  const args = params.map(({ kind }, index): ArgumentShape | undefined => {
    const binding = bindings[index];
    if (kind === 'sampler') return { kind, bits: samplerBits(binding as SamplerDescription) };
    return typeof binding === 'number' ? { kind: 'local', size: alignUp(binding, 16) } : undefined;
  });
  const plan: SlotPlan = { args, slots: [], occupants: [], bases: params.map(() => 0) };
  const occupy = (slot: Slot, occupant: Occupant) => {
    plan.slots.push(slot);
    plan.occupants.push(occupant);
  };
  const assign = (index: number, base: number, shifted: boolean) => {
    const memory = bindings[index] as GpuBuffer | GpuTexture;
    const { order, type } = memory.description?.format ?? {};
    const format = order && type && ([CHANNEL_ORDERS[order].code, CHANNEL_TYPES[type].code] as const);
    args[index] = { kind: 'memory', slot: plan.slots.length - 1, same: bindings.indexOf(memory), shifted, format };
    plan.bases[index] = base;
  };
  const place = ({ parameters, offset }: Span, at: number) => {
    for (const index of parameters) {
      const base = at + (bindings[index] as GpuBuffer).offset - offset;
      assign(index, base, base > 0);
    }
  };

  const stored: Span[] = [];
  for (const span of findSpans(bindings)) {
    const size = uniformSize(span.end - span.offset);
    const fits = span.allocation.uniform && size <= MOST_UNIFORM && span.offset + size <= span.allocation.size;
    if (
      fits &&
      plan.slots.length < MOST_UNIFORMS &&
      span.parameters.every((index) => params[index]!.space === 'constant')
    ) {
      occupy({ kind: 'uniform', size }, { kind: 'span', span, size });
      place(span, 0);
    } else stored.push(span);
  }

  const room = limits.maxStorageBuffersPerShaderStage - reserved;
  const excess = stored.length > room ? stored.toSorted((a, b) => sizeOf(b) - sizeOf(a)).slice(room - 1) : [];
  for (const span of stored.filter((each) => !excess.includes(each))) {
    occupy({ kind: 'storage', whole: sizeOf(span) % 16 === 0 }, { kind: 'span', span, size: sizeOf(span) });
    place(span, 0);
  }
  if (excess.length > 0) {
    let size = 0;
    const spans = excess.map((span) => {
      const at = size;
      size += alignUp(sizeOf(span), 16);
      return { span, at };
    });
    if (size > largestBuffer(limits)) {
      const message = `Kernel ${name} takes ${stored.length} buffers, and this device binds ${room}. The rest are too large to be copied into one. Pass sub-buffers of fewer buffers.`;
      throw new ComputeError('UNSUPPORTED', message);
    }
    occupy({ kind: 'storage', whole: true }, { kind: 'packed', spans, size });
    for (const { span, at } of spans) place(span, at);
  }

  const accesses = new Map<GPUTexture, string>();
  for (const [index, parameter] of params.entries()) {
    const image = bindings[index];
    if (parameter.kind !== 'image' || !isTexture(image)) continue;
    const { access } = parameter;
    checkUsage(image, access);
    if (accesses.has(image.texture) && [accesses.get(image.texture), access].includes('write')) {
      const message = `Kernel ${name} writes a shared GPUTexture that it also takes as another argument, which WebGPU forbids. Use two textures.`;
      throw new ComputeError('UNSUPPORTED', message);
    }
    accesses.set(image.texture, access);
    occupy({ kind: 'texture', format: image.format, access }, { kind: 'texture', image });
    assign(index, 0, false);
  }
  return plan;
}

/** Up to a multiple of 16 bytes where the allocation has them, which all but a caller's own do. */
export const sizeOf = ({ allocation, offset, end }: Span) => Math.min(alignUp(end, 16), allocation.size) - offset;

function findSpans(bindings: LaunchCommand['bindings']): Iterable<Span> {
  const spans = new Map<Allocation, Span>();
  for (const [index, binding] of bindings.entries()) {
    if (!isBuffer(binding)) continue;
    const { allocation, offset, size } = binding;
    const span = spans.get(allocation) ?? { allocation, offset, end: 0, parameters: [] };
    span.offset = Math.min(span.offset, offset);
    span.end = Math.max(span.end, offset + size);
    span.parameters.push(index);
    spans.set(allocation, span);
  }
  return spans.values();
}
