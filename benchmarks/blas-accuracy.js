// The error of SGEMM on NVIDIA's tensor cores beside the plain kernel's, against sums in doubles.
import { configure, gemm } from '@sdk/blas';
import { createContext, getDevices } from '@sdk/core';
import { opencl } from '@sdk/opencl';
import { heading, table } from './report.js';

const [device] = await getDevices([opencl()], { type: 'gpu', vendor: /NVIDIA/ });
if (!device) {
  console.log('\nThe error of SGEMM on tensor cores: not measured. It needs an NVIDIA GPU.');
  process.exit();
}
const context = await createContext(device);
const queue = context.createQueue();
/** Large enough that the tensor cores are chosen. */
const N = 4096;
/** Elements of C that are compared: so many rows, by so many columns. */
const SAMPLE = 32;

const signed = () => Math.random() - 0.5;
const spread = (octaves) => () => signed() * 2 ** (octaves * signed());
const rarely = (value) => (i, p) => (i === p && i % 7 === 0 ? value * Math.sign(signed()) : signed());

// Each gives A(i, p) and B(p, j), from the outer index and the inner one.
const INPUTS = {
  'Uniform, either sign': [signed, signed],
  'Uniform, positive': [Math.random, Math.random],
  'Elements spread over 2^40': [spread(40), spread(40)],
  'Elements spread over 2^100': [spread(100), spread(100)],
  'Graded along k': [(_, p) => signed() * 2 ** (-p / 64), signed],
  'B is diagonal': [signed, (j, p) => (j === p ? signed() : 0)],
  'B is the identity': [spread(40), (j, p) => +(j === p)],
  'Products that underflow': [() => signed() * 2 ** -66, () => signed() * 2 ** -66],
  'Products that overflow': [rarely(2 ** 100), rarely(2 ** 100)],
  'Infinities and NaN': [rarely(Infinity), (j, p) => (j === 3 && p === 5 ? NaN : signed())],
};

function fill(make, transposed, k) {
  const values = new Float32Array(N * k);
  // Only the sampled rows and columns need be drawn afresh.
  for (let i = 0; i < SAMPLE; i++) for (let p = 0; p < k; p++) values[transposed ? p * N + i : i * k + p] = make(i, p);
  return values;
}

/** The root mean square and the largest of the errors, each over the sum of |a * b|, in units of 2^-24. */
function errors(a, b, c, k) {
  let [squares, largest] = [0, 0];
  for (let i = 0; i < SAMPLE; i++) {
    for (let j = 0; j < SAMPLE; j++) {
      let [sum, magnitude] = [0, 0];
      for (let p = 0; p < k; p++) {
        sum += a[i * k + p] * b[p * N + j];
        magnitude += Math.abs(a[i * k + p] * b[p * N + j]);
      }
      const error =
        Object.is(Math.fround(sum), c[i * N + j]) && !Number.isFinite(c[i * N + j])
          ? 0
          : Math.abs(c[i * N + j] - sum) / magnitude || 0;
      squares += error ** 2;
      largest = Math.max(largest, error);
    }
  }
  return [(Math.sqrt(squares) / SAMPLE) * 2 ** 24, largest * 2 ** 24];
}

const rows = [];
for (const k of [4096, 512]) {
  for (const [name, [left, right]] of Object.entries(INPUTS)) {
    const data = [fill(left, false, k), fill(right, true, k)];
    const [a, b] = data.map((values) => context.createBuffer(values));
    const c = context.createBuffer(Float32Array, N * N);
    const results = [];
    for (const tensorCores of [true, false]) {
      configure(context, { tensorCores });
      await gemm(queue, { m: N, n: N, k, a, b, c });
      results.push(await queue.read(c, { length: SAMPLE * N }));
    }
    const alike = results[0].every(
      (value, at) => Object.is(value, results[1][at]) || Number.isFinite(value + results[1][at]),
    );
    if (!alike) process.exitCode = 1;
    const [ours, plain] = results.map((result) => errors(...data, result, k));
    const ratio = ours[0] === plain[0] ? 1 : ours[0] / plain[0];
    rows.push([name, `${k}`, ours[0], plain[0], ours[1], plain[1], ratio, alike ? 'alike' : 'DIFFER']);
    for (const buffer of [a, b, c]) buffer.dispose();
  }
}
heading('The error of SGEMM, over the sum of |a * b|, in units of 2^-24', device);
table([['Input', 'k', 'RMS', 'Plain', 'Largest', 'Plain', 'Ratio of RMS', 'Infinities and NaN'], ...rows]);
await context.dispose();
