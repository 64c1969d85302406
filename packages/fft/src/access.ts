// How a pass reads and writes the lines along one axis. Wrapping a source or a sink fuses an operation into the pass.
// Dimension 0 is the batch. Inside a kernel, `c0`, `c1` and so on are a line's coordinates on the other axes.
import type { Code } from './code.js';

/** An array in a slot's buffer. Strides count its elements. */
export interface View {
  readonly slot: string;
  readonly strides: readonly number[];
  /** `pairs` takes two neighbouring real numbers as one complex one. */
  readonly element: 'complex' | 'real' | 'pairs';
}

/** A complex expression for an element of the line. A source's adds no statement, since `padded` must guard all of it. */
export type Reader = (code: Code, index: string) => string;

export interface Source {
  /** They guide the choice of which work-items are neighbours. */
  readonly strides: readonly number[];
  readonly read: Reader;
}

export interface Sink {
  readonly strides: readonly number[];
  write(code: Code, index: string, value: string): void;
}

/** Only the caller's buffers have offsets. */
export const hasOffset = (slot: string) => slot === 'input' || slot === 'output';

function element(code: Code, view: View, axis: number, index: string, written: boolean): string {
  const terms = view.strides.map(
    (stride, dimension) => `${dimension === axis ? `(${index})` : `c${dimension}`} * ${stride}`,
  );
  if (hasOffset(view.slot)) terms.unshift(`${view.slot}_offset${view.element === 'pairs' ? ' / 2' : ''}`);
  const buffer = code.buffer(view.slot, written);
  const array = view.element === 'real' ? buffer : `((__global ${written ? '' : 'const '}Complex*)${buffer})`;
  return `${array}[${terms.join(' + ')}]`;
}

export const sourceOf = (view: View, axis: number): Source => ({
  strides: view.strides,
  read(code, index) {
    const value = element(code, view, axis, index, false);
    return view.element === 'real' ? `(Complex)(${value}, (Real)0)` : value;
  },
});

export const sinkOf = (view: View, axis: number): Sink => ({
  strides: view.strides,
  write(code, index, value) {
    code.add(`${element(code, view, axis, index, true)} = (${value})${view.element === 'real' ? '.x' : ''};`);
  },
});

export type Change = (value: string, code: Code, index: string) => string;

export const afterReading = ({ strides, read }: Source, change: Change): Source => ({
  strides,
  read: (code, index) => change(read(code, index), code, index),
});

export const beforeWriting = ({ strides, write }: Sink, change: Change): Sink => ({
  strides,
  write: (code, index, value) => write(code, index, change(value, code, index)),
});

/** The inverse transform is the forward one between two swaps of the real and imaginary parts. */
export const swap: Change = (value) => `(${value}).yx`;

export const scale =
  (factor: number): Change =>
  (value, code) =>
    factor === 1 ? value : `(${code.literal(factor)} * (${value}))`;

export const multiply =
  (factors: Source): Change =>
  (value, code, index) =>
    `times(${value}, ${factors.read(code, index)})`;

/** Zeros after the first `count` elements. */
export const padded = (source: Source, count: number): Source =>
  afterReading(source, (value, _, index) => `((${index}) < ${count} ? ${value} : (Complex)((Real)0))`);

/** Keeps `count` elements from `start`, and moves them to the line's beginning. */
export const cropped = ({ strides, write }: Sink, start: number, count: number): Sink => ({
  strides,
  write(code, index, value) {
    const moved = code.value(`${index} - ${start}`, 'int');
    code.block(`if (${moved} >= 0 && ${moved} < ${count})`, () => write(code, moved, value));
  },
});

/** Strides without gaps, in which the dimensions nest as they do in `like`, by default row-major. */
export function denseStrides(extents: readonly number[], like?: readonly number[]): number[] {
  const inwardFirst = extents.map((_, dimension) => dimension).reverse();
  if (like) inwardFirst.sort((a, b) => like[a]! - like[b]!);
  const strides: number[] = [];
  let stride = 1;
  for (const dimension of inwardFirst) {
    strides[dimension] = stride;
    stride *= extents[dimension]!;
  }
  return strides;
}
