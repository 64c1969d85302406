// What is particular to Node. `browser.ts` has the same exports.
import { availableParallelism, cpus } from 'node:os';

export const coreCount = availableParallelism;
export const processorName = () => cpus()[0]?.model.trim() || 'CPU';
/** Whether worker threads can be given the context's memory. */
export const sharesMemory: boolean = true;

/** One file, which the build makes from `compile/thread.js`. Loading its 150 modules one by one takes 50 ms longer. */
export const COMPILER_THREAD = new URL('../compile/thread.bundle.js', import.meta.url);
export const RUNNER_THREAD = new URL('../runtime/worker/thread.js', import.meta.url);
