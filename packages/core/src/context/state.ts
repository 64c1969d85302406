import type { BackendContext, DeviceLimits } from '../backend/index.js';
import type { Device } from '../devices/discovery.js';
import { ComputeError } from '../errors.js';
import { disposalError, Failure, throwUnseen } from '../scheduling/failure.js';
import type { Scheduler } from '../scheduling/scheduler.js';
import type { Task } from '../scheduling/task.js';
import { asComputeError } from '../validation.js';
import { Handle } from './handle.js';
import type { Observer } from './observers.js';
import { disposed } from './resource.js';

/** All of a context that has to outlive the object that the user holds. */
export class ContextState {
  readonly backend: BackendContext;
  readonly devices: readonly Device[];
  readonly handle: Handle;
  readonly schedulers = new Set<Scheduler>();
  readonly userEvents = new Set<Task>();
  readonly unseen = new Set<Failure>();
  readonly observers = new Set<Observer>();
  queuesMade = 0;
  /** How many compound commands are still adding their inner commands. */
  expanding = 0;
  closing: Promise<void> | undefined;
  readonly #released: Promise<void>;

  constructor(backend: BackendContext, devices: readonly Device[]) {
    this.backend = backend;
    this.devices = devices;
    let release!: () => void;
    this.#released = new Promise<void>((resolve) => {
      release = resolve;
    })
      .then(() => backend.release())
      .catch((error) => new Failure(asComputeError(error, 'DEVICE_LOST')).track(this.unseen));
    this.handle = new Handle(undefined, { release });
  }

  checkOpen(): void {
    if (this.handle.disposed) throw disposed('The context');
  }

  /** What every device of the context allows. */
  limit(pick: (limits: DeviceLimits) => number): number {
    return Math.min(...this.devices.map((device) => pick(device.limits)));
  }

  checkAllocation(size: number, what: string): void {
    const limit = this.limit((limits) => limits.maxBufferSize);
    if (size <= limit) return;
    const message = `${what} of ${size} bytes is over the device's maxBufferSize of ${limit}. Split the data.`;
    throw new ComputeError('OUT_OF_MEMORY', message);
  }

  /** Keeps the context alive while the backend makes something, and releases the result if it comes too late. */
  async adopt<T extends { release(): void }, R>(make: () => Promise<T>, wrap: (made: T, handle: Handle) => R) {
    this.checkOpen();
    return this.handle.during(async () => {
      const made = await make();
      if (this.handle.disposed) made.release();
      this.checkOpen();
      return wrap(made, new Handle(this.handle, made));
    });
  }

  async dispose(): Promise<void> {
    if (this.closing) return this.closing;
    this.closing = this.#close();
    await this.closing;
    throwUnseen(this.unseen);
  }

  async #close(): Promise<void> {
    const closed = Promise.all(Array.from(this.schedulers, (scheduler) => scheduler.close()));
    // A library call that is still expanding needs the context for its programs and scratch buffers.
    if (this.expanding > 0) await closed;
    this.handle.dispose();
    await closed;
    for (const event of this.userEvents) {
      if (event.state === 'ended') continue;
      event.end(new Failure(disposalError('The context was disposed before this user event was completed.')));
    }
    await this.#released;
  }
}
