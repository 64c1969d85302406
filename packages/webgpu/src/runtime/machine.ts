import type { WebGpuOptions } from '../index.js';
import type { Traits } from '../variant.js';
import type { Recorder } from './recorder.js';
import type { Staging } from './staging.js';

/** What the commands of one context work with. */
export interface Machine extends Pick<WebGpuOptions, 'onShader'> {
  readonly device: GPUDevice;
  /** `device.limits`, which Dawn builds anew for each use. */
  readonly limits: GPUSupportedLimits;
  readonly traits: Traits;
  readonly recorder: Recorder;
  readonly staging: Staging;
}
