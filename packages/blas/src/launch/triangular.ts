import type { Steps } from '@sdk/library';
import { type Job, ONE, roundUp } from '../job.js';
import { block, isPacked, type Matrix, matrixArguments, shapeArguments } from '../views.js';
import { multiply } from './product.js';

const NO_MACROS = {};

export interface Triangular {
  readonly a: Matrix;
  readonly upper: boolean;
  readonly unit: boolean;
}

/**
 * b = a * b or, with SOLVE, b = inverse(a) * b. The triangle is halved until it fits a work-group, so nearly all the work
 * is general products. Solving substitutes and never inverts a block, which would lose accuracy.
 */
export function* applyTriangle(job: Job, { a, upper, unit }: Triangular, b: Matrix, SOLVE: boolean): Steps {
  const [m, n] = [b.rows, b.columns];
  if (m * n === 0) return;
  const { localMemory, maxWorkGroupSize } = job.queue.device.limits;
  const long = n === 1 && job.profile.name === 'gpu' && 64 * 66 * job.size < localMemory;
  const BLOCK = long ? 64 : job.profile.name === 'gpu' && 32 * 41 * job.size < localMemory ? 32 : 16;
  if (m <= BLOCK) {
    const COLUMNS =
      n === 1 ? 1 : Math.min(job.profile.solveColumns, 2 ** Math.floor(Math.log2(maxWorkGroupSize / BLOCK)));
    const args = [m, n, +upper, +unit, ...matrixArguments(a), ...shapeArguments(a), ...matrixArguments(b)];
    return yield* job.launch(
      'triangular',
      NO_MACROS,
      { BLOCK, COLUMNS, SOLVE, PACKED: isPacked(a) },
      args,
      [n, 1],
      [COLUMNS, BLOCK],
    );
  }

  const cut = roundUp(m / 2, BLOCK);
  const half = (start: number, length: number) =>
    applyTriangle(
      job,
      { a: block(a, start, start, length, length), upper, unit },
      block(b, start, 0, length, n),
      SOLVE,
    );
  // The halves touch only within the band.
  const reach = upper ? a.highest : -a.lowest;
  const before = [cut - Math.min(cut, reach), Math.min(cut, reach)] as const;
  const after = [cut, Math.min(m - cut, reach)] as const;
  const [[top, rows], [left, columns]] = upper ? [before, after] : [after, before];

  // A solve needs the half that feeds the other to be finished, and a product needs it to be untouched.
  const topFirst = upper !== SOLVE;
  yield* topFirst ? half(0, cut) : half(cut, m - cut);
  yield* multiply(job, {
    alpha: [SOLVE ? -1 : 1, 0],
    a: block(a, top, left, rows, columns),
    b: block(b, left, 0, columns, n),
    beta: ONE,
    c: block(b, top, 0, rows, n),
    batch: 1,
  });
  yield* topFirst ? half(cut, m - cut) : half(0, cut);
}
