import type { Steps } from '@sdk/library';
import { divideUp, equals, type Job, ONE } from '../job.js';
import type { Complex } from '../options.js';
import {
  hasContiguousRows,
  isPacked,
  type Matrix,
  matrixArguments,
  shapeArguments,
  strict,
  transpose,
  type Vector,
  vectorArguments,
} from '../views.js';
import { matrixVector } from './matrix-vector.js';
import { haveUnitSteps } from './vectors.js';

const TILE = { GROUP: 128, SPAN: 2048 };
/** An item's sums take this many bytes of registers, and then of local memory. */
const SUM_BYTES = 128;

/** y = alpha * A * x + beta * y, for the symmetric or Hermitian matrix of which `a` is a triangle. */
export function* symmetricVector(job: Job, alpha: Complex, a: Matrix, x: Vector, beta: Complex, y: Vector): Steps {
  const n = a.rows;
  const fits = (TILE.GROUP + 2) * SUM_BYTES <= job.queue.device.limits.localMemory;
  const isWholeTriangle = a.highest - a.lowest >= n - 1;
  if (job.profile.name !== 'gpu' || !fits || !isWholeTriangle || n === 0 || equals(alpha, 0)) {
    yield* matrixVector(job, alpha, a, x, beta, y);
    if (a.highest === a.lowest) return;
    return yield* matrixVector(job, alpha, transpose(strict(a, a.highest > 0), a.realDiagonal), x, ONE, y);
  }

  const rows = hasContiguousRows(a) ? a : transpose(a, a.realDiagonal);
  const flags = { ROWS: SUM_BYTES / job.size, PACKED: isPacked(a), UNIT_STEPS: haveUnitSteps(x, y) };
  const [parts, bands] = [divideUp(n, TILE.SPAN), divideUp(n, flags.ROWS)];
  const sums = [job.scratch('row sums', parts * n), job.scratch('column sums', bands * n)];
  const shape = shapeArguments(rows);
  const first = [n, ...matrixArguments(rows), ...shape, ...vectorArguments(x), ...sums];
  yield* job.launch('symmetric_vector', TILE, flags, first, [parts * TILE.GROUP, bands], [TILE.GROUP, 1]);
  const second = [n, job.scalar(alpha), job.scalar(beta), ...shape, ...vectorArguments(y), parts, ...sums];
  yield* job.launch('gather_sums', TILE, flags, second, [n, 8], [32, 8]);
}
