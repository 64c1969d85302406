// The seam places a box at any offset with any pitches. Drivers want rows that stay within their pitch, slices that
// are whole rows apart, and equal pitches for a copy within one buffer.
import type { Placement, Triple } from '@sdk/core/backend';

export type BoxPair = readonly [first: Placement, second: Placement, extent: Triple];

/** Boxes that a driver accepts, which together cover the pair given. Contiguous ones become a single row. */
export function splitBoxes(pair: BoxPair, sameBuffer: boolean): BoxPair[] {
  const [first, second, [width, rows, slices]] = pair;
  const both = (test: (placement: Placement) => boolean) => test(first) && test(second);
  const part = (shift: (placement: Placement) => number, extent: Triple) => {
    const moved = (placement: Placement) => ({ ...placement, offset: placement.offset + shift(placement) });
    return splitBoxes([moved(first), moved(second), extent], sameBuffer);
  };
  const each = (count: number, pitch: 'rowPitch' | 'slicePitch', extent: Triple) =>
    Array.from({ length: count }, (_, index) => part((placement) => index * placement[pitch], extent)).flat();

  if (rows === 1 && slices === 1) return [pair];
  if (rows === 1) {
    const asRows = (placement: Placement) => ({ ...placement, rowPitch: placement.slicePitch });
    return splitBoxes([asRows(first), asRows(second), [width, slices, 1]], sameBuffer);
  }
  if (both(({ rowPitch }) => rowPitch === width)) return part(() => 0, [width * rows, 1, slices]);

  const rowsFit = ({ offset, rowPitch, slicePitch }: Placement) =>
    slicePitch % rowPitch === 0 && Math.floor((offset % slicePitch) / rowPitch) + rows <= slicePitch / rowPitch;
  if (slices > 1 && (sameBuffer || !both(rowsFit))) return each(slices, 'slicePitch', [width, rows, 1]);
  if (sameBuffer && first.rowPitch !== second.rowPitch) return each(rows, 'rowPitch', [width, 1, 1]);

  const room = Math.min(...[first, second].map(({ offset, rowPitch }) => rowPitch - (offset % rowPitch)));
  if (room >= width) return [pair];
  return [...part(() => 0, [room, rows, slices]), ...part(() => room, [width - room, rows, slices])];
}

/** A box from `splitBoxes` as OpenCL takes it: an origin, then the row and slice pitches. */
export function locate({ offset, rowPitch, slicePitch }: Placement, [, rows, slices]: Triple): number[] {
  if (rows === 1) return [offset, 0, 0, 0, 0];
  const [x, row] = [offset % rowPitch, Math.floor(offset / rowPitch)];
  if (slices === 1) return [x, row, 0, rowPitch, rowPitch * (row + rows)];
  const rowsInSlice = slicePitch / rowPitch;
  return [x, row % rowsInSlice, Math.floor(row / rowsInSlice), rowPitch, slicePitch];
}
