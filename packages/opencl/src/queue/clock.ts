import type { CommandTimes } from '@sdk/core/backend';

/** Another queue may yet report a command from before the first one seen. */
const HOUR = 3_600_000_000_000n;

/** A driver's clock may count from 1970, where a double no longer holds single nanoseconds. */
export class DeviceClock {
  #origin: bigint | undefined;

  read(ticks: BigUint64Array, at: number): CommandTimes {
    this.#origin ??= ticks[at]! - HOUR;
    const origin = this.#origin;
    const time = (which: number) => Number(ticks[at + which]! - origin);
    return { queued: time(0), submitted: time(1), started: time(2), ended: time(3) };
  }
}
