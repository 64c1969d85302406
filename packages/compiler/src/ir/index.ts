export * from './constants.js';
export * from './evaluate.js';
export type * from './nodes.js';
export * from './operators.js';
export * from './printer.js';
export * from './verifier.js';
export * from './walk.js';
