// Routines on matrices. All of them rest on the general product.
import type { ComputeEvent, Queue } from '@sdk/core';
import { Arguments } from './arguments.js';
import { equals, ONE } from './job.js';
import { scaleMatrix } from './launch/finish.js';
import { mirror, multiply } from './launch/product.js';
import { applyTriangle } from './launch/triangular.js';
import type {
  Options,
  Transpose,
  WithA,
  WithAlpha,
  WithB,
  WithC,
  WithFactors,
  WithTriangle,
  WithTriangular,
} from './options.js';
import { readGemm } from './read-gemm.js';
import { readTriangular } from './read-triangular.js';
import { transpose } from './views.js';

type Routine<Given> = (queue: Queue, options: Options & WithA & Given) => ComputeEvent<void>;
type Sided = WithB & { m: number; n: number; side?: 'left' | 'right' };

export interface GemmOptions extends Options, WithA, WithB, WithC, WithFactors {
  m: number;
  n: number;
  k: number;
  transA?: Transpose;
  transB?: Transpose;
}

export interface GemmBatchedOptions extends GemmOptions {
  batch: number;
  /** From one matrix to the next. By default they follow each other, and 0 shares one factor among all products. */
  strideA?: number;
  strideB?: number;
  strideC?: number;
}

const readFactors = (read: Arguments) => ({ alpha: read.scalar('alpha', 1), beta: read.scalar('beta', 0) });

/** C = alpha * op(A) * op(B) + beta * C, where op(A) is m by k and op(B) is k by n. */
export function gemm(queue: Queue, options: GemmOptions): ComputeEvent<void> {
  const read = new Arguments('gemm', queue, options, 'a');
  const product = readGemm(read);
  return read.run('c', (job) => multiply(job, product));
}

/** `gemm` for each of `batch` evenly spaced matrices. */
export function gemmBatched(queue: Queue, options: GemmBatchedOptions): ComputeEvent<void> {
  const read = new Arguments('gemmBatched', queue, options, 'a');
  const product = readGemm(read, read.count('batch'));
  return read.run('c', (job) => multiply(job, product));
}

/** `gemm` for one triangle of a square C. */
export function gemmtr(queue: Queue, options: Omit<GemmOptions, 'm'> & WithTriangle): ComputeEvent<void> {
  const read = new Arguments('gemmtr', queue, options, 'a');
  const [n, k] = [read.extent('n'), read.extent('k')];
  const [a, b] = [read.operand('a', 'transA', n, k), read.operand('b', 'transB', k, n)];
  const product = { a, b, c: read.triangle('c', n, 'dense'), batch: 1, ...readFactors(read) };
  return read.run('c', (job) => multiply(job, product));
}

function symmetric(name: string, hermitian: boolean): Routine<Sided & WithC & WithFactors & WithTriangle> {
  return (queue, options) => {
    const read = new Arguments(name, queue, options, 'a', hermitian);
    const [m, n, left] = [read.extent('m'), read.extent('n'), read.choice('side', 'left', 'right') === 'left'];
    const a = read.triangle('a', left ? m : n, 'dense', hermitian);
    const [b, c, factors] = [read.matrix('b', m, n), read.matrix('c', m, n), readFactors(read)];
    return read.run('c', function* (job) {
      if (m * n === 0) return;
      const full = yield* mirror(job, a);
      yield* multiply(job, { ...factors, ...(left ? { a: full, b } : { a: b, b: full }), c, batch: 1 });
    });
  };
}

/** C = alpha * A * B + beta * C, or with B * A on the right side, for a symmetric A. */
export const symm = symmetric('symm', false);
/** As `symm`, for a Hermitian A. */
export const hemm = symmetric('hemm', true);

function update<Given>(
  name: string,
  hermitian: boolean,
  rank: 1 | 2,
): Routine<Given & WithC & WithTriangle & { n: number; k: number; trans?: Transpose }> {
  return (queue, options) => {
    const read = new Arguments(name, queue, options, 'a', hermitian);
    const { complex } = read.type;
    const [n, k] = [read.extent('n'), read.extent('k')];
    if (complex) read.choice('trans', 'none', hermitian ? 'conjugate' : 'transpose');
    const a = read.operand('a', 'trans', n, k);
    const b = rank === 2 ? read.operand('b', 'trans', n, k) : a;
    const c = read.triangle('c', n, 'dense', hermitian);
    const alpha = read.scalar('alpha', 1, complex && (rank === 2 || !hermitian));
    const beta = read.scalar('beta', 0, complex && !hermitian);
    return read.run('c', function* (job) {
      yield* multiply(job, { alpha, a, b: transpose(b, hermitian), beta, c, batch: 1 });
      if (rank === 1) return;
      const mirrored = hermitian ? ([alpha[0], -alpha[1]] as const) : alpha;
      yield* multiply(job, { alpha: mirrored, a: b, b: transpose(a, hermitian), beta: ONE, c, batch: 1 });
    });
  };
}

/** C = alpha * op(A) * transpose(op(A)) + beta * C, in one triangle, where op(A) is n by k. */
export const syrk = update<WithFactors>('syrk', false, 1);
/** C = alpha * op(A) * adjoint(op(A)) + beta * C, in one triangle. */
export const herk = update<WithFactors<number, number>>('herk', true, 1);
/** C = alpha * op(A) * transpose(op(B)) + alpha * op(B) * transpose(op(A)) + beta * C, in one triangle. */
export const syr2k = update<WithB & WithFactors>('syr2k', false, 2);
/** C = alpha * op(A) * adjoint(op(B)) + conjugate(alpha) * op(B) * adjoint(op(A)) + beta * C, in one triangle. */
export const her2k = update<WithB & WithAlpha & { beta?: number }>('her2k', true, 2);

function triangular(name: string, solve: boolean): Routine<Sided & WithAlpha & WithTriangular> {
  return (queue, options) => {
    const read = new Arguments(name, queue, options, 'a');
    const [m, n, left] = [read.extent('m'), read.extent('n'), read.choice('side', 'left', 'right') === 'left'];
    const { a, upper, unit } = readTriangular(read, left ? m : n, 'dense');
    const [b, alpha] = [read.matrix('b', m, n), read.scalar('alpha', 1)];
    return read.run('b', function* (job) {
      if (m * n === 0) return;
      yield* scaleMatrix(job, alpha, b);
      if (equals(alpha, 0)) return;
      if (left) yield* applyTriangle(job, { a, upper, unit }, b, solve);
      else yield* applyTriangle(job, { a: transpose(a), upper: !upper, unit }, transpose(b), solve);
    });
  };
}

/** B = alpha * op(A) * B, or alpha * B * op(A) on the right side, for a triangular A. */
export const trmm = triangular('trmm', false);
/** As `trmm`, with the inverse of op(A). */
export const trsm = triangular('trsm', true);
