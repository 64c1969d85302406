// Routines on a matrix and vectors. Each family is written once, for dense, banded and packed storage.
import type { ComputeEvent, Queue } from '@sdk/core';
import { Arguments, type Storage } from './arguments.js';
import { ONE, ZERO } from './job.js';
import { matrixVector, rankUpdate } from './launch/matrix-vector.js';
import { symmetricVector } from './launch/symmetric-vector.js';
import { applyTriangle } from './launch/triangular.js';
import { map } from './launch/vectors.js';
import type {
  Options,
  Transpose,
  WithA,
  WithAlpha,
  WithFactors,
  WithPackedA,
  WithTriangle,
  WithTriangular,
  WithX,
  WithY,
} from './options.js';
import { readTriangular } from './read-triangular.js';
import { asColumn, contiguous, strict } from './views.js';

type Routine<Given> = (queue: Queue, options: Options & WithX & Given & { n: number }) => ComputeEvent<void>;
type Stored = { dense: WithA; banded: WithA & { k: number }; packed: WithPackedA };
type General = WithA & WithY & WithFactors & { m: number; transA?: Transpose };

function general(name: string, banded: boolean): Routine<General> {
  return (queue, options) => {
    const read = new Arguments(name, queue, options, 'a');
    const [m, n] = [read.extent('m'), read.extent('n')];
    const stored = banded ? read.band(m, n, read.extent('kl'), read.extent('ku')) : read.matrix('a', m, n);
    const a = read.transposed('transA', stored);
    const [x, y] = [read.vector('x', a.columns), read.vector('y', a.rows, 'written')];
    const [alpha, beta] = [read.scalar('alpha', 1), read.scalar('beta', 0)];
    return read.run('y', (job) => matrixVector(job, alpha, a, x, beta, y));
  };
}

/** y = alpha * op(A) * x + beta * y, where A is m by n. */
export const gemv = general('gemv', false);
/** As `gemv`, for a band of `kl` diagonals below the main one and `ku` above. */
export const gbmv: Routine<General & { kl: number; ku: number }> = general('gbmv', true);

function symmetric<S extends Storage>(
  name: string,
  storage: S,
  hermitian: boolean,
): Routine<Stored[S] & WithY & WithFactors & WithTriangle> {
  return (queue, options) => {
    const read = new Arguments(name, queue, options, 'a', hermitian);
    const n = read.extent('n');
    const a = read.triangle('a', n, storage, hermitian);

    const [x, y] = [read.vector('x', n), read.vector('y', n, 'written')];
    const [alpha, beta] = [read.scalar('alpha', 1), read.scalar('beta', 0)];
    return read.run('y', (job) => symmetricVector(job, alpha, a, x, beta, y));
  };
}

/** y = alpha * A * x + beta * y, for a symmetric A. */
export const symv = symmetric('symv', 'dense', false);
export const sbmv = symmetric('sbmv', 'banded', false);
export const spmv = symmetric('spmv', 'packed', false);
/** y = alpha * A * x + beta * y, for a Hermitian A. */
export const hemv = symmetric('hemv', 'dense', true);
export const hbmv = symmetric('hbmv', 'banded', true);
export const hpmv = symmetric('hpmv', 'packed', true);

function triangular<S extends Storage>(name: string, storage: S, solve: boolean): Routine<Stored[S] & WithTriangular> {
  return (queue, options) => {
    const read = new Arguments(name, queue, options, 'a');
    const n = read.extent('n');
    const triangle = readTriangular(read, n, storage);
    const x = read.vector('x', n, 'written');
    return read.run('x', function* (job) {
      if (solve) return yield* applyTriangle(job, triangle, asColumn(x), true);
      const { a, upper, unit } = triangle;
      const original = contiguous(job.scratch('original', n), n);
      yield* map(job, 'COPY', x, original);
      yield* matrixVector(job, ONE, unit ? strict(a, upper) : a, original, unit ? ONE : ZERO, x);
    });
  };
}

/** x = op(A) * x, for a triangular A. */
export const trmv = triangular('trmv', 'dense', false);
export const tbmv = triangular('tbmv', 'banded', false);
export const tpmv = triangular('tpmv', 'packed', false);
/** x = inverse(op(A)) * x, for a triangular A. */
export const trsv = triangular('trsv', 'dense', true);
export const tbsv = triangular('tbsv', 'banded', true);
export const tpsv = triangular('tpsv', 'packed', true);

function outer(name: string, complex: boolean, conjugate: boolean): Routine<WithA & WithY & WithAlpha & { m: number }> {
  return (queue, options) => {
    const read = new Arguments(name, queue, options, 'a', complex);
    const a = read.matrix('a', read.extent('m'), read.extent('n'));
    const [x, y, alpha] = [read.vector('x', a.rows), read.vector('y', a.columns), read.scalar('alpha', 1)];
    return read.run('a', (job) => rankUpdate(job, alpha, x, { ...y, conjugate }, a));
  };
}

/** A += alpha * x * transpose(y). */
export const ger = outer('ger', false, false);
export const geru = outer('geru', true, false);
/** A += alpha * x * adjoint(y). */
export const gerc = outer('gerc', true, true);

function update<Given>(name: string, storage: Storage, hermitian: boolean, rank: 1 | 2): Routine<Given & WithTriangle> {
  return (queue, options) => {
    const read = new Arguments(name, queue, options, 'a', hermitian);
    const n = read.extent('n');
    const [a, x] = [read.triangle('a', n, storage, hermitian), read.vector('x', n)];
    const y = { ...(rank === 2 ? read.vector('y', n) : x), conjugate: hermitian };
    const alpha = read.scalar('alpha', 1, read.type.complex && (rank === 2 || !hermitian));
    return read.run('a', (job) => rankUpdate(job, alpha, x, y, a, rank === 2));
  };
}

/** A += alpha * x * transpose(x), in one triangle. */
export const syr = update<WithA & WithAlpha>('syr', 'dense', false, 1);
export const spr = update<WithPackedA & WithAlpha>('spr', 'packed', false, 1);
/** A += alpha * x * adjoint(x), in one triangle. */
export const her = update<WithA & WithAlpha<number>>('her', 'dense', true, 1);
export const hpr = update<WithPackedA & WithAlpha<number>>('hpr', 'packed', true, 1);
/** A += alpha * x * transpose(y) + alpha * y * transpose(x), in one triangle. */
export const syr2 = update<WithA & WithY & WithAlpha>('syr2', 'dense', false, 2);
export const spr2 = update<WithPackedA & WithY & WithAlpha>('spr2', 'packed', false, 2);
/** A += alpha * x * adjoint(y) + conjugate(alpha) * y * adjoint(x), in one triangle. */
export const her2 = update<WithA & WithY & WithAlpha>('her2', 'dense', true, 2);
export const hpr2 = update<WithPackedA & WithY & WithAlpha>('hpr2', 'packed', true, 2);
