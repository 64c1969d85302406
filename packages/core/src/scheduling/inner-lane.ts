import type { CommandTimes } from '../backend/index.js';
import type { ComputeError } from '../errors.js';
import { Failure } from './failure.js';
import { OrderedLane } from './in-order-lane.js';
import type { Stream } from './stream.js';
import type { Task } from './task.js';

/**
 * The commands of a compound. They share its queue's stream and go to it when the compound's turn comes, so a library
 * call adds no wait between its own commands and its neighbours'. If one of them fails, the compound does.
 */
export class InnerLane extends OrderedLane {
  readonly #owner: Task;

  constructor(stream: Stream, owner: Task) {
    super(stream);
    this.#owner = owner;
  }

  /** Submits all that is ready, and says whether that was the last. */
  flush(): boolean {
    this.pump();
    return this.closed && !this.held;
  }

  /** Ends the expansion. */
  seal(): void {
    this.closed = true;
    this.wake();
  }

  /** Awaiting an inner event is not the user seeing the failure, so inner tasks get a record of their own. */
  abandon(error: ComputeError): void {
    this.closed = true;
    const failure = new Failure(error);
    for (let task = this.first; task; task = task.next) task.doom(failure);
  }

  fail(_task: Task, { error }: Failure): void {
    this.#owner.lane?.fail(this.#owner, new Failure(error));
  }

  wake(): void {
    this.#owner.lane?.wake(this.#owner);
  }

  override remove(task: Task): void {
    if (task.times) this.#owner.times = extend(this.#owner.times, task.times);
    super.remove(task);
  }
}

function extend(times: CommandTimes | undefined, latest: CommandTimes): CommandTimes {
  return { ...(times ?? latest), ended: latest.ended };
}
