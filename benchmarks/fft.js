// Forward transforms of complex floats, out of place. On a GPU all run on it. Otherwise the CPU backend meets the peers
// on the driver. CLSDK_DEVICE chooses the device.
import assert from 'node:assert/strict';
import { random, reduce } from '@sdk/algorithms';
import { fft, ifft } from '@sdk/fft';
import { runC } from './peers/run.js';
import { heading, median, table, verdict } from './report.js';
import { openQueue, timeCupy, timeStream } from './streams.js';

const { driver, isGpu, queue, repeats } = await openQueue();
const TOTAL = isGpu ? 2 ** 25 : 2 ** 21;
const SHAPES = isGpu
  ? [[1024], [1000], [2 ** 20], [2048, 2048], [256, 256, 256]]
  : [[1024], [1000], [2 ** 20], [512, 512], [64, 64, 64]];
/** No settings were chosen with these. */
const OTHERS = [[64], [4096], [3 ** 7], [60_000], [360, 480], [1009]];

const product = (values) => values.reduce((a, b) => a * b);
const problems = [...SHAPES, ...OTHERS].map((shape) => ({ shape, batch: Math.floor(TOTAL / product(shape)) }));
const [input, output] = [0, 1].map(() => queue.context.createBuffer(Float32Array, 2 * TOTAL));
random(queue, { output: input, seed: 1, distribution: 'normal' });

async function measure({ shape, batch }) {
  const milliseconds = await timeStream(queue, repeats, () => fft(queue, { shape, batch, input, output }));
  const [size, last] = [product(shape), shape.at(-1)];
  const first = await queue.read(input, { length: 2 * size });
  let expected = 0;
  for (let at = 0; at < size; at++) {
    const angle = (2 * Math.PI * (at % last)) / last;
    expected += first[2 * at] * Math.cos(angle) + first[2 * at + 1] * Math.sin(angle);
  }
  assert(Math.abs((await queue.read(output, { length: 3 }))[2] - expected) < 1e-5 * Math.sqrt(size));
  ifft(queue, { shape, batch, input: output });
  const length = 2 * size * batch;
  const error = Math.sqrt(
    (await reduce(queue, { input, inputs: { output }, expression: '(x - output) * (x - output)', length })) / length,
  );
  assert(error < 1e-6);
  return { milliseconds, error };
}

const cufft = isGpu
  ? timeCupy(
      driver,
      repeats,
      problems.map(({ shape, batch }) => ['transform', shape, batch]),
    )
  : [];
const rows = [];
const leads = [];
for (const [at, { shape, batch }] of problems.entries()) {
  const { milliseconds, error } = await measure({ shape, batch });
  const isTarget = at < SHAPES.length;
  const [clfft, vkfft] = isTarget
    ? ['clFFT', 'VkFFT'].map((peer) => median(runC('fft', driver, peer, repeats, batch, ...shape)))
    : [];
  if (isTarget) leads.push(vkfft / milliseconds);
  const lead = isTarget ? verdict(clfft / milliseconds, { atLeast: 2 }) : undefined;
  rows.push([shape.join(' x '), String(batch), milliseconds, clfft, vkfft, cufft[at], lead, error.toExponential(1)]);
}

heading('FFT of complex floats, in milliseconds', ...new Set([queue.device, driver]));
table([['Shape', 'Batch', 'SDK', 'clFFT', 'VkFFT', 'cuFFT', 'clFFT / SDK', 'Error there and back'], ...rows]);
console.log(`VkFFT / SDK in geometric mean: ${verdict(product(leads) ** (1 / leads.length), { atLeast: 1 })}`);
await queue.context.dispose();
