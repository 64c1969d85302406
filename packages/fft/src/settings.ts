import type { Device } from '@sdk/core';

/** How a plan is fitted to a device. Any values within `BOUNDS` give right results. */
export interface FftSettings {
  /** The longest butterfly, which a work-item holds in registers. */
  readonly radix: number;
  /** The same, in a pass that reads and writes contiguous lines. */
  readonly rowRadix: number;
  /** The longest contiguous line that takes one pass. */
  readonly rowLength: number;
  /** The longest line of any other pass. */
  readonly columnLength: number;
  /** How many neighbouring strided lines a work-group takes. */
  readonly columns: number;
  /** The most work-items that share a line. With 1, each SIMD lane of a CPU has a line to itself. */
  readonly workers: number;
  /** A work-group takes more lines until it has this many work-items. */
  readonly groupSize: number;
}

export const BOUNDS: Readonly<Record<keyof FftSettings, readonly [least: number, most: number]>> = {
  radix: [2, 64],
  rowRadix: [2, 64],
  rowLength: [2, 65536],
  columnLength: [2, 65536],
  columns: [1, 256],
  workers: [1, 1024],
  groupSize: [1, 1024],
};

export const isWithin = (name: keyof FftSettings, value: number) =>
  Number.isInteger(value) && value >= BOUNDS[name][0] && value <= BOUNDS[name][1];

export function defaultSettings({ type }: Device, double: boolean): FftSettings {
  const common = { rowLength: 4096, columnLength: 1024 };
  if (type === 'cpu') return { ...common, radix: 10, rowRadix: 10, columns: 16, workers: 1, groupSize: 4 };
  const [radix, columns] = double ? [16, 8] : [32, 32];
  return { ...common, radix, rowRadix: 16, columns, workers: 256, groupSize: 128 };
}

/** All that decides a plan, besides the problem. */
export interface Target extends FftSettings {
  readonly double: boolean;
  /** How many complex numbers fit in local memory. */
  readonly capacity: number;
  readonly mostGroupSize: number;
}
