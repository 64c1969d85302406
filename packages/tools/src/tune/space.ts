// The candidates of a search, and the order to try them in.
import { ComputeError, type DeviceLimits, type Extents } from '@sdk/core';
import { product } from '../statistics.js';

export type Defines = Readonly<Record<string, number | string | boolean>>;

export interface Candidate {
  readonly defines: Defines;
  /** Absent where the backend chooses. */
  readonly local: readonly number[] | undefined;
}

/** A value, or the function that gives it for each candidate. */
export type Varying<T> = T | ((candidate: Candidate) => T);

export interface SearchSpace {
  /** The values to try for each macro. */
  readonly parameters?: Readonly<Record<string, readonly Defines[string][]>>;
  /** The work-group sizes to try. `any`, the default, is the backend's choice and the sizes that divide the range. */
  readonly locals?: readonly (Extents | 'any' | ((defines: Defines) => Extents))[];
  readonly global: Varying<Extents>;
  /** A candidate is tried only if all are true. */
  readonly constraints?: readonly ((candidate: Candidate) => boolean)[];
}

export interface Point extends Candidate {
  readonly global: readonly number[];
  /** Its place in the space, where near points are likely to run alike. */
  readonly coordinates: readonly number[];
}

const MOST_CANDIDATES = 100_000;
/** Smaller work-groups leave most of any device idle. */
const SMALLEST_GROUP = 16;

export const resolve = <T>(value: Varying<T>, candidate: Candidate): T =>
  typeof value === 'function' ? (value as (candidate: Candidate) => T)(candidate) : value;

const invalid = (message: string) => new ComputeError('INVALID_ARGUMENT', message);

/** Each way to take one from every list. The first has the first of each. */
function combinations<T>(lists: readonly (readonly T[])[]): T[][] {
  checkSize(product(lists.map(({ length }) => length)));
  return lists.reduce<T[][]>((heads, list) => heads.flatMap((head) => list.map((item) => [...head, item])), [[]]);
}

function checkSize(count: number): void {
  if (count > MOST_CANDIDATES) throw invalid(`The search has over ${MOST_CANDIDATES} candidates. Give fewer values.`);
}

/** Those that meet the constraints, divide their range and fit the device, in the order given. */
export function listCandidates(space: SearchSpace, limits: DeviceLimits): Point[] {
  const { parameters = {}, locals = ['any'], constraints = [] } = space;
  for (const [name, values] of Object.entries({ ...parameters, locals }))
    if (!Array.isArray(values) || values.length === 0)
      throw invalid(`${name} needs an array of one or more values to try.`);
  const entries = Object.entries(parameters);
  const points = new Map<string, Point>();
  let count = 0;
  for (const choice of combinations(entries.map(([, values]) => [...values.keys()]))) {
    const defines = Object.fromEntries(entries.map(([name, values], at) => [name, values[choice[at]!]!]));
    const globalFor = (local: Candidate['local']) => [resolve(space.global, { defines, local })].flat();
    const sizes = locals.flatMap((local) =>
      local === 'any'
        ? [undefined, ...shapesFor(globalFor(undefined), limits)]
        : [[typeof local === 'function' ? local(defines) : local].flat()],
    );
    count += sizes.length;
    checkSize(count);
    for (const local of sizes) {
      const global = globalFor(local);
      if (!fits(global, local, limits) || !constraints.every((allows) => allows({ defines, local }))) continue;
      const coordinates = [...choice, ...global.map((_, at) => Math.log2(local?.[at] ?? SMALLEST_GROUP))];
      points.set(JSON.stringify([defines, local]), { defines, local, global, coordinates });
    }
  }
  if (points.size > 0) return [...points.values()];
  throw invalid(
    "No candidate meets the constraints with a local size that divides its range and is within the device's limits.",
  );
}

function fits(global: readonly number[], local: Candidate['local'], limits: DeviceLimits): boolean {
  if (![...global, ...(local ?? [])].every((extent) => Number.isSafeInteger(extent) && extent > 0)) return false;
  if (!local) return true;
  const divides = local.every((size, at) => global[at]! % size === 0 && size <= limits.maxWorkItemSizes[at]!);
  return local.length === global.length && divides && product(local) <= limits.maxWorkGroupSize;
}

/** Powers of two, and the other divisors of an extent that few of those divide. */
function shapesFor(global: readonly number[], { maxWorkGroupSize }: DeviceLimits): number[][] {
  const all = Array.from({ length: maxWorkGroupSize }, (_, index) => index + 1);
  const sides = global.map((extent) =>
    all.filter((size) => (size & (size - 1)) === 0 || (extent % SMALLEST_GROUP !== 0 && extent % size === 0)),
  );
  const smallest = Math.min(SMALLEST_GROUP, product(global));
  return combinations(sides).filter((shape) => product(shape) >= smallest && product(shape) <= maxWorkGroupSize);
}

/**
 * Takes the next point out of `untried`. It mostly climbs from the best so far, and each third time jumps elsewhere,
 * so that a search which runs out of time has still looked both near and far.
 */
export function takeNext(untried: Point[], best: Point | undefined, turn: number): Point {
  let index = 0;
  if (best && turn % 3 === 1) index = Math.floor(((turn * 0.6180339887) % 1) * untried.length);
  else if (best) {
    const distances = untried.map(({ coordinates }) =>
      Math.hypot(...coordinates.map((value, at) => value - best.coordinates[at]!)),
    );
    index = distances.reduce((nearest, distance, at) => (distance < distances[nearest]! ? at : nearest), 0);
  }
  return untried.splice(index, 1)[0]!;
}
