import type { CommandTimes } from '@sdk/core/backend';
import { BUFFER } from '../flags.js';
import type { Machine } from './machine.js';

/**
 * Times commands one at a time. A start is on the host's clock. A duration is by the device's timestamps or, where it
 * has none, until the host hears of the end.
 */
export class Profiler {
  readonly #machine: Machine;
  readonly #stamps: { querySet: GPUQuerySet; buffer: GPUBuffer } | undefined;
  #lastEnd = 0;

  constructor(machine: Machine) {
    const { device } = machine;
    this.#machine = machine;
    if (!device.features.has('timestamp-query')) return;
    this.#stamps = {
      querySet: device.createQuerySet({ type: 'timestamp', count: 2 }),
      buffer: device.createBuffer({ size: 16, usage: BUFFER.queryResolve | BUFFER.copySource }),
    };
  }

  async time(queuedAt: number, record: () => Promise<unknown> | undefined): Promise<CommandTimes> {
    const { device, recorder, staging } = this.#machine;
    const stamps = this.#stamps;
    const stamp = (index: number) => {
      if (!stamps) return;
      const timestampWrites = { querySet: stamps.querySet, endOfPassWriteIndex: index };
      recorder.encoder.beginComputePass({ timestampWrites }).end();
    };
    recorder.submit();
    await device.queue.onSubmittedWorkDone();
    const submitted = nanoseconds(performance.now());
    stamp(0);
    await record();
    stamp(1);
    let duration = 0;
    if (stamps) {
      recorder.encoder.resolveQuerySet(stamps.querySet, 0, 2, stamps.buffer, 0);
      await staging.read(stamps.buffer, 0, 16, (bytes) => {
        const [start, end] = new BigUint64Array(bytes.slice().buffer);
        duration = Math.max(Number(end! - start!), 0);
      });
    } else {
      recorder.submit();
      await device.queue.onSubmittedWorkDone();
      duration = nanoseconds(performance.now()) - submitted;
    }
    const started = Math.max(submitted, this.#lastEnd);
    this.#lastEnd = started + duration;
    return { queued: nanoseconds(queuedAt), submitted, started, ended: this.#lastEnd };
  }

  release(): void {
    this.#stamps?.querySet.destroy();
    this.#stamps?.buffer.destroy();
  }
}

const nanoseconds = (milliseconds: number) => Math.round(milliseconds * 1e6);
