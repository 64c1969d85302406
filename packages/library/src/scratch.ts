// Temporary buffers are kept between calls, since allocating and zeroing one can cost more than the call itself.
import type { ComputeEvent, Context, DeviceBuffer, Queue } from '@sdk/core';
import { perContext } from './memo.js';

/** A library call, as the holder of temporary buffers. */
export interface Holder {
  readonly queue: Queue;
  /** Calls are numbered as they are made, which on an in-order queue is the order in which they run. */
  readonly number: number;
  readonly held: DeviceBuffer[];
  event?: ComputeEvent<unknown>;
}

/** Each buffer, with the last call that will use it. */
const pools = perContext(() => new Map<DeviceBuffer, Holder>());

const hasEnded = ({ event }: Holder) => event !== undefined && event.status !== 'pending';

/** A buffer of raw bytes that no other command touches while the holder runs. */
export function takeScratch(holder: Holder, byteLength: number): DeviceBuffer {
  const { queue, held } = holder;
  const pool = pools(queue.context);
  let best: DeviceBuffer | undefined;
  const spare: DeviceBuffer[] = [];
  for (const [buffer, last] of pool) {
    const takesTurns = last.queue === queue && !queue.outOfOrder && !held.includes(buffer);
    if (hasEnded(last)) spare.push(buffer);
    else if (!takesTurns) continue;
    if (buffer.byteLength >= byteLength && buffer.byteLength < (best?.byteLength ?? Infinity)) best = buffer;
  }
  if (!best) {
    // What is idle is all too small. Dropping it keeps the pool near the most that calls have needed at once.
    for (const buffer of spare) drop(pool, buffer);
    best = queue.context.createBuffer(Math.max(Math.ceil(byteLength / 16), 1) * 16);
  }
  const last = pool.get(best);
  if (!last || hasEnded(last) || last.number < holder.number) pool.set(best, holder);
  held.push(best);
  return best;
}

/** Frees the temporary buffers that libraries keep in a context, but for those of pending calls. */
export function releaseScratch(context: Context): void {
  const pool = pools(context);
  for (const [buffer, last] of pool) if (hasEnded(last)) drop(pool, buffer);
}

function drop(pool: Map<DeviceBuffer, Holder>, buffer: DeviceBuffer): void {
  pool.delete(buffer);
  buffer.dispose();
}
