// Every layout, transpose and storage scheme becomes one kind of view, so that kernels know nothing of them.
import type { DeviceBuffer } from '@sdk/core';

export interface Vector {
  readonly buffer: DeviceBuffer;
  readonly length: number;
  /** Where entry 0 is, which with a negative step is the highest address. */
  readonly offset: number;
  readonly step: number;
  readonly conjugate: boolean;
}

/** Entry (i, j) is at `offset + i * rowStep + j * columnStep + rowCurve * T(i) + columnCurve * T(j)`. */
export interface Matrix {
  readonly buffer: DeviceBuffer;
  readonly rows: number;
  readonly columns: number;
  readonly offset: number;
  readonly rowStep: number;
  readonly columnStep: number;
  readonly batchStep: number;
  /** T(i) is i * (i + 1) / 2. In packed storage one curve is 1 or -1. */
  readonly rowCurve: number;
  readonly columnCurve: number;
  /** Only entries with `lowest <= j - i <= highest` are stored. The others are never read or written. */
  readonly lowest: number;
  readonly highest: number;
  readonly conjugate: boolean;
  /** The imaginary part of the diagonal is taken as zero, as in a Hermitian matrix. */
  readonly realDiagonal: boolean;
}

export const triangleNumber = (i: number) => (i * (i + 1)) / 2;

/** A matrix with contiguous rows, and by default no gaps. */
export function dense(
  buffer: DeviceBuffer,
  rows: number,
  columns: number,
  offset = 0,
  rowStep = columns,
  batchStep = rows * columns,
): Matrix {
  return {
    buffer,
    rows,
    columns,
    offset,
    rowStep,
    columnStep: 1,
    batchStep,
    rowCurve: 0,
    columnCurve: 0,
    lowest: -rows,
    highest: columns,
    conjugate: false,
    realDiagonal: false,
  };
}

export function contiguous(buffer: DeviceBuffer, length: number): Vector {
  return { buffer, length, offset: 0, step: 1, conjugate: false };
}

export function transpose(a: Matrix, conjugate = false): Matrix {
  return {
    buffer: a.buffer,
    rows: a.columns,
    columns: a.rows,
    offset: a.offset,
    rowStep: a.columnStep,
    columnStep: a.rowStep,
    batchStep: a.batchStep,
    rowCurve: a.columnCurve,
    columnCurve: a.rowCurve,
    lowest: -a.highest,
    highest: -a.lowest,
    conjugate: a.conjugate !== conjugate,
    realDiagonal: a.realDiagonal,
  };
}

export function block(a: Matrix, top: number, left: number, rows: number, columns: number): Matrix {
  const curved = a.rowCurve * triangleNumber(top) + a.columnCurve * triangleNumber(left);
  return {
    ...a,
    rows,
    columns,
    offset: a.offset + top * a.rowStep + left * a.columnStep + curved,
    rowStep: a.rowStep + a.rowCurve * top,
    columnStep: a.columnStep + a.columnCurve * left,
    lowest: Math.max(a.lowest + top - left, -rows),
    highest: Math.min(a.highest + top - left, columns),
  };
}

/** A triangle, less its diagonal. */
export const strict = (a: Matrix, upper: boolean): Matrix => (upper ? { ...a, lowest: 1 } : { ...a, highest: -1 });

export const isPacked = (a: Matrix) => a.rowCurve !== 0 || a.columnCurve !== 0;
export const isShaped = (a: Matrix) => a.lowest > 1 - a.rows || a.highest < a.columns - 1 || a.realDiagonal;
export const hasContiguousRows = (a: Matrix) => a.columnStep === 1 && a.columnCurve === 0;

export function asColumn({ buffer, length, offset, step, conjugate }: Vector): Matrix {
  return { ...dense(buffer, length, 1), offset, rowStep: step, conjugate };
}

export function firstColumn({ buffer, rows, offset, rowStep, conjugate }: Matrix): Vector {
  return { buffer, length: rows, offset, step: rowStep, conjugate };
}

// The arguments of VECTOR, MATRIX and SHAPE in kernels/blas/element.h.
export const vectorArguments = (x: Vector) => [x.buffer, x.offset, x.step, +x.conjugate];
export const matrixArguments = (a: Matrix) => [a.buffer, a.offset, a.rowStep, a.columnStep, a.batchStep, +a.conjugate];
export const shapeArguments = (a: Matrix) => [a.lowest, a.highest, +a.realDiagonal, a.rowCurve, a.columnCurve];
