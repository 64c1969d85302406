// Temporary buffers are kept between calls, since allocating and zeroing one can cost more than the call itself.
import type { ComputeEvent, Context, DeviceBuffer, Queue } from '@sdk/core';
import { perContext } from './memo.js';

/** A library call, as the holder of temporary buffers. */
export interface Holder {
  readonly queue: Queue;
  readonly held: DeviceBuffer[];
  event?: ComputeEvent<unknown>;
}

/** Each buffer, with all the calls that hold it. The last alone would not do: aborted, it ends before the others. */
type Pool = Map<DeviceBuffer, Holder[]>;
const pools = perContext((): Pool => new Map());

const hasEnded = ({ event }: Holder) => event !== undefined && event.status !== 'pending';

/** Forgets those that have ended before it. Any pending one will do, since all are on one queue. */
function pendingOf(holders: Holder[]): Holder | undefined {
  const at = holders.findIndex((holder) => !hasEnded(holder));
  if (at !== 0) holders.splice(0, at < 0 ? holders.length : at);
  return holders[0];
}

/** A buffer of raw bytes that no other command touches while the holder runs. */
export function takeScratch(holder: Holder, byteLength: number): DeviceBuffer {
  const { queue, held } = holder;
  const pool = pools(queue.context);
  let best: DeviceBuffer | undefined;
  const spare: DeviceBuffer[] = [];
  for (const [buffer, holders] of pool) {
    const pending = pendingOf(holders);
    const takesTurns = pending?.queue === queue && !queue.outOfOrder && !held.includes(buffer);
    if (!pending) spare.push(buffer);
    else if (!takesTurns) continue;
    if (buffer.byteLength >= byteLength && buffer.byteLength < (best?.byteLength ?? Infinity)) best = buffer;
  }
  if (!best) {
    // What is idle is all too small. Dropping it keeps the pool near the most that calls have needed at once.
    for (const buffer of spare) drop(pool, buffer);
    best = queue.context.createBuffer(Math.max(Math.ceil(byteLength / 16), 1) * 16);
    pool.set(best, []);
  }
  pool.get(best)!.push(holder);
  held.push(best);
  return best;
}

/** Frees the temporary buffers that libraries keep in a context, but for those of pending calls. */
export function releaseScratch(context: Context): void {
  const pool = pools(context);
  for (const [buffer, holders] of pool) if (!pendingOf(holders)) drop(pool, buffer);
}

function drop(pool: Pool, buffer: DeviceBuffer): void {
  pool.delete(buffer);
  buffer.dispose();
}
