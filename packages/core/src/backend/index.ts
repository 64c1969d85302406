// The backend seam. Core validates everything that crosses it, so a backend trusts its input.
export * from '../errors.js';
export { asComputeError, checkOptions, mismatch } from '../validation.js';
export * from './backend.js';
export * from './commands.js';
export * from './device.js';
export * from './fifo.js';
export * from './images.js';
export * from './pressure.js';
export * from './program.js';
export * from './signature.js';
