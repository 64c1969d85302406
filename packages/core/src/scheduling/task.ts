import type { Command, CommandTimes } from '../backend/index.js';
import type { Handle } from '../context/handle.js';
import type { ComputeError } from '../errors.js';
import type { Failure } from './failure.js';
import type { InnerLane } from './inner-lane.js';
import type { Lane } from './lane.js';

/** What every command returns at once. Await it for the result, or list it in another command's `after`. */
export interface ComputeEvent<T = void> extends PromiseLike<T> {
  readonly status: 'pending' | 'complete' | 'failed';
  /** On a profiling queue, once a command that had work for the device is complete. */
  readonly times: CommandTimes | undefined;
  then<A = T, B = never>(onComplete?: Reaction<T, A>, onFailed?: Reaction<ComputeError, B>): Promise<A | B>;
  catch<B = never>(onFailed?: Reaction<ComputeError, B>): Promise<T | B>;
  finally(onEnded?: (() => void) | null): Promise<T>;
}

type Reaction<T, R> = ((value: T) => R | PromiseLike<R>) | null;

/** The methods of a promise, which is made only if someone asks. */
export abstract class Awaitable<T> implements ComputeEvent<T> {
  abstract readonly status: ComputeEvent['status'];
  abstract readonly times: CommandTimes | undefined;
  /** @internal */
  abstract readonly task: Task<T>;

  // biome-ignore lint/suspicious/noThenProperty: an event is meant to be awaited
  then<A = T, B = never>(onComplete?: Reaction<T, A>, onFailed?: Reaction<ComputeError, B>): Promise<A | B> {
    const { task } = this;
    return new Promise<T>((resolve, reject) => {
      task.hurry();
      task.watch(() => {
        if (!task.failure) return resolve(task.value as T);
        task.failure.show();
        reject(task.failure.error);
      });
    }).then(onComplete, onFailed);
  }

  catch<B = never>(onFailed?: Reaction<ComputeError, B>): Promise<T | B> {
    return this.then(undefined, onFailed);
  }

  finally(onEnded?: (() => void) | null): Promise<T> {
    return this.then().finally(onEnded);
  }
}

export const NOTHING: readonly never[] = [];

/** A command on its way through a queue. It is also the event that the user holds, so a launch allocates just one. */
export class Task<T = unknown> extends Awaitable<T> {
  state: 'held' | 'submitted' | 'ended' = 'held';
  /** Absent for a user event, and once it has ended. */
  lane: Lane | undefined;
  /** Absent if there is nothing for the device to do. */
  command: Command | undefined;
  value: T | undefined;
  /** Set as soon as the task is sure to fail, which may be before it ends. */
  failure: Failure | undefined;
  times: CommandTimes | undefined;
  /** The commands of a compound. */
  inner: InnerLane | undefined;
  /** How many things it still waits for. */
  waits = 0;
  /** Its neighbours among its lane's pending tasks. */
  previous: Task | undefined;
  next: Task | undefined;
  /** The next task in the stream. */
  behind: Task | undefined;
  /** It has ended when the stream's command of this number has. */
  index = 0;
  /** Someone waits for it, so its end should be reported early. */
  urgent = false;
  #uses: readonly Handle[];
  #watchers: (() => void)[] | undefined;

  constructor(command: Command | undefined, uses: readonly Handle[], value?: T) {
    super();
    this.command = command;
    this.value = value;
    this.#uses = uses;
    for (let index = 0; index < uses.length; index++) uses[index]!.retain();
  }

  get task(): Task<T> {
    return this;
  }

  get status(): ComputeEvent['status'] {
    if (this.state !== 'ended') return 'pending';
    return this.failure ? 'failed' : 'complete';
  }

  /** Calls back in a microtask after the end, so that no chain of tasks can deepen the stack or re-enter a lane. */
  watch(watcher: () => void): void {
    if (this.state === 'ended') void RESOLVED.then(watcher);
    else if (this.#watchers) this.#watchers.push(watcher);
    else this.#watchers = [watcher];
  }

  hurry(): void {
    this.urgent = true;
    if (this.state === 'submitted') this.lane?.stream.expect(this);
  }

  /** Makes it fail without running, unless it is running already. */
  doom(failure: Failure): void {
    if (this.failure) return;
    this.failure = failure;
    this.inner?.abandon(failure.error);
  }

  end(failure?: Failure): void {
    if (failure) this.failure = failure;
    this.state = 'ended';
    this.lane?.remove(this);
    this.lane = this.command = this.inner = undefined;
    const uses = this.#uses;
    this.#uses = NOTHING;
    for (let index = 0; index < uses.length; index++) uses[index]!.release();
    if (!this.#watchers) return;
    for (const watcher of this.#watchers) void RESOLVED.then(watcher);
    this.#watchers = undefined;
  }
}

const RESOLVED = Promise.resolve();
