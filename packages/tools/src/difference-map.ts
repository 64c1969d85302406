// Where in an array two devices differ, as a small picture.
import { distance, finiteMagnitude } from './difference.js';
import type { BufferArgument, Job } from './job.js';

export interface DifferenceMap {
  /** The array as rows of elements. The last row may be short. */
  readonly rowLength: number;
  readonly rows: number;
  /** How many elements a cell covers each way, and how many cells there are. */
  readonly cell: readonly [across: number, down: number];
  readonly width: number;
  readonly height: number;
  /** The largest finite magnitude in the reference. */
  readonly scale: number;
  /** The largest absolute difference in each cell, row by row. */
  readonly errors: readonly number[];
}

const MOST_CELLS = 96;

/** The rows of the buffer's own shape, or of a range that it has a whole number of elements for. Otherwise a square's. */
export function rowLengthOf(job: Job, index: number): number {
  const { length, shape = [] } = job.args[index] as BufferArgument & { shape?: readonly number[] };
  // A shape such as (n, 4) is a list of vectors.
  if (shape.length > 2 || shape[1]! > 16) return length / shape[0]!;
  const [width, ...rest] = [job.global].flat();
  const rows = rest.reduce((count, extent) => count * extent, 1);
  return rows > 1 && length % (width! * rows) === 0 ? length / rows : 2 ** Math.ceil(Math.log2(length) / 2);
}

export function mapDifferences(
  expected: ArrayLike<number | bigint>,
  actual: ArrayLike<number | bigint>,
  rowLength: number,
): DifferenceMap {
  const rows = Math.ceil(expected.length / rowLength);
  const cell = [Math.ceil(rowLength / MOST_CELLS), Math.ceil(rows / MOST_CELLS)] as const;
  const [width, height] = [Math.ceil(rowLength / cell[0]), Math.ceil(rows / cell[1])];
  const errors = new Float64Array(width * height);
  let scale = 0;
  for (let index = 0; index < expected.length; index++) {
    scale = Math.max(scale, finiteMagnitude(expected[index]!));
    const error = distance(expected[index]!, actual[index]!);
    if (error === 0) continue;
    const at = Math.floor(index / rowLength / cell[1]) * width + Math.floor((index % rowLength) / cell[0]);
    errors[at] = Math.max(errors[at]!, error);
  }
  return { rowLength, rows, cell, width, height, scale, errors: [...errors] };
}
