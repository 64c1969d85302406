// Turns the transform along one axis into passes.
import { ComputeError } from '@sdk/core';
import {
  afterReading,
  beforeWriting,
  cropped,
  denseStrides,
  multiply,
  padded,
  type Sink,
  type Source,
  scale,
  sinkOf,
  sourceOf,
  swap,
  type View,
} from './access.js';
import { fastLength, isSmooth, product, split } from './factors.js';
import { type Gather, longestLine, type Pass } from './pass.js';
import type { Target } from './settings.js';

/** A plan, before anything is built. */
export interface Recipe {
  readonly target: Target;
  readonly passes: Pass[];
  /** The complex elements of each temporary slot. */
  readonly scratch: Map<string, number>;
  /** The lengths whose tables `chirpSlots` names. */
  readonly chirps: Set<number>;
}

export type Lines = Pick<Pass, 'length' | 'axis' | 'extents' | 'source' | 'sink'>;

/** Kernels index with `int`. */
export const MOST_ELEMENTS = 2 ** 31 - 1;
/** With fewer side by side, most of each memory transaction or SIMD register would be wasted. */
const FEWEST_LINES = 4;
const UNIT_STEP = { from: 1, to: 1 };

export function scratchView(recipe: Recipe, slot: string, extents: readonly number[], like?: readonly number[]): View {
  const size = product(extents);
  if (size > MOST_ELEMENTS) {
    const message = `This transform needs a temporary array of ${size} elements, over the limit of ${MOST_ELEMENTS}.`;
    throw new ComputeError('UNSUPPORTED', `${message} Split the batch.`);
  }
  recipe.scratch.set(slot, Math.max(size, recipe.scratch.get(slot) ?? 0));
  return { slot, strides: denseStrides(extents, like), element: 'complex' };
}

function scratchLines(recipe: Recipe, slot: string, { axis, extents, sink }: Lines, length: number) {
  const view = scratchView(recipe, slot, extents.with(axis, length), sink.strides);
  return { source: sourceOf(view, axis), sink: sinkOf(view, axis) };
}

/** `gather` makes the results from the transform's terms. */
export function addForward(recipe: Recipe, lines: Lines, gather?: Gather): void {
  const factors = isSmooth(lines.length) ? passLengths(recipe.target, lines) : undefined;
  if (factors?.length === 1) {
    recipe.passes.push({ ...lines, digits: [], step: UNIT_STEP, gather });
  } else if (gather) {
    const { source, sink } = scratchLines(recipe, 'terms', lines, lines.length);
    addForward(recipe, { ...lines, sink });
    addCopy(recipe, { ...lines, length: gather.count, source: { ...source, read: gather.from(source.read) } });
  } else if (factors) {
    addPasses(recipe, lines, factors);
  } else {
    addBluestein(recipe, lines);
  }
}

/** Without the division by the length. */
export function addInverse(recipe: Recipe, lines: Lines): void {
  addForward(recipe, { ...lines, source: afterReading(lines.source, swap), sink: beforeWriting(lines.sink, swap) });
}

function addCopy(recipe: Recipe, lines: Lines): void {
  const digits = [{ name: 'column', count: lines.length, ...UNIT_STEP }];
  recipe.passes.push({ ...lines, length: 1, digits, step: UNIT_STEP });
}

function passLengths(target: Target, { length, axis, extents, source, sink }: Lines): number[] {
  const others = extents.with(axis, 1);
  const areRows = [source, sink].every(({ strides }) =>
    others.every((extent, at) => extent === 1 || strides[at]! >= strides[axis]!),
  );
  const column = Math.min(target.columnLength, longestLine(target, FEWEST_LINES));
  if (!areRows) return split(length, column);
  const isSerial = target.workers === 1;
  if (isSerial && product(others) < FEWEST_LINES && length > column) return split(length, column);
  const row = Math.min(target.rowLength, longestLine(target, isSerial ? FEWEST_LINES : 1));
  return length <= row ? [length] : split(length, column);
}

/** Each pass but the last leaves its terms where it found them, and the last puts the digits in order. */
function addPasses(recipe: Recipe, lines: Lines, factors: readonly number[]): void {
  const work = scratchLines(recipe, 'work', lines, lines.length);
  const digits = factors.map((count, at) => ({
    name: `digit${at}`,
    count,
    from: product(factors.slice(at + 1)),
    to: product(factors.slice(0, at)),
  }));
  digits.forEach(({ count: length, from: span, to: done }, at) => {
    const pass = { ...lines, length, source: at === 0 ? lines.source : work.source };
    if (span === 1) {
      recipe.passes.push({ ...pass, digits: digits.slice(0, at), step: { from: 1, to: done } });
      return;
    }
    const order = length * span;
    const around = [
      { name: 'column', count: span, ...UNIT_STEP },
      { name: 'block', count: done, from: order, to: order },
    ];
    recipe.passes.push({
      ...pass,
      sink: work.sink,
      digits: around,
      step: { from: span, to: span },
      twiddleOrder: order,
    });
  });
}

export const paddedLength = (length: number) => fastLength(2 * length - 1);

export const chirpSlots = (length: number) => [`chirp${length}`, `response${length}`] as const;

/** An array along one axis, which is the same for every line. */
const tableView = (slot: string, axis: number): View => ({
  slot,
  strides: Array.from({ length: axis + 1 }, (_, at) => Number(at === axis)),
  element: 'complex',
});

/** Any length is a convolution with the chirp exp(i pi k² / n), which may be padded to a length that is fast. */
function addBluestein(recipe: Recipe, lines: Lines): void {
  const { axis, length } = lines;
  const full = { ...lines, length: paddedLength(length) };
  const [chirp, response] = chirpSlots(length).map((slot) => multiply(sourceOf(tableView(slot, axis), axis)));
  const middle = scratchLines(recipe, 'padded', lines, full.length);
  recipe.chirps.add(length);
  const source = padded(afterReading(lines.source, chirp!), length);
  addForward(recipe, { ...full, source, sink: beforeWriting(middle.sink, response!) });
  addInverse(recipe, { ...full, source: middle.source, sink: cropped(beforeWriting(lines.sink, chirp!), 0, length) });
}

/** Fills the tables of `chirpSlots`. */
export function addChirps(recipe: Recipe, length: number): void {
  const [chirp, response] = chirpSlots(length).map((slot) => tableView(slot, 0));
  const full = paddedLength(length);
  const common = { axis: 0, extents: [1] };
  const read: Source['read'] = (code, index) => code.root(2 * length, `(ulong)${index} * ${index} % ${2 * length}`);
  addCopy(recipe, { ...common, length, source: { strides: [1], read }, sink: sinkOf(chirp!, 0) });
  const half = padded(sourceOf(chirp!, 0), length);
  const mirrored: Source = {
    ...half,
    read: (code, at) => `conjugate(${half.read(code, `min(${at}, ${full} - ${at})`)})`,
  };
  const sink: Sink = beforeWriting(sinkOf(response!, 0), scale(1 / full));
  addForward(recipe, { ...common, length: full, source: mirrored, sink });
}
