// What the benchmarks of @sdk/fft and @sdk/algorithms share.
import { createContext, selectDevice } from '@sdk/core';
import { cpu } from '@sdk/cpu';
import { opencl } from '@sdk/opencl';
import { runPython } from './peers/run.js';
import { median, time } from './report.js';

const ROUNDS = 5;

/** The driver's device, which the peers use, and a queue on it if it is a GPU, or else on the CPU backend. */
export async function openQueue() {
  const driver = await selectDevice([opencl()]);
  const isGpu = driver.type === 'gpu';
  const context = await createContext(isGpu ? driver : await selectDevice([cpu()]));
  return { driver, isGpu, queue: context.createQueue(), repeats: isGpu ? 100 : 4 };
}

/** Milliseconds for one call in a stream of them: the median round, after one that warms up. */
export async function timeStream(queue, repeats, call) {
  const rounds = [];
  while (rounds.length <= ROUNDS) {
    const stream = () => {
      for (let repeat = 0; repeat < repeats; repeat++) call();
      return queue.finish();
    };
    rounds.push((await time(stream)) / repeats);
  }
  return median(rounds.slice(1));
}

/** Milliseconds for each job, or nothing without CuPy. */
export const timeCupy = (driver, repeats, jobs) =>
  runPython('cupy_peer', driver, repeats, JSON.stringify(jobs))?.map(median) ?? [];
