export { CASES } from './cases/index.js';
export { KNOWN_FAULTS, type KnownFault } from './known-faults.js';
export { fromHalf, toHalf } from './reference/floats.js';
export { type CaseResult, createRunner, type Runner, type RunOptions, runConformance } from './runner.js';
