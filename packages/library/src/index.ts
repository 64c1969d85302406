export { checkArray, checkChoice, checkCount, checkOptions, invalid, mismatch } from '@sdk/core/validation';
export type { TuningKey } from '@sdk/tuning';
export * from './checks.js';
export { type Call, command } from './command.js';
export { type Defines, defineLibrary, type Library } from './library.js';
export { perContext, remember } from './memo.js';
export { releaseScratch } from './scratch.js';
export { type Steps, wait } from './steps.js';
