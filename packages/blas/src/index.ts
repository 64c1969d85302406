export * from './level1.js';
export * from './level2.js';
export * from './level3.js';
export type * from './options.js';
export { rotg, rotmg } from './rotations.js';
export { type Configuration, configure, type GemmSettings, type ProfileName } from './settings.js';
export { type GemmTiming, tuneGemm } from './tune.js';
