import type { Failure } from './failure.js';
import { Lane } from './lane.js';
import type { Stream } from './stream.js';
import type { Task } from './task.js';

/** Tasks that go to the stream in the order added. */
export abstract class OrderedLane extends Lane {
  /** The first task that has not gone yet. None after it has either. */
  protected held: Task | undefined;

  add(task: Task, after: readonly Task[]): void {
    this.append(task);
    this.held ??= task;
    for (let index = 0; index < after.length; index++) {
      const dependency = after[index]!;
      // An earlier task of this lane runs first anyway, and would take this one with it if it failed.
      if (dependency.lane !== this || dependency.failure) this.dependOn(task, dependency);
    }
    this.wake(task);
  }

  override remove(task: Task): void {
    if (task === this.held) this.held = task.next;
    super.remove(task);
  }

  protected pump(): void {
    for (let task = this.held; task && this.prepare(task); task = this.held) {
      this.held = task.next;
      this.stream.submit(task);
    }
  }
}

/** An in-order queue: a failure fails every later task, until the user has been shown it. */
export class InOrderLane extends OrderedLane {
  readonly #ledgers: Set<Failure>[];
  #poison: Failure | undefined;

  constructor(stream: Stream, ledgers: Set<Failure>[]) {
    super(stream);
    this.#ledgers = ledgers;
  }

  override add(task: Task, after: readonly Task[]): void {
    if (this.#poison?.seen === false) task.doom(this.#poison);
    super.add(task, after);
  }

  fail(task: Task, failure: Failure): void {
    if (task.failure) return;
    for (let later: Task | undefined = task; later; later = later.next) later.doom(failure);
    this.#poison = failure;
    failure.track(...this.#ledgers);
    queueMicrotask(() => this.pump());
  }

  wake(): void {
    this.pump();
  }
}
