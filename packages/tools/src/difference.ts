import { ComputeError } from '@sdk/core';

type Numbers = ArrayLike<number | bigint>;

export interface Difference {
  /** ‖actual − expected‖ / ‖expected‖. It is infinite if a NaN or an infinity is not matched by the same. */
  readonly relativeError: number;
  /** The largest absolute difference of one element. */
  readonly largestError: number;
  /** How many elements differ at all. */
  readonly count: number;
  /** The first element with the largest difference. Absent if the arrays are equal. */
  readonly worst?: { readonly index: number; readonly expected: number | bigint; readonly actual: number | bigint };
}

/** Measures how far one array is from another. NaN equals NaN, and 0 equals -0. */
export function compareArrays(expected: Numbers, actual: Numbers): Difference {
  if (expected.length !== actual.length) {
    throw new ComputeError('INVALID_ARGUMENT', `Cannot compare ${expected.length} elements with ${actual.length}.`);
  }
  let largestError = 0;
  let largestValue = 0;
  let count = 0;
  let index = 0;
  for (let at = 0; at < expected.length; at++) {
    largestValue = Math.max(largestValue, finiteMagnitude(expected[at]!));
    const error = distance(expected[at]!, actual[at]!);
    if (error > 0) count++;
    if (error <= largestError) continue;
    largestError = error;
    index = at;
  }
  if (count === 0) return { relativeError: 0, largestError, count };
  const worst = { index, expected: expected[index]!, actual: actual[index]! };
  if (largestValue === 0 || largestError === Infinity) return { relativeError: Infinity, largestError, count, worst };

  // Scaled, because the square of a large or small double is not a double.
  let errors = 0;
  let values = 0;
  for (let at = 0; at < expected.length; at++) {
    errors += (distance(expected[at]!, actual[at]!) / largestError) ** 2;
    values += (finiteMagnitude(expected[at]!) / largestValue) ** 2;
  }
  const relativeError = Math.max((largestError / largestValue) * Math.sqrt(errors / values), Number.MIN_VALUE);
  return { relativeError, largestError, count, worst };
}

export function distance(a: number | bigint, b: number | bigint): number {
  if (a === b || (Number.isNaN(a) && Number.isNaN(b))) return 0;
  const difference = typeof a === 'bigint' && typeof b === 'bigint' ? Number(a - b) : Number(a) - Number(b);
  return Number.isNaN(difference) ? Infinity : Math.abs(difference);
}

export function finiteMagnitude(value: number | bigint): number {
  const magnitude = Math.abs(Number(value));
  return magnitude < Infinity ? magnitude : 0;
}
