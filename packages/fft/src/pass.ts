// A pass is one kernel: many short transforms, each within a work-group. This file fits one to the device.
import type { Reader, Sink, Source } from './access.js';
import { product, split } from './factors.js';
import type { Target } from './settings.js';

/** Something that tells lines apart, and how far one step of it moves on each side. */
export interface Loop {
  readonly name: string;
  readonly count: number;
  readonly from: number;
  readonly to: number;
}

/** `count` results, each of which may read any of a line's terms. */
export interface Gather {
  readonly count: number;
  from(terms: Reader): Reader;
}

export interface Pass {
  readonly length: number;
  readonly axis: number;
  /** Of every dimension. That of the axis is ignored. */
  readonly extents: readonly number[];
  readonly source: Source;
  readonly sink: Sink;
  /** Where the axis is longer than this pass: its other digits, with steps in elements of the axis. */
  readonly digits: readonly Loop[];
  /** The distance between a line's elements, in elements of the axis. */
  readonly step: { readonly from: number; readonly to: number };
  /** Term k is multiplied by the root of unity of this order, to the power of k times the digit named `column`. */
  readonly twiddleOrder?: number;
  readonly gather?: Gather;
}

export interface Geometry {
  readonly radices: readonly number[];
  /** The distance in local memory between the inputs of each stage's butterflies. */
  readonly strides: readonly number[];
  /** The distance in local memory between lines. */
  readonly pitch: number;
  readonly lines: number;
  readonly workers: number;
  /** Whether a line's elements are closer together than lines are. */
  readonly readsRows: boolean;
  readonly writesRows: boolean;
  /** The loops that a work-group's lines run over, innermost first, and those that only work-groups do. */
  readonly inner: readonly Loop[];
  readonly outer: readonly Loop[];
}

/** Complex floats that local memory serves at once. */
const BANKS = 16;

export const countOf = (loops: readonly Loop[]) => product(loops.map((loop) => loop.count));

/** A bound on the length that fits in local memory with its padding. */
export const longestLine = ({ capacity }: Target, lines: number) => Math.floor((0.9 * capacity) / lines);

export function fitPass(pass: Pass, target: Target): Geometry {
  const { length, axis, extents, source, sink, digits, step } = pass;
  const [from, to] = [source.strides[axis]!, sink.strides[axis]!];
  const loops = [
    ...digits.map((digit) => ({ ...digit, from: digit.from * from, to: digit.to * to })),
    ...extents.map((count, at) => ({ name: `c${at}`, count, from: source.strides[at]!, to: sink.strides[at]! })),
  ].filter(({ name, count }) => count > 1 && name !== `c${axis}`);
  const readsRows = length > 1 && loops.every((loop) => loop.from >= step.from * from);
  const writesRows = length > 1 && loops.every((loop) => loop.to >= step.to * to);
  loops.sort((a, b) => (readsRows ? a.to - b.to : a.from - b.from));

  const areRows = readsRows && writesRows;
  const radix = areRows ? target.rowRadix : target.radix;
  // A work-item that held a whole row would be far in memory from its neighbours.
  const isShared = target.workers > 1 && (readsRows || writesRows);
  const radices = split(length, isShared ? Math.min(radix, Math.max(4, length / 2)) : radix);
  // An odd first stride spreads the later stages, which run along it, over all the banks.
  const strides = radices.map((_, stage) => product(radices.slice(stage + 1)) | Number(stage === 0));
  const size = radices[0]! * strides[0]!;

  const mostWorkers = Math.min(length / radices[0]!, target.workers, target.mostGroupSize);
  const wanted = Math.max(areRows ? 1 : target.columns, Math.ceil(target.groupSize / mostWorkers));
  const room = Math.floor(target.capacity / (size + BANKS));
  const most = Math.min(wanted, room, target.mostGroupSize, 2 * countOf(loops) - 1);
  const lines = 2 ** Math.floor(Math.log2(Math.max(most, 1)));
  const workers = Math.min(mostWorkers, Math.floor(target.mostGroupSize / lines));
  // Work-items that are served together then start their lines in different banks.
  const remainder = (areRows ? workers : Math.ceil(BANKS / lines)) % BANKS;
  const pitch = size + ((remainder + BANKS - (size % BANKS)) % BANKS);

  const shared = loops.findIndex((_, at) => countOf(loops.slice(0, at + 1)) >= lines) + 1 || loops.length;
  const [inner, outer] = [loops.slice(0, shared), loops.slice(shared)];
  return { radices, strides, pitch, lines, workers, readsRows, writesRows, inner, outer };
}
