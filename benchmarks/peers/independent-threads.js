// How plain arithmetic scales on this machine when threads share nothing. Virtual cores often share a real one.
import { once } from 'node:events';
import { isMainThread, parentPort, Worker } from 'node:worker_threads';
import { median, time } from '../report.js';

function work(rounds) {
  let [a, b, c, d, e, f] = [1, 2, 3, 4, 5, 6];
  for (let round = 0; round < rounds; round++) {
    a = a * 0.999 + 1;
    b = b * 0.998 + 1;
    c = c * 0.997 + 1;
    d = d * 0.996 + 1;
    e = e * 0.995 + 1;
    f = f * 0.994 + 1;
  }
  return a + b + c + d + e + f;
}

/** Milliseconds for one thread's share of work times `threads`, and for all the threads to do a share each. */
export async function timeIndependentThreads(threads) {
  const workers = Array.from({ length: threads }, () => new Worker(new URL(import.meta.url)));
  const run = (chosen) =>
    time(() => {
      for (const worker of chosen) worker.postMessage(3e7);
      return Promise.all(chosen.map((worker) => once(worker, 'message')));
    });
  const rounds = [];
  while (rounds.length < 7) rounds.push([threads * (await run(workers.slice(0, 1))), await run(workers)]);
  await Promise.all(workers.map((worker) => worker.terminate()));
  return [0, 1].map((column) => median(rounds.slice(2).map((round) => round[column])));
}

if (!isMainThread) parentPort.on('message', (rounds) => parentPort.postMessage(work(rounds)));
