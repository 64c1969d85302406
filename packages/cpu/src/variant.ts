// A kernel is compiled once for each kind of launch that it meets.

import type { Position } from '@sdk/compiler/ir';
import type { AddressSpace, Triple } from '@sdk/core/backend';

export const MOST_LANES = 32;

/** All that a launch tells the compiler. Launches that agree in it share their code. */
export interface LaunchShape {
  /** The local size, if the code is to be specialised on it. */
  readonly local: Triple | undefined;
  /** The most work-items worth putting side by side in each dimension, for a kernel that can tell its groups apart. */
  readonly groupWidths: Triple;
  /** The same for a kernel that cannot, and so runs in tiles of any size. */
  readonly tileWidths: Triple;
  /** Some id does not fit 31 bits. */
  readonly wide: boolean;
  /** By parameter: a sampler's `CLK_` bits, or an image's channel order and type. */
  readonly settings: readonly (readonly number[] | undefined)[];
}

/** A place where a kernel can fault. */
export interface Site {
  readonly action: 'read' | 'write' | 'atomic' | 'barrier';
  readonly bytes: number;
  readonly at: Position | undefined;
}

export interface ObjectDescription {
  readonly name: string;
  readonly space: AddressSpace;
  readonly elementSize: number;
  /** Absent for a parameter, whose size comes with the launch. */
  readonly size: number | undefined;
}

/** What the runtime must know to launch a variant. */
export interface VariantInfo {
  readonly lanes: number;
  readonly laneDimension: number;
  readonly usesGroups: boolean;
  readonly hasBarriers: boolean;
  /** The bytes of a thread's block before its `__local` arguments. */
  readonly threadSize: number;
  /** A gang needs one frame. With barriers, all the gangs of a work-group need theirs at once. */
  readonly frameSize: number;
  readonly printSize: number;
  readonly constants: Uint8Array;
  readonly sites: readonly Site[];
  /** By root. */
  readonly objects: readonly (ObjectDescription | undefined)[];
}
