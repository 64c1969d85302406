import type { DeviceBuffer } from '@sdk/core';
import type { Steps } from '@sdk/library';
import { equals, type Job, ZERO } from '../job.js';
import type { Complex } from '../options.js';
import { hasContiguousRows, type Matrix, matrixArguments, shapeArguments, transpose } from '../views.js';

/** Where a product goes: `c = alpha * product + beta * c`, for each of `batch` matrices. */
export interface Result {
  readonly alpha: Complex;
  readonly beta: Complex;
  readonly c: Matrix;
  readonly batch: number;
}

/** The arguments of RESULT in kernels/blas/result.h. */
export function resultArguments(job: Job, { alpha, beta, c }: Result) {
  return [c.rows, c.columns, job.scalar(alpha), job.scalar(beta), ...matrixArguments(c), ...shapeArguments(c)];
}

const ONE_ROW = { COLUMNS: 64, ROWS: 1 };
const NARROW = { COLUMNS: 8, ROWS: 8 };

/** The profile's grid, made narrower and taller for a matrix of few columns. */
export function gridFor({ profile: { grid } }: Job, columns: number) {
  return columns > 16 ? grid : NARROW;
}

/** `partials` has `parts` dense matrices for each of the batch, whose sum is the product. */
export function* finish(job: Job, result: Result, partials: DeviceBuffer, parts: number): Steps {
  const { c, batch } = result;
  const grid = c.rows === 1 ? ONE_ROW : gridFor(job, c.columns);
  const args = [...resultArguments(job, result), partials, parts];
  yield* job.launch('finish', grid, {}, args, [c.columns, c.rows, batch], [grid.COLUMNS, grid.ROWS]);
}

/** c = factor * c, where a factor of zero clears NaN too. */
export function* scaleMatrix(job: Job, factor: Complex, c: Matrix, batch = 1): Steps {
  if (equals(factor, 1)) return;
  const result = { alpha: ZERO, beta: factor, c: hasContiguousRows(c) && c.columns > 1 ? c : transpose(c), batch };
  yield* finish(job, result, job.scratch('partials', 1), 0);
}
