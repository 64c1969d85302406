import { availableParallelism } from 'node:os';
import type { BackendQueue, Command, QueueListener } from '@sdk/core/backend';
import type { OpenCLDevice } from '../discovery.js';
import type { Addon, Resource } from '../driver/addon.js';
import { driverError } from '../driver/errors.js';
import type { Images } from '../images.js';
import { createBuffer, type Memory, pinnedAllocation } from '../memory.js';
import type { Session } from '../session.js';
import type { DeviceClock } from './clock.js';
import { imageSteps, type Scratch } from './image-steps.js';
import { Encoder } from './operations.js';

export interface QueueSetup {
  readonly device: OpenCLDevice;
  readonly clock: DeviceClock;
  readonly profiling: boolean;
  readonly stager: Resource;
  readonly images: Images | undefined;
}

/** With more commands pending than this, the one awaited is unlikely to end while we poll. */
const POLL_WITHIN = 16;
const FEW_CORES = 4;

/** The driver is called by a thread that the addon keeps for this queue. */
export class Queue implements BackendQueue {
  readonly #addon: Addon;
  readonly #native: number;
  readonly #listener: QueueListener;
  readonly #clock: DeviceClock;
  readonly #encoder: Encoder;
  /** Memory of our own, each in use until the command with its index has ended. */
  readonly #scratch: { index: number; memory: Memory }[] = [];
  readonly #makeScratch: Scratch;
  #submitted = 0;
  #reported = 0;
  #released = false;

  constructor({ driver, context }: Session, setup: QueueSetup, listener: QueueListener) {
    const { device, profiling } = setup;
    const stager = device.sharesHostMemory ? 0 : setup.stager;
    const crowded = device.type === 'cpu' || availableParallelism() < FEW_CORES;
    this.#addon = driver.addon;
    this.#listener = listener;
    this.#clock = setup.clock;
    this.#encoder = new Encoder(setup.images);
    const keep = <Kept extends Memory>(memory: Kept) => {
      this.#scratch.push({ index: this.#submitted, memory });
      return memory;
    };
    this.#makeScratch = {
      buffer: (size) => keep(createBuffer(driver, size)),
      image: (description) => keep(setup.images!.createImage(description)),
    };
    this.#native = this.#addon.createQueue(context.resource, device.handle, stager, profiling, crowded, () =>
      this.#report(0),
    );
  }

  submit(command: Command): void {
    const encoder = this.#encoder;
    encoder.count = 0;
    if (command.kind !== 'launch' && 'image' in command) {
      for (const step of imageSteps(command, this.#makeScratch)) encoder.encode(step);
    } else encoder.encode(command);

    if (command.kind !== 'launch' && 'host' in command) {
      const { host } = command;
      this.#addon.submit(this.#native, encoder.words, encoder.count, host, pinnedAllocation(host));
    } else this.#addon.submit(this.#native, encoder.words, encoder.count);
    if (this.#submitted++ === this.#reported) this.#addon.keepAlive(this.#native, true);
  }

  expect(count: number): void {
    this.#report(this.#submitted - this.#reported <= POLL_WITHIN ? count : 0);
  }

  abort(): void {
    // OpenCL cannot stop a command.
  }

  release(): void {
    this.#addon.closeQueue(this.#native);
    this.#released = true;
  }

  #report(awaited: number): void {
    if (this.#released) return;
    const progress = this.#addon.take(this.#native, awaited);
    const plain = typeof progress === 'number';
    const completed = plain ? progress : progress.completed;
    const failure = plain ? 0 : progress.failure;
    if (completed === this.#reported && !failure) return;

    // The listener may submit, so our own state is settled first.
    this.#reported = failure ? this.#submitted : completed;
    if (this.#reported === this.#submitted) this.#addon.keepAlive(this.#native, false);
    const scratch = this.#scratch;
    while (scratch.length > 0 && scratch[0]!.index < this.#reported) scratch.shift()!.memory.release();

    for (let at = 0; !plain && at < progress.times.length; at += 4) {
      this.#listener.timed(completed - (progress.times.length - at) / 4, this.#clock.read(progress.times, at));
    }
    if (failure) this.#listener.failed(completed, driverError('run a command', failure));
    else this.#listener.completed(completed);
  }
}
