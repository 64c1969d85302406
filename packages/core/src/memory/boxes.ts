import type { Placement, Triple } from '../backend/index.js';
import { checkCount, checkOptions, invalid, mismatch } from '../validation.js';

/** Where a region lies in linear memory, in elements. The pitches default to those of the region, tightly packed. */
export interface Box {
  readonly origin?: readonly number[];
  readonly rowPitch?: number;
  readonly slicePitch?: number;
}

/** Reads one to three counts, and takes the missing ones from `rest`. */
export function checkTriple(value: readonly number[], rest: Triple, what: string): Triple {
  if (!Array.isArray(value) || value.length < 1 || value.length > 3) {
    throw mismatch(what, 'an array of one to three numbers', value);
  }
  const at = (axis: 0 | 1 | 2) => (axis < value.length ? checkCount(value[axis], `${what}[${axis}]`) : rest[axis]);
  return [at(0), at(1), at(2)];
}

export function volume([x, y, z]: Triple): number {
  return x * y * z;
}

export function linear(offset: number, size: number): Placement {
  return { offset, rowPitch: size, slicePitch: size };
}

/** Places a region in memory of `byteLength` bytes, whose elements have `size` bytes each. */
export function place(box: Box = {}, region: Triple, size: number, byteLength: number, what: string): Placement {
  checkOptions(box, ['origin', 'rowPitch', 'slicePitch'], `the ${what} box`);
  const [x, y, z] = checkTriple(box.origin ?? [0], [0, 0, 0], `${what}.origin`);
  const rowPitch = checkCount(box.rowPitch ?? region[0], `${what}.rowPitch`, region[0]);
  const slicePitch = checkCount(box.slicePitch ?? rowPitch * region[1], `${what}.slicePitch`, rowPitch * region[1]);
  if (rowPitch > 0 && slicePitch % rowPitch !== 0) {
    throw mismatch(`${what}.slicePitch`, `a multiple of the row pitch, ${rowPitch}`, slicePitch);
  }
  const offset = (x + y * rowPitch + z * slicePitch) * size;
  const placement = { offset, rowPitch: rowPitch * size, slicePitch: slicePitch * size };
  const end = endOf(placement, extentOf(region, size));
  if (end > byteLength) {
    throw invalid(`The region ends at element ${end / size} of the ${what}, which has ${byteLength / size}.`);
  }
  return placement;
}

/** A region of elements as the seam counts it: bytes in a row, rows and slices. */
export function extentOf(region: Triple, size: number): Triple {
  return [region[0] * size, region[1], region[2]];
}

/** The first byte past a box. */
export function endOf({ offset, rowPitch, slicePitch }: Placement, extent: Triple): number {
  return volume(extent) === 0 ? 0 : offset + (extent[2] - 1) * slicePitch + (extent[1] - 1) * rowPitch + extent[0];
}

/** Whether two boxes with the same pitches share a byte, when one starts `distance` bytes after the other. */
export function overlap(distance: number, { rowPitch, slicePitch }: Placement, [bytes, rows, slices]: Triple): boolean {
  // They do if the distance is a step from one byte of a box to another. On each axis only the two nearest can be.
  const steps = (length: number, pitch: number, count: number) =>
    [Math.floor(length / pitch), Math.ceil(length / pitch)]
      .filter((step) => Math.abs(step) < count)
      .map((step) => length - step * pitch);
  return steps(distance, slicePitch, slices)
    .flatMap((rest) => steps(rest, rowPitch, rows))
    .some((rest) => Math.abs(rest) < bytes);
}
