export function sequence<Value>(length: number, value: (index: number) => Value): Value[] {
  return Array.from({ length }, (_, index) => value(index));
}

export const sum = (values: readonly number[]) => values.reduce((a, b) => a + b, 0);
export const product = (values: readonly number[]) => values.reduce((a, b) => a * b, 1);

/** 1, 2, 3 and so on: no element is mistaken for another, or for new memory. */
export const counting = (length: number) => Int32Array.from({ length }, (_, index) => index + 1);

/** Every point of a box, the first coordinate changing fastest. */
export function points(extent: readonly number[]): number[][] {
  return sequence(product(extent), (index) =>
    extent.map((size, axis) => Math.floor(index / product(extent.slice(0, axis))) % size),
  );
}

/** Where each element of a box lies in linear memory. `pitches` has one entry for each axis. */
export function boxIndices(extent: readonly number[], origin: readonly number[], pitches: readonly number[]): number[] {
  return points(extent).map((point) => sum(point.map((at, axis) => (at + origin[axis]!) * pitches[axis]!)));
}

/** A copy of `base` with `values` at `indices`. */
export function scatter(base: Iterable<number>, indices: readonly number[], values: ArrayLike<number>): number[] {
  const result = [...base];
  for (const [from, to] of indices.entries()) result[to] = values[from]!;
  return result;
}
