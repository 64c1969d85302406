import type { ArrayOf, CommandOptions, ComputeEvent, DeviceBuffer, Queue, TypedArray } from '@sdk/core';
import {
  type Call,
  checkArray,
  checkCall,
  checkCount,
  command,
  invalid,
  mismatch,
  type Steps,
  wait,
} from '@sdk/library';
import { asBits, type Element, keyDefines, readInput } from './elements.js';
import { DIGITS } from './sort.js';
import { buildTiled, shareOut } from './tiles.js';

export interface SelectOptions<T extends TypedArray = TypedArray> extends CommandOptions {
  readonly input: DeviceBuffer<T>;
  /** Indices into the sorted elements. */
  readonly ranks: readonly number[];
  readonly length?: number;
}

export interface QuantileOptions extends Omit<SelectOptions, 'ranks'> {
  /** Each from 0 to 1. */
  readonly probabilities: readonly number[];
}

/** How many ranks share their passes over the input. Their counters fit in any device's local memory. */
const MOST_SEARCHES = 15;

/** The elements that sorting would put at `ranks`. The input is left as it is. */
export function select<T extends TypedArray>(queue: Queue, options: SelectOptions<T>): ComputeEvent<ArrayOf<T>> {
  checkCall('select', queue, options, ['input', 'ranks', 'length']);
  const { buffer, length, element } = readInput(queue, options.input, options.length, 'select');
  const ranks = Array.from(checkArray(options.ranks, 'select: ranks', 'indices'), (rank, at) => {
    if (checkCount(rank, `select: ranks[${at}]`) < length) return rank;
    throw invalid(`select: ranks[${at}] must be below the length of ${length}, but is ${rank}.`);
  });
  const bits = asBits(buffer);
  return command(queue, options, [buffer], (call) => search(call, bits, element, length, ranks) as Steps<ArrayOf<T>>);
}

/** Interpolates linearly between neighbours, as NumPy does by default. Any NaN in the input makes them all NaN. */
export function quantiles(queue: Queue, options: QuantileOptions): ComputeEvent<number[]> {
  checkCall('quantiles', queue, options, ['input', 'probabilities', 'length']);
  const { buffer, length, element } = readInput(queue, options.input, options.length, 'quantiles');
  if (length === 0) throw invalid('quantiles: input must have at least one element.');
  const places = Array.from(checkArray(options.probabilities, 'quantiles: probabilities', 'numbers'), (share, at) => {
    if (typeof share === 'number' && share >= 0 && share <= 1) return share * (length - 1);
    throw mismatch(`quantiles: probabilities[${at}]`, 'a number from 0 to 1', share);
  });
  const neighbours = places.flatMap((place) => [Math.floor(place), Math.ceil(place)]);
  const ranks = [...new Set(element.floating ? [length - 1, ...neighbours] : neighbours)];
  const bits = asBits(buffer);
  return command(queue, options, [buffer], function* (call) {
    const found = yield* search(call, bits, element, length, ranks);
    const values = new Map(ranks.map((rank, at) => [rank, Number(found[at])]));
    return places.map((place) => {
      if (Number.isNaN(values.get(length - 1))) return NaN;
      const [low, high, weight] = [values.get(Math.floor(place))!, values.get(Math.ceil(place))!, place % 1];
      return low === high ? low : (1 - weight) * low + weight * high;
    });
  });
}

function* search(call: Call, bits: DeviceBuffer, element: Element, length: number, ranks: readonly number[]) {
  const { queue } = call;
  const results = new element.type(ranks.length);
  const tiled = yield* wait(
    buildTiled(queue, 'select', length, { defines: { ...keyDefines(element), MOST_SEARCHES } }),
  );
  const { share, range } = shareOut(queue.device, tiled, length);
  const perSearch = (bytes: number) => call.scratch(MOST_SEARCHES * bytes);
  const [counts, remaining, found] = [perSearch(4 * DIGITS), perSearch(4), perSearch(8)];
  let [prefixes, longer] = [perSearch(8), perSearch(8)];
  const reads = [];
  for (let first = 0; first < ranks.length; first += MOST_SEARCHES) {
    const own = Uint32Array.from(ranks.slice(first, first + MOST_SEARCHES));
    queue.write(remaining.as(Uint32Array), own);
    queue.fill(prefixes.as(Uint32Array), 0, { length: 2 * own.length });
    for (let shift = 8 * element.size - 8; shift >= 0; shift -= 8) {
      queue.fill(counts.as(Uint32Array), 0, { length: DIGITS * own.length });
      const args = [bits, prefixes, counts, own.length, shift, length, share];
      queue.launch(tiled.program.kernel('count_candidates'), args, range);
      const choice = [prefixes, longer, remaining, counts, found, shift];
      queue.launch(tiled.program.kernel('choose_digits'), choice, { global: own.length });
      [prefixes, longer] = [longer, prefixes];
    }
    reads.push(queue.read(found.as(element.type), { into: results.subarray(first, first + own.length) }));
  }
  yield* wait(Promise.all(reads));
  return results;
}
