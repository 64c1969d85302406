import type { Command } from '../backend/index.js';
import type { Resource } from '../context/resource.js';
import type { ComputeEvent } from '../scheduling/task.js';

/** What every command takes. */
export interface CommandOptions {
  /** Events that must complete first, from any queue or context. If one fails, so does this command. */
  readonly after?: readonly ComputeEvent<unknown>[];
  /** Fails the command with `ABORTED`, unless it has reached a device that cannot stop it. */
  readonly signal?: AbortSignal;
}

/** A checked call, ready to be queued. */
export interface Work<T = void> {
  /** None if the call covers nothing, and several if it is too large for one. */
  readonly commands: readonly Command[];
  readonly uses: readonly Resource[];
  readonly result?: T;
}

export function optionKeys(...own: string[]): readonly string[] {
  return [...own, 'after', 'signal'];
}
