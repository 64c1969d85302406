// The primitives beside a copy of memory and, on an NVIDIA GPU, beside CuPy. With no GPU they run on the CPU backend.
import assert from 'node:assert/strict';
import { argMax, compact, histogram, map, quantiles, random, reduce, scan, sort } from '@sdk/algorithms';
import { heading, table, verdict } from './report.js';
import { openQueue, timeCupy, timeStream } from './streams.js';

const { driver, isGpu, queue, repeats } = await openQueue();
const length = isGpu ? 2 ** 26 : 2 ** 22;
const [input, other, output] = [0, 1, 2].map(() => queue.context.createBuffer(Float32Array, length));
const [bits, keys] = [other, output].map((buffer) => buffer.as(Uint32Array));
const [total, counts] = [queue.context.createBuffer(Float32Array, 1), queue.context.createBuffer(Uint32Array, 256)];
random(queue, { output: input, seed: 1 });
const data = await queue.read(input);
let [sum, greatest, inFirstBin] = [0, 0, 0];
for (let index = 0; index < length; index++) {
  sum += data[index];
  if (data[index] > data[greatest]) greatest = index;
  if (data[index] < 1 / 256) inFirstBin++;
}

const at = async (buffer, offset) => (await queue.read(buffer, { offset, length: 1 }))[0];
const near = (actual, expected, share = 1e-6) => Math.abs(actual / expected - 1) < share;

/** Sorts a copy, as CuPy does. */
function sorting(source, target) {
  const run = () => {
    queue.copy(source, target);
    sort(queue, { keys: target });
  };
  const isRight = async () => {
    const sorted = await queue.read(target);
    const [before, after] = await Promise.all(
      [source, target].map((each) => reduce(queue, { input: each.as(Uint32Array) })),
    );
    for (let index = 1; index < length; index++) if (sorted[index] < sorted[index - 1]) return false;
    return before === after;
  };
  return { run, isRight };
}

/** `passes` counts the arrays that must be read or written. */
const JOBS = {
  'map, 2 * x + y': {
    passes: 3,
    run: () => map(queue, { input, inputs: { y: other }, expression: '2 * x + y', output }),
    isRight: async () => (await at(output, length - 1)) === 2 * data.at(-1),
  },
  'reduce, sum': {
    passes: 1,
    run: () => reduce(queue, { input, output: total }),
    isRight: async () => near(await at(total, 0), sum),
  },
  argMax: {
    passes: 1,
    run: () => argMax(queue, { input, output: counts }),
    isRight: async () => (await at(counts, 0)) === greatest,
  },
  scan: {
    peer: ['scan', length],
    run: () => scan(queue, { input, output }),
    isRight: async () => near(await at(output, length - 1), sum),
  },
  'compact, half kept': {
    run: () => compact(queue, { input, where: 'x < 0.5f', output, count: counts }),
    isRight: async () => (await at(output, (await at(counts, 0)) - 1)) === data.findLast((x) => x < 0.5),
  },
  'histogram, 256 bins': {
    run: () => histogram(queue, { input, bins: 256, range: [0, 1], output: counts }),
    isRight: async () => (await at(counts, 0)) === inFirstBin,
  },
  median: {
    run: () => quantiles(queue, { input, probabilities: [0.5] }),
    isRight: async () => near((await quantiles(queue, { input, probabilities: [0.5] }))[0], 0.5, 0.01),
  },
  'random, normal': {
    run: () => random(queue, { output, seed: 2, distribution: 'normal' }),
    isRight: async () => near(await reduce(queue, { input: output, expression: 'x * x' }), length, 0.01),
  },
  'random, integers': {
    run: () => random(queue, { output: bits, seed: 3 }),
    isRight: async () => near(Number(await reduce(queue, { input: bits })), length * 2 ** 31, 0.01),
  },
  'sort, uint': { peer: ['sort', length, 'uint32'], ...sorting(bits, keys) },
  'sort, float': { peer: ['sort', length, 'float32'], ...sorting(input, output) },
};

const peers = Object.values(JOBS).flatMap(({ peer }) => (peer ? [peer] : []));
const cupy = isGpu ? timeCupy(driver, repeats, peers) : [];
const copy = await timeStream(queue, repeats, () => queue.copy(input, output));
const rows = [['copy', copy, undefined, undefined, undefined]];
for (const [name, { passes, peer, run, isRight }] of Object.entries(JOBS)) {
  const milliseconds = await timeStream(queue, repeats, run);
  assert(await isRight(), name);
  const [share, theirs] = [passes && (50 * passes * copy) / milliseconds, cupy[peers.indexOf(peer)]];
  const bandwidth = share && isGpu ? verdict(share, { atLeast: 80 }, '%') : share;
  rows.push([name, milliseconds, bandwidth, theirs, theirs && verdict(milliseconds / theirs, { atMost: 1.25 })]);
}

heading(`${length} elements of 32 bits, in milliseconds`, queue.device);
table([['Routine', 'SDK', "% of a copy's bandwidth", 'CuPy', 'SDK / CuPy'], ...rows]);
await queue.context.dispose();
