import type { Feature } from '@sdk/core';
import type { Run } from '../case.js';

/** For a feature that a user can ask for: a use of it, which a device without it must refuse with `UNSUPPORTED`. */
export const REFUSALS: Partial<Record<Feature, Run>> = {
  fp64: ({ kernel }) => kernel('kernel void square(global double *x) { *x *= *x; }', 'square'),
  fp16: ({ kernel }) =>
    kernel('#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void square(global half *x) { *x *= *x; }', 'square'),
  'int64-atomics': ({ kernel }) =>
    kernel(
      '#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\nkernel void add(global long *x) { atom_add(x, 1L); }',
      'add',
    ),
  images: async ({ context }) => context.createImage({ format: { order: 'rgba', type: 'float' }, width: 1, height: 1 }),
};
