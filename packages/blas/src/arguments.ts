// Turns a routine's options into checked views. The options that a routine reads are the ones that it accepts.
import {
  type ArrayType,
  type CommandOptions,
  ComputeError,
  type ComputeEvent,
  type DeviceBuffer,
  type Queue,
} from '@sdk/core';
import {
  checkBoolean,
  checkBuffer,
  checkCall,
  checkChoice,
  checkCount,
  command,
  invalid,
  mismatch,
  type Steps,
} from '@sdk/library';
import { createJob, type ElementType, type Job } from './job.js';
import type { Complex } from './options.js';
import { collide, type Region } from './overlap.js';
import { dense, type Matrix, transpose, triangleNumber, type Vector } from './views.js';

/** Kernels index with `int`. The margin lets them step a tile past the end, and add a row to a column. */
const MOST_ELEMENTS = 2 ** 31 - 2 ** 20;
const MOST_EXTENT = 2 ** 30 - 2 ** 20;

export type Storage = 'dense' | 'banded' | 'packed';
type MatrixName = 'a' | 'b' | 'c';
type VectorName = 'x' | 'y';

const NO_OPTIONS = {};

// Written out, since a key that is put together at each call is slow to look up.
const OFFSET = { a: 'offsetA', b: 'offsetB', c: 'offsetC', x: 'offsetX', y: 'offsetY' };
const LEADING = { a: 'lda', b: 'ldb', c: 'ldc' };
const STRIDE = { a: 'strideA', b: 'strideB', c: 'strideC' };
const INCREMENT = { x: 'incX', y: 'incY' };

export class Arguments {
  readonly type: ElementType;
  readonly #name: string;
  readonly #queue: Queue;
  readonly #options: Record<string, unknown>;
  readonly #arrayType: ArrayType;
  readonly #keys: string[] = [];
  readonly #regions = new Map<string, Region>();
  readonly #buffers: DeviceBuffer[] = [];

  /** The buffer named `first` sets the precision. */
  constructor(name: string, queue: Queue, options: CommandOptions, first: string, complex = false) {
    checkCall(name, queue, typeof options === 'object' && options ? NO_OPTIONS : options, []);
    this.#name = name;
    this.#queue = queue;
    this.#options = (options ?? {}) as Record<string, unknown>;
    this.#arrayType = checkBuffer(queue, this.get(first), this.what(first), [Float32Array, Float64Array]).arrayType;
    this.type = {
      real: this.#arrayType === Float32Array ? 'float' : 'double',
      complex: checkBoolean(this.get('complex', complex), this.what('complex')),
    };
  }

  what(key: string): string {
    return `${this.#name}: ${key}`;
  }

  get(key: string, fallback?: unknown): unknown {
    this.#keys.push(key);
    const value = this.#options[key];
    return value === undefined ? fallback : value;
  }

  count(key: string, fallback?: number, most = MOST_ELEMENTS): number {
    const value = checkCount(this.get(key, fallback), this.what(key));
    if (value <= most) return value;
    throw new ComputeError('UNSUPPORTED', `${this.what(key)} is ${value}, and the most is ${most}.`);
  }

  /** A dimension of a matrix. */
  extent(key: string): number {
    return this.count(key, undefined, MOST_EXTENT);
  }

  /** The first choice is the default. */
  choice<const Choice extends string>(key: string, ...choices: Choice[]): Choice {
    return checkChoice(this.get(key, choices[0]), choices, this.what(key));
  }

  scalar(key: string, fallback?: number, complex = this.type.complex): Complex {
    const value = this.get(key, fallback);
    const parts = complex && Array.isArray(value) && value.length === 2 ? value : [value, 0];
    if (parts.some((part) => typeof part !== 'number')) {
      throw mismatch(this.what(key), complex ? 'a number or [real, imaginary]' : 'a number', value);
    }
    return this.round(key, parts) as [number, number];
  }

  /** Rounds as the kernel will, so that the host and the device agree on what is zero. */
  round(key: string, values: number[]): number[] {
    const rounded = values.map(this.type.real === 'float' ? Math.fround : Number);
    if (rounded.every((value, at) => Number.isFinite(value) === Number.isFinite(values[at]))) return rounded;
    throw invalid(`${this.what(key)} is too large for a float.`);
  }

  /** A buffer with at least `length` elements, each `parts` numbers long. */
  buffer(key: string, length: number, types = [this.#arrayType], parts = this.type.complex ? 2 : 1): DeviceBuffer {
    const buffer = checkBuffer(this.#queue, this.get(key), this.what(key), types, length * parts);
    if (length > MOST_ELEMENTS) {
      throw new ComputeError(
        'UNSUPPORTED',
        `${this.what(key)} spans ${length} elements, and the most is ${MOST_ELEMENTS}.`,
      );
    }
    this.#buffers.push(buffer);
    return buffer;
  }

  /** An offset in a buffer, as one in its whole allocation. */
  startOf(buffer: DeviceBuffer, offset: number): number {
    return buffer.byteOffset / (this.#arrayType.BYTES_PER_ELEMENT * (this.type.complex ? 2 : 1)) + offset;
  }

  #cover(key: MatrixName | VectorName, lines: number, width: number, pitch: number, beyond = 0) {
    const offset = this.count(OFFSET[key], 0);
    const buffer = this.buffer(key, lines * width === 0 ? 0 : offset + (lines - 1) * pitch + width + beyond);
    const region = { buffer, offset, start: this.startOf(buffer, offset), lines, width, pitch };
    this.#regions.set(key, region);
    return region;
  }

  /** A vector that is only read may have an increment of zero. */
  vector(key: VectorName, length: number, use: 'read' | 'written' = 'read'): Vector {
    const name = INCREMENT[key];
    const step = this.get(name, 1) as number;
    if (!Number.isInteger(step) || Math.abs(step) > MOST_ELEMENTS || (step === 0 && use === 'written')) {
      throw mismatch(this.what(name), `a whole number${use === 'written' ? ' other than 0' : ''}, within 2^31`, step);
    }
    const pitch = Math.abs(step);
    const { buffer, offset } = pitch === 1 ? this.#cover(key, 1, length, 1) : this.#cover(key, length, 1, pitch);
    return { buffer, length, offset: offset + Math.max(0, (1 - length) * step), step, conjugate: false };
  }

  #rowMajor(): boolean {
    return this.choice('layout', 'row-major', 'column-major') === 'row-major';
  }

  #leading(key: MatrixName, width: number): number {
    const pitch = this.count(LEADING[key], width);
    if (pitch < width) throw invalid(`${this.what(LEADING[key])} must be at least ${width}, but is ${pitch}.`);
    return pitch;
  }

