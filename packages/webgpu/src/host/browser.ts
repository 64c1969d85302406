// What is particular to a browser. `node.ts` has the same exports.
export const COMPILER_THREAD = () => new Worker(new URL('../compile/thread.js', import.meta.url), { type: 'module' });

export const ADVICE = 'Use a browser that has WebGPU turned on, and serve the page over HTTPS or from localhost.';

export const openGpu = async (): Promise<GPU | undefined> => navigator.gpu;
