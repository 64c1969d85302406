import type { ComputeError } from '@sdk/core/backend';
import type { Allocation } from './heap.js';
import type { Job } from './ring.js';

/** What the threads run for a command. */
export interface DeviceTask {
  readonly kind: 'device';
  /** The memory that it uses, which must read as zeros if it is new. */
  readonly uses: readonly Allocation[];
  /** A promise while its code is still being compiled. It throws if the command cannot run. */
  job(): Job | Promise<unknown>;
  /** No later job starts before this has been called, whether or not the job finished. */
  readonly afterwards?: (() => void) | undefined;
  explain?(thread: number): ComputeError;
}

/** What the calling thread must do itself, because the threads cannot see its arrays. */
export interface HostTask {
  readonly kind: 'host';
  readonly uses: readonly Allocation[];
  /** It overwrites all of this memory, which therefore needs no clearing. */
  readonly replaces: Allocation | undefined;
  /** Does a part that is short enough not to hold the event loop, and says whether that was the last. */
  step(): boolean;
}

export type Task = DeviceTask | HostTask;
