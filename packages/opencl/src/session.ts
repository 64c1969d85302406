import type { OpenCLDevice } from './discovery.js';
import type { Driver, Owned } from './driver/driver.js';

/** What every part of one context works with. */
export interface Session {
  readonly driver: Driver;
  readonly context: Owned;
  readonly devices: readonly OpenCLDevice[];
}
