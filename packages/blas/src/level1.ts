// Routines on vectors.
import { type ArrayType, ComputeError, type ComputeEvent, type Queue } from '@sdk/core';
import { mismatch, wait } from '@sdk/library';
import { Arguments } from './arguments.js';
import { equals, ZERO } from './job.js';
import { map, type Reduction, reduce } from './launch/vectors.js';
import type { Complex, Options, Scalar, WithAlpha, WithResult, WithX, WithY } from './options.js';

export type VectorOptions = Options & WithX & { n: number };
export type VectorPairOptions = VectorOptions & WithY;

function readPair(name: string, queue: Queue, options: VectorPairOptions, useOfX: 'read' | 'written') {
  const read = new Arguments(name, queue, options, 'x');
  const n = read.count('n');
  const [x, y] = [read.vector('x', n, useOfX), read.vector('y', n, 'written')];
  // An item reads its elements before it writes them, so y may be exactly x.
  const same = read.startOf(x.buffer, x.offset) === read.startOf(y.buffer, y.offset) && x.step === y.step;
  return { read, x, y, output: same ? undefined : 'y' };
}

/** y = x. */
export function copy(queue: Queue, options: VectorPairOptions): ComputeEvent<void> {
  const { read, x, y, output } = readPair('copy', queue, options, 'read');
  return read.run(output, (job) => map(job, 'COPY', x, y));
}

/** Exchanges x and y. */
export function swap(queue: Queue, options: VectorPairOptions): ComputeEvent<void> {
  const { read, x, y, output } = readPair('swap', queue, options, 'written');
  return read.run(output, (job) => map(job, 'SWAP', x, y));
}

/** x = alpha * x. */
export function scal(queue: Queue, options: VectorOptions & { alpha: Scalar }): ComputeEvent<void> {
  const read = new Arguments('scal', queue, options, 'x');
  const [x, alpha] = [read.vector('x', read.count('n'), 'written'), read.scalar('alpha')];
  return read.run('x', (job) => map(job, 'SCALE', x, x, [alpha, ZERO, ZERO, ZERO]));
}

/** y += alpha * x. */
export function axpy(queue: Queue, options: VectorPairOptions & WithAlpha): ComputeEvent<void> {
  const { read, x, y, output } = readPair('axpy', queue, options, 'read');
  const alpha = read.scalar('alpha', 1);
  return read.run(output, function* (job) {
    if (!equals(alpha, 0)) yield* map(job, 'ADD', x, y, [ZERO, ZERO, alpha, ZERO]);
  });
}

/** (x, y) = (c * x + s * y, c * y - conjugate(s) * x). */
export function rot(queue: Queue, options: VectorPairOptions & { c: number; s: Scalar }): ComputeEvent<void> {
  const { read, x, y } = readPair('rot', queue, options, 'written');
  const [c, s] = [read.scalar('c', undefined, false), read.scalar('s')];
  return read.run('y', (job) => map(job, 'ROTATE', x, y, [c, s, [-s[0], s[1]], c]));
}

/** Applies the modified rotation that `rotmg` gives: `param` is `[flag, h11, h21, h12, h22]`. */
export function rotm(queue: Queue, options: VectorPairOptions & { param: ArrayLike<number> }): ComputeEvent<void> {
  const { read, x, y } = readPair('rotm', queue, options, 'written');
  const param = Array.from((read.get('param') ?? []) as ArrayLike<number>);
  if (param.length !== 5 || param.some((one) => typeof one !== 'number') || ![-2, -1, 0, 1].includes(param[0]!)) {
    throw mismatch(read.what('param'), 'five numbers, of which the first is -2, -1, 0 or 1', read.get('param'));
  }
  const [flag, h11, h21, h12, h22] = param as [number, number, number, number, number];
  const entries = flag === 0 ? [1, h12, h21, 1] : flag === 1 ? [h11, 1, -1, h22] : [h11, h12, h21, h22];
  const factors = read.round('param', entries).map((entry): Complex => [entry, 0]);
  return read.run('y', function* (job) {
    if (flag !== -2) yield* map(job, 'ROTATE', x, y, factors);
  });
}

