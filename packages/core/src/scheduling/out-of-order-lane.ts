import { type Failure, summarise } from './failure.js';
import { Lane, type Role } from './lane.js';
import type { Stream } from './stream.js';
import type { Task } from './task.js';

/** An out-of-order queue: a task goes when it is ready, and a failure fails its dependants and the next read or finish. */
export class OutOfOrderLane extends Lane {
  readonly #unseen: Set<Failure>;
  readonly #contextLedger: Set<Failure>;
  #added = 0;
  /** The place of each pending task in the order added. */
  readonly #places = new Map<Task, number>();
  /** Markers and barriers that still wait for some earlier task. */
  readonly #fences = new Set<Task>();
  /** Pending reads and fences, each with the earlier failures that it is to report. */
  readonly #reporters = new Map<Task, Set<Failure>>();
  #barrier: Task | undefined;

  constructor(stream: Stream, unseen: Set<Failure>, contextLedger: Set<Failure>) {
    super(stream);
    this.#unseen = unseen;
    this.#contextLedger = contextLedger;
  }

  add(task: Task, after: readonly Task[], role: Role): void {
    const fence = (role === 'marker' || role === 'barrier') && after.length === 0;
    const latest = this.last;
    if (fence && latest) {
      this.#fences.add(task);
      queueMicrotask(() => latest.hurry());
    }
    this.append(task);
    this.#places.set(task, this.#added++);
    if (fence || role === 'read') this.#reporters.set(task, new Set(this.#unseen));
    if (this.#barrier && !this.#barrier.failure?.seen) this.dependOn(task, this.#barrier);
    for (const dependency of after) this.dependOn(task, dependency);
    if (role === 'barrier') this.#barrier = task;
    this.wake(task);
  }

  fail(task: Task, failure: Failure): void {
    if (task.failure) return;
    task.doom(failure);
    failure.track(this.#unseen, this.#contextLedger);
    const place = this.#places.get(task)!;
    for (const [reporter, failures] of this.#reporters) if (this.#places.get(reporter)! > place) failures.add(failure);
    queueMicrotask(() => this.wake(task));
  }

  wake(task: Task): void {
    if (task.state !== 'held' || this.#fences.has(task) || !this.prepare(task)) return;
    if (task.inner || (task.command && !task.failure)) this.stream.submit(task);
    else task.end();
  }

  override remove(task: Task): void {
    const failures = this.#reporters.get(task);
    if (failures) task.failure = summarise([...(task.failure ? new Set([task.failure, ...failures]) : failures)]);
    this.#reporters.delete(task);
    this.#places.delete(task);
    this.#fences.delete(task);
    super.remove(task);
    const { first } = this;
    if (!first || !this.#fences.delete(first)) return;
    queueMicrotask(() => this.wake(first));
  }
}
