export { type CheckReport, type Finding, type FindingKind, formatSteps, type Step } from '@sdk/cpu';
export { type CheckOptions, type CheckResult, check } from './check.js';
export { type Comparison, compare, type DeviceComparison, valuesOf } from './compare.js';
export { compareArrays, type Difference } from './difference.js';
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
export { type JobResult, median, type Output, type RunOptions, runJob, type Times } from './run.js';
