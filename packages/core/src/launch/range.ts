import type { DeviceLimits, Triple } from '../backend/index.js';
import type { Kernel } from '../program/program.js';
import { checkCount, invalid, mismatch } from '../validation.js';

/** One to three counts. A bare number is one dimension. */
export type Extents = number | readonly number[];

export interface RangeOptions {
  /** How many work-items there are. A range with a 0 in it does nothing. */
  readonly global: Extents;
  /** The size of a work-group, which divides `global`. By default the backend chooses. */
  readonly local?: Extents;
  /** The first global id. */
  readonly offset?: Extents;
}

export interface Range {
  readonly dimensions: number;
  readonly global: Triple;
  readonly local: Triple | undefined;
  readonly offset: Triple;
  readonly empty: boolean;
  /** Whether `local` came from the caller, and not from `reqd_work_group_size`. */
  readonly localGiven: boolean;
}

/** Whether options ask for a range that has been checked already. It allocates nothing. */
export function isSameRange(range: Range, { global, local, offset }: RangeOptions): boolean {
  const { dimensions } = range;
  return (
    equals(global, range.global, dimensions) &&
    (local === undefined ? !range.localGiven : range.localGiven && equals(local, range.local!, dimensions)) &&
    (offset === undefined ? range.offset === ORIGIN : equals(offset, range.offset, dimensions))
  );
}

export function readRange(options: RangeOptions, kernel: Kernel, maxGroupSize: number, limits: DeviceLimits): Range {
  const dimensions = Array.isArray(options.global) ? options.global.length : 1;
  const global = readExtents(options.global, dimensions, 'global', 0, 1);
  const offset = options.offset === undefined ? ORIGIN : readExtents(options.offset, dimensions, 'offset', 0, 0);
  const given = options.local === undefined ? undefined : readExtents(options.local, dimensions, 'local', 1, 1);
  const items = global[0] * global[1] * global[2];
  if (Math.max(items, global[0] + offset[0], global[1] + offset[1], global[2] + offset[2]) > Number.MAX_SAFE_INTEGER) {
    throw invalid(`The range [${global}] from [${offset}] is too large. Its size and its ids must be below 2^53.`);
  }
  const required = kernel.requiredLocalSize;
  if (given && required?.some((size, axis) => size !== given[axis])) {
    throw invalid(`Kernel ${kernel.name} has reqd_work_group_size(${required}), but local is [${options.local}].`);
  }
  const local = given ?? required;
  if (local) checkLocal(local, global, kernel.name, maxGroupSize, limits);
  return { dimensions, global, local, offset, empty: items === 0, localGiven: given !== undefined };
}

const ORIGIN: Triple = [0, 0, 0];

function equals(value: Extents, known: Triple, dimensions: number): boolean {
  if (!Array.isArray(value)) return dimensions === 1 && value === known[0];
  return (
    value.length === dimensions &&
    value[0] === known[0] &&
    (dimensions < 2 || value[1] === known[1]) &&
    (dimensions < 3 || value[2] === known[2])
  );
}

function readExtents(value: Extents, dimensions: number, what: string, minimum: number, unused: number): Triple {
  const list = typeof value === 'number' ? [value] : value;
  if (!Array.isArray(list) || list.length < 1 || list.length > 3) {
    throw mismatch(what, 'a number or an array of one to three numbers', value);
  }
  if (list.length !== dimensions) {
    throw invalid(`${what} must have as many dimensions as global, ${dimensions}, but has ${list.length}.`);
  }
  return [
    checkCount(list[0], what, minimum),
    dimensions > 1 ? checkCount(list[1], what, minimum) : unused,
    dimensions > 2 ? checkCount(list[2], what, minimum) : unused,
  ];
}

function checkLocal(local: Triple, global: Triple, name: string, maxGroupSize: number, limits: DeviceLimits): void {
  const items = local[0] * local[1] * local[2];
  const limit = Math.min(maxGroupSize, limits.maxWorkGroupSize);
  if (items > limit) {
    const owner = limit < limits.maxWorkGroupSize ? `kernel ${name}'s` : "the device's";
    throw invalid(`A work-group of ${items} items is over ${owner} maxWorkGroupSize of ${limit}. Use a smaller local.`);
  }
  for (let axis = 0; axis < 3; axis++) {
    const size = local[axis]!;
    const total = global[axis]!;
    if (size > limits.maxWorkItemSizes[axis]!) {
      throw invalid(`local[${axis}] is ${size}, over the device's maxWorkItemSizes of [${limits.maxWorkItemSizes}].`);
    }
    if (total % size !== 0) {
      throw invalid(
        `The local size ${size} does not divide the global size ${total} in dimension ${axis}. ` +
          `Round global up to ${Math.ceil(total / size) * size} and test the id in the kernel, or change local.`,
      );
    }
  }
}
