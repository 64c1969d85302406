export type { Layout } from './arguments.js';
export { type ConvolveOptions, convolve } from './convolve.js';
export { fftTuningKey } from './plans.js';
export type { FftSettings } from './settings.js';
export { type FftOptions, fft, ifft, irfft, rfft } from './transforms.js';
