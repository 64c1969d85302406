import type { Steps } from '@sdk/library';
import { divideUp, equals, type Job, ONE, ZERO } from '../job.js';
import type { Complex } from '../options.js';
import { computeUnits } from '../settings.js';
import {
  asColumn,
  contiguous,
  hasContiguousRows,
  isPacked,
  isShaped,
  type Matrix,
  matrixArguments,
  shapeArguments,
  transpose,
  type Vector,
  vectorArguments,
} from '../views.js';
import { finish, gridFor, scaleMatrix } from './finish.js';
import { haveUnitSteps } from './vectors.js';

/** Below this many elements, a second launch costs more than idle compute units do. */
const WORTH_SPLITTING = 2 ** 17;

/** y = alpha * a * x + beta * y. As in the reference BLAS, an empty matrix leaves y alone. */
export function* matrixVector(job: Job, alpha: Complex, a: Matrix, x: Vector, beta: Complex, y: Vector): Steps {
  if (a.rows === 0 || a.columns === 0) return;
  if (equals(alpha, 0)) return yield* scaleMatrix(job, beta, asColumn(y));
  const { longRows, shortRows, columns, columnSpan, groupsPerUnit } = job.profile;
  const ALONG_ROWS = hasContiguousRows(a);
  const width = Math.min(a.columns, a.highest - a.lowest + 1);
  const sweep = !ALONG_ROWS ? columns : width >= 2 * longRows.LANES ? longRows : shortRows;
  const { ROWS, LANES, EACH } = sweep;
  const groups = divideUp(a.rows, ROWS);

  const wanted = Math.max((computeUnits(job.queue) * groupsPerUnit) / groups, ALONG_ROWS ? 1 : width / columnSpan);
  const most = a.rows * width < WORTH_SPLITTING ? 1 : Math.min(width / (4 * LANES * EACH), 256);
  const parts = Math.max(1, Math.floor(Math.min(wanted, most)));
  const target = parts === 1 ? y : contiguous(job.scratch('partials', parts * a.rows), a.rows);
  const factors = (parts === 1 ? [alpha, beta] : [ONE, ZERO]).map(job.scalar);

  const flags = { ALONG_ROWS, PACKED: isPacked(a), UNIT_STEPS: haveUnitSteps(x, target) };
  const matrix = [...matrixArguments(a), ...shapeArguments(a)];
  const args = [a.rows, a.columns, ...factors, ...matrix, ...vectorArguments(x), ...vectorArguments(target)];
  const local = ALONG_ROWS ? ([LANES, ROWS] as const) : ([ROWS, LANES] as const);
  yield* job.launch('matrix_vector', sweep, flags, args, [groups * local[0], parts * local[1]], local);
  if (parts > 1) yield* finish(job, { alpha, beta, c: transpose(asColumn(y)), batch: 1 }, target.buffer, parts);
}

/** a += alpha * x * transpose(y). With MIRRORED, that product's transpose is added too, conjugated if a is Hermitian. */
export function* rankUpdate(job: Job, alpha: Complex, x: Vector, y: Vector, a: Matrix, MIRRORED = false): Steps {
  if (a.rows === 0 || a.columns === 0 || equals(alpha, 0)) return;
  if (!hasContiguousRows(a)) [a, x, y] = [transpose(a), y, x];
  const grid = gridFor(job, a.columns);
  const EACH = job.profile.updateRows;
  const flags = {
    EACH,
    MIRRORED,
    SHAPED: isShaped(a),
    PACKED: isPacked(a),
    UNIT_STEPS: haveUnitSteps(x, y),
  };
  const matrix = [...matrixArguments(a), ...shapeArguments(a)];
  const args = [a.rows, a.columns, job.scalar(alpha), ...matrix, ...vectorArguments(x), ...vectorArguments(y)];
  yield* job.launch('rank_update', grid, flags, args, [a.columns, divideUp(a.rows, EACH)], [grid.COLUMNS, grid.ROWS]);
}
