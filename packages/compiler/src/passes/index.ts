export type { Builder } from './builder.js';
export { removeDeadCode } from './dead-code.js';
export { exponentOf, match } from './fold.js';
export { splitInductions } from './inductions.js';
export { findMerges, type Merge } from './merges.js';
export { absoluteOf, isInBounds, isNonNegative, rangeOf, spanOf } from './ranges.js';
export { rebuild } from './rebuild.js';
export { simplify } from './simplify.js';
export { analyzeUniformity, type Uniformity } from './uniformity.js';