  /** A dense matrix, or `batch` of them. */
  matrix(key: MatrixName, rows: number, columns: number, batch?: number): Matrix {
    const rowMajor = this.#rowMajor();
    const [lines, width] = rowMajor ? [rows, columns] : [columns, rows];
    const pitch = this.#leading(key, width);
    const stride = STRIDE[key];
    const batchStep = batch === undefined ? 0 : this.count(stride, lines * pitch);
    const region = this.#cover(key, batch === 0 ? 0 : lines, width, pitch, ((batch ?? 1) - 1) * batchStep);
    // Only a stride under one matrix's span can bring two of them together.
    for (let later = 1; key === 'c' && later < (batch ?? 1) && later * batchStep < lines * pitch; later++) {
      if (collide(region, { ...region, start: region.start + later * batchStep })) {
        throw invalid(`${this.what(stride)} is ${batchStep}, which makes the matrices of c overlap.`);
      }
    }
    const view = dense(region.buffer, lines, width, region.offset, pitch, batchStep);
    return rowMajor ? view : transpose(view);
  }

  /** The matrix that is `rows` by `columns` once the option `trans` is applied. */
  operand(key: MatrixName, trans: string, rows: number, columns: number, batch?: number): Matrix {
    if (this.get(trans, 'none') === 'none') return this.matrix(key, rows, columns, batch);
    return this.transposed(trans, this.matrix(key, columns, rows, batch));
  }

  transposed(trans: string, a: Matrix): Matrix {
    const choice = this.choice(trans, 'none', 'transpose', 'conjugate');
    return choice === 'none' ? a : transpose(a, choice === 'conjugate');
  }

  /** Each row, or in column-major layout each column, has its part of the band, with the diagonals aligned. */
  band(rows: number, columns: number, below: number, above: number): Matrix {
    const rowMajor = this.#rowMajor();
    const [lines, width, before, after] = rowMajor ? [rows, columns, below, above] : [columns, rows, above, below];
    const pitch = this.#leading('a', below + above + 1);
    const { buffer, offset } = this.#cover('a', width && lines, below + above + 1, pitch);
    const limits = { lowest: -Math.min(before, lines), highest: Math.min(after, width) };
    const view = {
      ...dense(buffer, lines, width),
      ...limits,
      offset: offset + before,
      rowStep: pitch - 1,
      batchStep: 0,
    };
    return rowMajor ? view : transpose(view);
  }

  upper(): boolean {
    return this.choice('uplo', 'lower', 'upper') === 'upper';
  }

  /** The triangle that `uplo` names. */
  triangle(key: MatrixName, n: number, storage: Storage, realDiagonal = false): Matrix {
    const upper = this.upper();
    if (storage === 'banded') {
      const k = this.extent('k');
      return { ...this.band(n, n, upper ? 0 : k, upper ? k : 0), realDiagonal };
    }
    const whole = storage === 'dense' ? this.matrix(key, n, n) : this.#packed(n, upper);
    // The other triangle may hold another argument, so only the first element is sure to be this one's.
    this.#regions.set(key, { ...this.#regions.get(key)!, lines: 1, width: Math.min(n, 1) });
    return { ...whole, realDiagonal, ...(upper ? { lowest: 0 } : { highest: 0 }) };
  }

  #packed(n: number, upper: boolean): Matrix {
    const rowMajor = this.#rowMajor();
    const { buffer, offset } = this.#cover('a', 1, triangleNumber(n), 1);
    const lines = upper === rowMajor ? { rowStep: n, rowCurve: -1 } : { rowStep: 0, rowCurve: 1 };
    const view = { ...dense(buffer, n, n), offset, batchStep: 0, ...lines };
    return rowMajor ? view : transpose(view);
  }

  /** Queues the routine. `output` names an argument that must lie apart from the others. */
  run<Result = void>(output: string | undefined, body: (job: Job) => Steps<Result>): ComputeEvent<Result> {
    for (const key in this.#options) {
      if (!this.#keys.includes(key)) checkCall(this.#name, this.#queue, this.#options, [...new Set(this.#keys)]);
    }
    const written = this.#regions.get(output!);
    for (const [key, region] of written ? this.#regions : []) {
      if (key !== output && collide(written!, region)) throw invalid(`${this.what(output!)} must not overlap ${key}.`);
    }
    return command(this.#queue, this.#options, this.#buffers, (call) => body(createJob(call, this.type)));
  }
}
