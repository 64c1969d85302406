import type { CommandOptions, ComputeEvent, DeviceBuffer, Queue, Resource } from '@sdk/core';
import { type Holder, takeScratch } from './scratch.js';
import { isSteps, runSteps, type Steps } from './steps.js';

export interface Call {
  /** Takes the call's own commands, and calls of other libraries, in order. */
  readonly queue: Queue;
  /** At least so many raw bytes, with unknown contents, until the call ends. Do not dispose of them. */
  scratch(byteLength: number): DeviceBuffer;
}

/**
 * Runs a library call as one command of `queue`. `uses` lists the caller's buffers, and may have gaps. Check and copy
 * the arguments first, since the caller may change them while `body` awaits a program.
 */
export function command<T>(
  queue: Queue,
  { after, signal }: CommandOptions,
  uses: readonly (Resource | undefined)[],
  body: (call: Call) => T | PromiseLike<T> | Steps<T>,
): ComputeEvent<T> {
  const holder: Holder = { queue, held: [] };
  const scratch = (byteLength: number) => takeScratch(holder, byteLength);
  const expand = (inner: Queue) => {
    const result = body({ queue: inner, scratch });
    return isSteps(result) ? runSteps(result) : result;
  };
  const event = queue.compound(expand, {
    after,
    signal,
    uses: uses.filter((resource) => resource !== undefined),
  });
  holder.event = event;
  return event;
}
