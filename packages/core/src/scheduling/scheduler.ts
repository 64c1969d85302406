import { describeCommand } from '../context/observers.js';
import type { ContextState } from '../context/state.js';
import { disposalError, type Failure, throwUnseen } from './failure.js';
import { InOrderLane } from './in-order-lane.js';
import type { Lane } from './lane.js';
import { OutOfOrderLane } from './out-of-order-lane.js';
import { Stream } from './stream.js';

/** How long disposal lets pending commands run before it aborts them. */
const GRACE_MILLISECONDS = 1000;

/** All of a queue that has to outlive the object that the user holds. */
export class Scheduler {
  readonly device: number;
  readonly outOfOrder: boolean;
  readonly profiling: boolean;
  readonly lane: Lane;
  readonly #context: ContextState;
  readonly #unseen = new Set<Failure>();
  #released: Promise<void> | undefined;
  #closing: Promise<void> | undefined;

  constructor(context: ContextState, device: number, outOfOrder: boolean, profiling: boolean) {
    this.#context = context;
    this.device = device;
    this.outOfOrder = outOfOrder;
    this.profiling = profiling;
    const queue = context.queuesMade++;
    const stream = new Stream(context.backend, device, profiling, (command, times) => {
      for (const observer of context.observers) {
        const record = { ...describeCommand(command), queue, device: context.devices[device]!, times };
        // What the observer does or throws must not reach the backend that is reporting.
        void Promise.resolve(record).then(observer);
      }
    });
    this.lane = outOfOrder
      ? new OutOfOrderLane(stream, this.#unseen, context.unseen)
      : new InOrderLane(stream, [this.#unseen, context.unseen]);
    context.handle.retain();
    context.schedulers.add(this);
  }

  /** Releases the queue when its commands have ended, however long they take. */
  forget(): Promise<void> {
    this.#released ??= this.lane.drain().then(() => {
      this.lane.stream.release();
      this.#context.schedulers.delete(this);
      this.#context.handle.release();
    });
    return this.#released;
  }

  /** Releases the queue, and aborts the commands that outlast the grace period. */
  close(): Promise<void> {
    if (this.#closing) return this.#closing;
    const abort = () => this.lane.abortAll(disposalError('The queue was disposed before this command could finish.'));
    const timer = setTimeout(abort, GRACE_MILLISECONDS);
    this.#closing = this.forget().finally(() => clearTimeout(timer));
    return this.#closing;
  }

  async dispose(): Promise<void> {
    if (this.#closing) return this.#closing;
    await this.close();
    throwUnseen(this.#unseen);
  }
}
