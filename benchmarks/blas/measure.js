// How all sides of the BLAS benchmarks are timed and checked.
import assert from 'node:assert';

/** The milliseconds of one call: the best of twelve rounds, each a stream of up to 200 calls that lasts about 20 ms. */
export async function perCall(call, finish) {
  let [best, repeats] = [Infinity, 1];
  for (let round = 0; round < 12; round++) {
    const start = performance.now();
    for (let repeat = 0; repeat < repeats; repeat++) call();
    await finish();
    best = Math.min(best, (performance.now() - start) / repeats);
    repeats = Math.min(200, Math.ceil(20 / best));
  }
  return best;
}

export function randomFloats(length) {
  const values = new Float32Array(length);
  for (let at = 0; at < length; at++) values[at] = Math.random() - 0.5;
  return values;
}

/** Compares the last element of C, and others at random, with sums in doubles. */
export function checkProduct([m, n, k], a, b, c) {
  for (let sample = 0; sample < 32; sample++) {
    const [i, j] = [m, n].map((extent) => (sample ? Math.floor(Math.random() * extent) : extent - 1));
    let sum = 0;
    for (let p = 0; p < k; p++) sum += a[i * k + p] * b[p * n + j];
    assert(Math.abs(c[i * n + j] - sum) < 1e-5 * Math.sqrt(k) + 1e-7 * k, `${[m, n, k]}: C(${i}, ${j}) is wrong`);
  }
}
