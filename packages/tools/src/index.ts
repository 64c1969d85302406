export { type CheckReport, type Finding, type FindingKind, formatSteps, type Step } from '@sdk/cpu';
export { type AnalyzeOptions, analyze } from './analysis/analyze.js';
export type * from './analysis/results.js';
export { type CheckOptions, type CheckResult, check } from './check.js';
export { type CompareOptions, type Comparison, compare, type DeviceComparison, valuesOf } from './compare.js';
export { compareArrays, type Difference } from './difference.js';
export type { DifferenceMap } from './difference-map.js';
export { fillJob } from './fills.js';
export {
  type BufferArgument,
  type ImageArgument,
  isBufferArgument,
  type Job,
  type JobArgument,
  loadJobs,
} from './job.js';
export { DTYPES, type NpyArray, readNpy, writeNpy } from './npy.js';
export { type ConformanceColumn, tallyConformance } from './page/conformance.js';
export { comparisonPage, type PageContents } from './page/page.js';
export * from './profile/index.js';
export { profile } from './profile/jobs.js';
export { type JobResult, type Output, type RunOptions, runJob, type Times } from './run.js';
export { median } from './statistics.js';
export { type TuneJobOptions, tuneJob } from './tune/job.js';
export type { Candidate, Defines, SearchSpace } from './tune/space.js';
export { applyTuned, findTuned, type TunedSettings } from './tune/stored.js';
export { type Trial, type TuneOptions, type TuneProgress, type TuneResult, tune } from './tune/tune.js';
export { type TypesOptions, type WatchOptions, type WrittenTypes, watchTypes, writeTypes } from './types/files.js';
export { generateTypes } from './types/generate.js';