/** Gives its value, or with `result` writes it there and gives nothing. */
export interface Reducer<Given, Value> {
  (queue: Queue, options: Given & WithResult): ComputeEvent<void>;
  (queue: Queue, options: Given): ComputeEvent<Value>;
}

export type Dot = Reducer<VectorPairOptions & { complex: true }, Complex> &
  Reducer<VectorPairOptions & { complex?: false }, number> &
  Reducer<VectorPairOptions, Scalar>;
export type ComplexDot = Reducer<VectorPairOptions & { complex?: true }, Complex> & Dot;

interface Traits {
  readonly complex?: boolean;
  readonly conjugate?: boolean;
  /** The type of the result, if not that of x. */
  readonly outcome?: ArrayType;
  /** The option whose value is added to the result. */
  readonly addend?: string;
}

function reducer<Routine>(name: string, operation: Reduction, traits: Traits = {}): Routine {
  return ((queue: Queue, options: VectorOptions) => {
    const read = new Arguments(name, queue, options, 'x', traits.complex);
    const n = read.count('n');
    const x = { ...read.vector('x', n), conjugate: traits.conjugate ?? false };
    const y = operation.endsWith('DOT') ? read.vector('y', n) : x;
    if (operation === 'WIDE_DOT') checkWide(name, queue, read);
    const addend = traits.addend ? read.scalar(traits.addend, 0)[0] : 0;

    const type = traits.outcome ?? x.buffer.arrayType;
    const parts = operation === 'DOT' && read.type.complex ? 2 : 1;
    const given = read.get('result') !== undefined;
    const offset = given ? read.count('offsetResult', 0) : 0;
    const result = given ? read.buffer('result', offset + 1, [type], parts) : undefined;
    return read.run(undefined, function* (job) {
      const buffer = result ?? job.scratch('result', 4).as(type);
      yield* reduce(job, operation, x, y, {
        buffer,
        offset,
        addend,
        outcome: type === Float64Array ? 'double' : 'float',
      });
      if (result) return undefined;
      const value = yield* wait(job.queue.read(buffer, { length: parts }));
      return parts === 2 ? [value[0], value[1]] : value[0];
    });
  }) as Routine;
}

function checkWide(name: string, queue: Queue, { type }: Arguments): void {
  if (type.real !== 'float' || type.complex)
    throw mismatch(`${name}: x`, 'real floats', type.complex ? 'complex' : 'doubles');
  if (!queue.device.features.has('fp64')) {
    throw new ComputeError(
      'UNSUPPORTED',
      `${name} sums in doubles, which ${queue.device.name} does not support. Use dot.`,
    );
  }
}

/** The sum of x[i] * y[i]. */
export const dot = reducer<Dot>('dot', 'DOT');
export const dotu = reducer<ComplexDot>('dotu', 'DOT', { complex: true });
/** The sum of conjugate(x[i]) * y[i]. */
export const dotc = reducer<ComplexDot>('dotc', 'DOT', { complex: true, conjugate: true });
/** The dot product of floats, summed in doubles and given as a double. */
export const dsdot = reducer<Reducer<VectorPairOptions, number>>('dsdot', 'WIDE_DOT', { outcome: Float64Array });
/** `sb` plus the dot product of floats, summed in doubles and rounded to a float. */
export const sdsdot = reducer<Reducer<VectorPairOptions & { sb?: number }, number>>('sdsdot', 'WIDE_DOT', {
  addend: 'sb',
});
/** The Euclidean length, with no overflow or underflow on the way. */
export const nrm2 = reducer<Reducer<VectorOptions, number>>('nrm2', 'NORM');
/** The sum of the absolute values of all real and imaginary parts. */
export const asum = reducer<Reducer<VectorOptions, number>>('asum', 'ABSOLUTE_SUM');
/** The first index, from 0, with the largest |real| + |imaginary|. It is -1 for an empty vector. */
export const iamax = reducer<Reducer<VectorOptions, number>>('iamax', 'LARGEST', { outcome: Int32Array });
