import type { ComputeError } from '../errors.js';
import { Failure } from './failure.js';
import type { Stream } from './stream.js';
import type { Task } from './task.js';

/** What a task means to an out-of-order queue. `finish` is a marker. */
export type Role = 'command' | 'read' | 'marker' | 'barrier';

/** Decides when each task of a queue goes to the stream, and what a failure takes with it. */
export abstract class Lane {
  readonly stream: Stream;
  /** It takes no more tasks. */
  closed = false;
  /** The pending tasks, oldest first. */
  protected first: Task | undefined;
  protected last: Task | undefined;
  #onIdle: (() => void) | undefined;

  constructor(stream: Stream) {
    this.stream = stream;
  }

  abstract add(task: Task, after: readonly Task[], role: Role): void;

  /** Dooms a pending task and those that depend on it. They end later, so this is safe in the middle of any step. */
  abstract fail(task: Task, failure: Failure): void;

  /** Says that a held task may have become ready. */
  abstract wake(task: Task): void;

  /** For a task that is ending. */
  remove(task: Task): void {
    if (task.previous) task.previous.next = task.next;
    else this.first = task.next;
    if (task.next) task.next.previous = task.previous;
    else this.last = task.previous;
    task.previous = task.next = undefined;
    if (!this.first) this.#onIdle?.();
  }

  /** Closes the lane, and resolves once its last task has ended. Call it once. */
  drain(): Promise<void> {
    this.closed = true;
    return new Promise((resolve) => {
      if (this.first) this.#onIdle = resolve;
      else resolve();
    });
  }

  /** A held task fails at once. One that the backend has fails only if the backend can stop it. */
  abort(task: Task, error: ComputeError): void {
    if (task.state === 'held') this.fail(task, new Failure(error));
    task.inner?.abortAll(error);
    if (task.state === 'submitted') this.stream.abort(task, error);
    else if (task.state === 'held' && !task.inner?.first) task.end();
  }

  abortAll(error: ComputeError): void {
    const tasks: Task[] = [];
    for (let task = this.first; task; task = task.next) tasks.push(task);
    for (const task of tasks) this.abort(task, error);
  }

  protected append(task: Task): void {
    task.lane = this;
    task.previous = this.last;
    if (this.last) this.last.next = task;
    else this.first = task;
    this.last = task;
  }

  protected dependOn(task: Task, dependency: Task): void {
    const inherit = () => {
      const { failure } = dependency;
      // Having seen the dependency fail, the user has still to learn that this task never ran.
      if (failure && task.state === 'held') this.fail(task, failure.seen ? new Failure(failure.error) : failure);
    };
    if (dependency.state === 'ended') {
      inherit();
      return;
    }
    task.waits++;
    dependency.watch(() => {
      task.waits--;
      inherit();
      this.wake(task);
    });
    if (!dependency.urgent) queueMicrotask(() => dependency.hurry());
  }

  /** Whether a held task can go to the stream. A compound sends its inner commands ahead of itself. */
  protected prepare(task: Task): boolean {
    return (task.waits === 0 || task.failure !== undefined) && (!task.inner || task.inner.flush());
  }
}
