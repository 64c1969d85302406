import { type CommandOptions, ComputeError, type DeviceBuffer, type Queue } from '@sdk/core';
import { checkArray, checkBuffer, checkCount, checkOptions, invalid, mismatch } from '@sdk/library';
import { denseStrides } from './access.js';
import { MOST_ELEMENTS } from './axis.js';
import { BOUNDS, type FftSettings, isWithin } from './settings.js';

export interface CommonOptions extends CommandOptions {
  /** One to three lengths, the last of which is contiguous by default. */
  readonly shape: readonly number[];
  /** How many arrays of that shape there are. The default is 1. */
  readonly batch?: number;
  /** Floats or doubles. A complex number is two, with its real part first. */
  readonly input: DeviceBuffer;
  /** Overrides the device's defaults and any stored tuning. */
  readonly settings?: Partial<FftSettings>;
}

/** Where arrays lie in a buffer. On a complex side, everything counts complex numbers. */
export interface Layout {
  readonly offset?: number;
  /** Between neighbours along each axis. */
  readonly strides?: readonly number[];
  /** Between one array of the batch and the next. By default they follow one another. */
  readonly distance?: number;
}

/** A layout in full. Dimension 0 is the batch. */
export interface Placement {
  readonly offset: number;
  readonly strides: readonly number[];
}

export function readShape(shape: readonly number[], what: string): number[] {
  const { length } = checkArray(shape, what, 'lengths, such as [1024]');
  if (length < 1 || length > 3) throw invalid(`${what} must have one to three lengths, but has ${length}.`);
  return Array.from(shape, (extent, axis) => checkCount(extent, `${what}[${axis}]`, 1));
}

export function readSettings(settings: Partial<FftSettings> = {}, what: string): Partial<FftSettings> {
  checkOptions(settings, Object.keys(BOUNDS), what);
  for (const [name, value] of Object.entries(settings) as [keyof FftSettings, number][]) {
    if (!isWithin(name, value))
      throw mismatch(`${what}.${name}`, `a whole number from ${BOUNDS[name].join(' to ')}`, value);
  }
  return { ...settings };
}

export function readLayout(layout: Layout = {}, extents: readonly number[], what: string): Placement {
  checkOptions(layout, ['offset', 'strides', 'distance'], what);
  const shape = extents.slice(1);
  const given = checkArray(layout.strides ?? denseStrides(shape), `${what}.strides`, 'strides');
  if (given.length !== shape.length) {
    throw invalid(`${what}.strides must have one for each of the ${shape.length} axes, but has ${given.length}.`);
  }
  const strides = Array.from(given, (stride, axis) => checkCount(stride, `${what}.strides[${axis}]`, 1));
  const distance = layout.distance ?? Math.max(...strides.map((stride, axis) => stride * shape[axis]!));
  return {
    offset: checkCount(layout.offset ?? 0, `${what}.offset`),
    // A stride that is never taken may be any size, and must not widen the kernels' arithmetic.
    strides: [checkCount(distance, `${what}.distance`, 1), ...strides].map((one) => Math.min(one, MOST_ELEMENTS - 1)),
  };
}

/** The elements from an array's first to its last. */
export const spanOf = (strides: readonly number[], extents: readonly number[]) =>
  extents[0] === 0 ? 0 : strides.reduce((span, stride, at) => span + stride * (extents[at]! - 1), 1);

/** Each dimension must step over all that have smaller strides, which is enough for no two elements to share a place. */
export function checkDistinct({ strides }: Placement, extents: readonly number[], what: string): void {
  const nested = [...extents.keys()].filter((at) => extents[at]! > 1).sort((a, b) => strides[a]! - strides[b]!);
  let span = 1;
  for (const at of nested) {
    if (strides[at]! < span) {
      const name = at === 0 ? 'distance' : `strides[${at - 1}]`;
      throw invalid(`${what}.${name} must be at least ${span}, or results would overlap, but is ${strides[at]}.`);
    }
    span += strides[at]! * (extents[at]! - 1);
  }
}

/** Checks a buffer for `count` real or complex elements, in the precision of `like` if there is one. */
export function checkData(
  queue: Queue,
  value: unknown,
  what: string,
  count: number,
  real: boolean,
  like?: DeviceBuffer,
) {
  const types = like ? [like.arrayType] : [Float32Array, Float64Array];
  const buffer = checkBuffer(queue, value, what, types, real ? count : 2 * count);
  if (count < MOST_ELEMENTS) return buffer;
  throw new ComputeError('UNSUPPORTED', `${what} spans ${count} elements, but must span fewer than ${MOST_ELEMENTS}.`);
}
