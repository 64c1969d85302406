import type { Feature } from '@sdk/core/backend';

/** The device that a program is compiled for. It decides the predefined macros and what is refused. */
export interface Target {
  readonly features: ReadonlySet<Feature>;
  /** The extension macros to define, in place of those that follow from `features`. */
  readonly extensions?: readonly string[];
  /** The value of `__OPENCL_VERSION__`. It is 120 by default. */
  readonly version?: number;
  /** Built-in functions of `float`s that the device does better than the library. */
  readonly natives?: ReadonlySet<string>;
  /** The backend takes the `multiplyAdd` operator, which `fma` and `mad` then become. */
  readonly fuses?: boolean;
}

/** What takes the place of built-in functions when a program is linked. */
export type Substitutes = Pick<Target, 'natives' | 'fuses'>;

/** Gives the text of a file, or `undefined` if there is none. */
export type ReadFile = (path: string) => string | undefined;

const ALWAYS = [
  'cl_khr_byte_addressable_store',
  'cl_khr_global_int32_base_atomics',
  'cl_khr_global_int32_extended_atomics',
  'cl_khr_local_int32_base_atomics',
  'cl_khr_local_int32_extended_atomics',
];

const BY_FEATURE: Partial<Record<Feature, readonly string[]>> = {
  fp64: ['cl_khr_fp64'],
  fp16: ['cl_khr_fp16'],
  images: ['cl_khr_3d_image_writes'],
  'int64-atomics': ['cl_khr_int64_base_atomics', 'cl_khr_int64_extended_atomics'],
};

export function extensionsOf({ features, extensions }: Target): readonly string[] {
  return extensions ?? [...ALWAYS, ...[...features].flatMap((feature) => BY_FEATURE[feature] ?? [])];
}
