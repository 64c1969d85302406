export * from './constants.js';
export type * from './nodes.js';
export * from './operators.js';
