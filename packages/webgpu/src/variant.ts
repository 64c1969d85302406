// A kernel is compiled once for each kind of launch that it meets. This is what the runtime and the emitter agree on.
import type { Triple } from '@sdk/core/backend';
import type { TextureFormat } from './textures.js';

/** One WebGPU binding, which may stand behind several parameters. */
export type Slot =
  /** `whole`: its size is a multiple of 16 bytes, so it can be an array of vectors. */
  | { readonly kind: 'storage'; readonly whole: boolean }
  | { readonly kind: 'uniform'; readonly size: number }
  | { readonly kind: 'texture'; readonly format: TextureFormat; readonly access: 'read' | 'write' };

/** A value or a null pointer has none. */
export type ArgumentShape =
  | { readonly kind: 'local'; readonly size: number }
  | { readonly kind: 'sampler'; readonly bits: number }
  | {
      readonly kind: 'memory';
      readonly slot: number;
      /** The first parameter that has this same argument, so that their pointers compare equal. */
      readonly same: number;
      /** It starts within its slot, at a base that comes with the launch. */
      readonly shifted: boolean;
      /** An image's `CLK_` order and type. */
      readonly format?: readonly [number, number];
    };

/** All that a launch tells the compiler. Launches that agree in it share their code. */
export interface LaunchShape {
  readonly dimensions: number;
  readonly local: Triple;
  /** The last work-groups reach past the range. Only for a kernel that cannot tell its groups apart. */
  readonly ragged: boolean;
  readonly offset: boolean;
  /** Some id does not fit 31 bits. */
  readonly wide: boolean;
  /** There are too many groups along some dimension, so they are numbered in a row and spread over all three. */
  readonly folded: boolean;
  readonly args: readonly (ArgumentShape | undefined)[];
  readonly slots: readonly Slot[];
}

/** What a device does where WGSL gives it a choice, or in spite of WGSL. */
export interface Traits {
  /** `fma` rounds once. */
  readonly fuses: boolean;
  /** `min` and `max` of a NaN give the other operand. */
  readonly skipsNan: boolean;
  readonly isSoftware: boolean;
}

/** The launch block is binding 0. The others are these, in order. */
export interface ShaderBinding {
  readonly source: number | 'constants' | 'print';
  readonly type: GPUBufferBindingType | 'texture';
}

export interface Shader {
  readonly code: string;
  readonly bindings: readonly ShaderBinding[];
  /** The contents of the `constants` binding. */
  readonly constants: Uint8Array<ArrayBuffer>;
  readonly localMemory: number;
}

/** The launch block, in 32-bit words. An entry for each parameter follows, and then the by-value arguments. */
export const LAUNCH = {
  /** 0, 1.0 and -0.0, which the driver's compiler cannot see through. */
  zero: 0,
  one: 1,
  negativeZero: 2,
  groups: 3,
  /** One for each dimension. */
  globalSize: 4,
  groupCount: 8,
  offset: 12,
  offsetHigh: 16,
  entries: 20,
} as const;

/** A parameter's entry: its base in words, and an image's extents. */
export const ENTRY = { base: 0, extent0: 1, extent1: 2, extent2: 3 } as const;

export const entryWord = (parameter: number) => LAUNCH.entries + 4 * parameter;

export const alignUp = (size: number, alignment: number) => Math.ceil(size / alignment) * alignment;

/** In bytes, for a kernel with this many parameters and bytes of values. */
export const launchBlockSize = (parameters: number, values: number) => alignUp(4 * entryWord(parameters) + values, 16);
