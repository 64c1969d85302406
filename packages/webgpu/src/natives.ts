// The built-in functions that WGSL has, by their OpenCL names, as the expressions that give their results.
import type { Traits } from './variant.js';

type Native = (...operands: string[]) => string[];

/** WGSL's `inverseSqrt` is as accurate as OpenCL asks. Its other functions are good enough only for `native_`. */
const NATIVES: Readonly<Record<string, Native>> = {
  // OpenCL leaves these two open for NaN.
  min: (a, b) => [`min(${a}, ${b})`],
  max: (a, b) => [`max(${a}, ${b})`],
  rsqrt: (x) => [`inverseSqrt(${x})`],
  native_sin: (x) => [`sin(${x})`],
  native_cos: (x) => [`cos(${x})`],
  native_exp: (x) => [`exp(${x})`],
  native_exp2: (x) => [`exp2(${x})`],
  native_log: (x) => [`log(${x})`],
  native_log2: (x) => [`log2(${x})`],
};

/** WGSL leaves `min` and `max` open for NaN. These are for a device where they give the other operand. */
const EXTREME_NATIVES: Readonly<Record<string, Native>> = { fmin: NATIVES.min!, fmax: NATIVES.max! };

/** WGSL lets `fma` round twice. These are for a device where it rounds once. */
const FUSED_NATIVES: Readonly<Record<string, Native>> = {
  fma: (a, b, c) => [`fma(${a}, ${b}, ${c})`],
  __exact_product: (a, b) => [`fma(${a}, ${b}, negative_zero)`, `fma(${a}, ${b}, -fma(${a}, ${b}, negative_zero))`],
};

export function nativesOf({ fuses, skipsNan }: Pick<Traits, 'fuses' | 'skipsNan'>): Readonly<Record<string, Native>> {
  return { ...NATIVES, ...(fuses && FUSED_NATIVES), ...(skipsNan && EXTREME_NATIVES) };
}

export const ALL_NATIVES = nativesOf({ fuses: true, skipsNan: true });
