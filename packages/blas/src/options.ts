// The arguments that routines share. Offsets, increments and leading dimensions count whole complex numbers.
import type { CommandOptions, DeviceBuffer } from '@sdk/core';

export type Complex = readonly [real: number, imaginary: number];
export type Scalar = number | Complex;
export type Transpose = 'none' | 'transpose' | 'conjugate';
export type Layout = 'row-major' | 'column-major';
export type Triangle = 'lower' | 'upper';

export interface Options extends CommandOptions {
  /** Buffers hold interleaved complex numbers. It defaults to true only in routines that BLAS has for those alone. */
  complex?: boolean;
}

export interface WithX {
  x: DeviceBuffer;
  offsetX?: number;
  incX?: number;
}

export interface WithY {
  y: DeviceBuffer;
  offsetY?: number;
  incY?: number;
}

export interface WithPackedA {
  a: DeviceBuffer;
  offsetA?: number;
  layout?: Layout;
}

export interface WithA extends WithPackedA {
  lda?: number;
}

export interface WithB {
  b: DeviceBuffer;
  offsetB?: number;
  ldb?: number;
}

export interface WithC {
  c: DeviceBuffer;
  offsetC?: number;
  ldc?: number;
}

export interface WithAlpha<Type = Scalar> {
  /** 1 by default. */
  alpha?: Type;
}

export interface WithFactors<Alpha = Scalar, Beta = Scalar> extends WithAlpha<Alpha> {
  /** 0 by default, and then the output is not read. */
  beta?: Beta;
}

export interface WithTriangle {
  /** The part that is stored. It is `lower` by default. */
  uplo?: Triangle;
}

export interface WithTriangular extends WithTriangle {
  transA?: Transpose;
  /** With `unit`, the diagonal is taken as ones and is not read. */
  diag?: 'non-unit' | 'unit';
}

/** Leaves a reduction's value on the device, where later commands can use it with no wait. */
export interface WithResult {
  result: DeviceBuffer;
  offsetResult?: number;
}
