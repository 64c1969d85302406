import type { CommandOptions, ComputeEvent, DeviceBuffer, Queue, TypedArray } from '@sdk/core';
import { checkApart, checkBuffer, checkCall, checkCount, command, invalid, mismatch, wait } from '@sdk/library';
import { asBits, type Element, keyDefines, rangeOf, readInput, type Scalar } from './elements.js';
import { buildTiled, shareOut } from './tiles.js';

export interface HistogramOptions extends CommandOptions {
  readonly input: DeviceBuffer;
  /** A number of equal bins over `range`, or the edges of the bins in rising order. */
  readonly bins: number | readonly number[];
  readonly range?: readonly [low: number, high: number];
  /** A buffer of `Uint32Array`, with an element for each bin. */
  readonly output: DeviceBuffer;
  readonly length?: number;
}

/** The host makes each bin's edge. */
const MOST_BINS = 2 ** 20;
/** Sizes of the tally in local memory. A few keep the number of programs down. */
const LOCAL_BINS = [1024, 4096, 8192, 65536];

/** Counts as NumPy does: a bin holds its lower edge, the last its upper edge too, and all else is left out. */
export function histogram(queue: Queue, options: HistogramOptions): ComputeEvent {
  checkCall('histogram', queue, options, ['input', 'bins', 'range', 'output', 'length']);
  const { buffer, length, element } = readInput(queue, options.input, options.length, 'histogram');
  const edges = readEdges(options);
  const count = edges.length - 1;
  const output = checkBuffer(queue, options.output, 'histogram: output', [Uint32Array], count);
  checkApart(output, 'histogram: output', { input: buffer });
  const bits = asBits(buffer);

  return command(queue, options, [buffer, output], function* (call) {
    call.queue.fill(output, 0, { length: count });
    const starts = element.floating ? floatStarts(edges, element) : integerStarts(edges, element);
    const bins = starts.length - 1;
    if (length === 0 || bins < 1) return;
    const defines = {
      ...keyDefines(element),
      AS_ELEMENT: `as_${element.name}`,
      LOCAL_BINS: LOCAL_BINS.find((size) => size >= bins && 4 * size < queue.device.limits.localMemory) ?? 0,
    };
    const tiled = yield* wait(buildTiled(queue, 'histogram', length, { defines }));
    const { share, range } = shareOut(queue.device, tiled, length);
    const table = call.scratch(starts.byteLength);
    call.queue.write(table.as(element.type), starts);
    const guess = [edges[0]!, count / (edges[count]! - edges[0]!)].map(Math.fround);
    call.queue.launch(tiled.program.kernel('histogram'), [bits, output, table, bins, ...guess, length, share], range);
  });
}

function readEdges({ bins, range }: HistogramOptions): number[] {
  if (typeof bins !== 'number' && !Array.isArray(bins)) {
    throw mismatch('histogram: bins', 'a number of bins, or a plain array of their edges', bins);
  }
  const count = checkCount(Array.isArray(bins) ? bins.length - 1 : bins, 'histogram: the number of bins', 1);
  if (count > MOST_BINS) throw invalid(`histogram: bins must number at most ${MOST_BINS}, but there are ${count}.`);
  if (typeof bins !== 'number') {
    if (range !== undefined) throw invalid('histogram: range goes with a number of bins, not with their edges.');
    return Array.from(bins, (edge, at) => {
      if (typeof edge === 'number' && edge >= (bins[at - 1] ?? -Infinity)) return edge;
      throw mismatch(`histogram: bins[${at}]`, 'a number no less than the edge before it', edge);
    });
  }
  const [low, high] = Array.isArray(range) && range.length === 2 && range.every(Number.isFinite) ? range : [0, 0];
  if (!(low < high && Number.isFinite(high - low))) {
    throw mismatch('histogram: range', '[low, high], both finite, with low below high', range);
  }
  return Array.from({ length: count + 1 }, (_, at) => (at === count ? high : at * ((high - low) / count) + low));
}

/** The least element of each bin, and then the greatest of the last. */
function floatStarts(edges: readonly number[], { type }: Element): TypedArray {
  const starts = new type(edges.length) as Float32Array;
  starts.set(edges);
  const words = new Int32Array(starts.buffer);
  edges.forEach((edge, at) => {
    const direction = at < edges.length - 1 ? 1 : -1;
    // A float that was rounded to the wrong side of its edge moves to its neighbour. No double is rounded.
    if (Math.sign(edge - starts[at]!) === direction) words[at]! += words[at]! < 0 ? -direction : direction;
  });
  return starts;
}

/** Bins that start past the type's range are left out, since nothing can fall in them. */
function integerStarts(edges: readonly number[], element: Element): TypedArray {
  const [least, most] = rangeOf(element);
  const last = Math.floor(edges.at(-1)!);
  if (last < least) return new element.type(0);
  const firsts = edges
    .slice(0, -1)
    .map(Math.ceil)
    .filter((start) => start <= most);
  const clamp = (value: number) => {
    if (value < least) return least;
    return value <= most ? BigInt(value) : most;
  };
  const values = [...firsts, last].map(clamp);
  const starts = new element.type(values.length);
  const convert: (value: Scalar) => Scalar = element.size === 8 ? BigInt : Number;
  starts.set(values.map(convert) as never);
  return starts;
}
