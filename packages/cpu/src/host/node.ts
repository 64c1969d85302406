// What is particular to Node. `browser.ts` has the same exports.
import { availableParallelism, cpus } from 'node:os';

export const coreCount = availableParallelism;
export const processorName = () => cpus()[0]?.model.trim() || 'CPU';
/** Whether worker threads can be given the context's memory. */
export const sharesMemory: boolean = true;

// The build makes one file of each thread's modules. Loading them one by one takes up to 50 ms longer.
export const COMPILER_THREAD = new URL('../threads/compiler.js', import.meta.url);
export const RUNNER_THREAD = new URL('../threads/runner.js', import.meta.url);
