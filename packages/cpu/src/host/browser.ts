// What is particular to a browser. `node.ts` has the same exports.
export const coreCount = () => navigator.hardwareConcurrency;
export const processorName = () => 'this browser';
export const sharesMemory = crossOriginIsolated;

export const COMPILER_THREAD = () => new Worker(new URL('../compile/thread.js', import.meta.url), { type: 'module' });
export const RUNNER_THREAD = () =>
  new Worker(new URL('../runtime/worker/thread.js', import.meta.url), { type: 'module' });
