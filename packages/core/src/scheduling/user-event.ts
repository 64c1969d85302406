import { collector } from '../context/handle.js';
import { ComputeError } from '../errors.js';
import { asComputeError, invalid } from '../validation.js';
import { disposalError, Failure } from './failure.js';
import { Awaitable, type ComputeEvent, NOTHING, Task } from './task.js';

/** An event that the host ends. Commands that list it in `after` are held until then. */
export class UserEvent extends Awaitable<void> {
  readonly times = undefined;
  /** @internal */
  readonly task = new Task<void>(undefined, NOTHING);
  #decided = false;

  /** @internal */
  constructor(pending: Set<Task>) {
    super();
    collector.register(this, enrol(this.task, pending));
  }

  get status(): ComputeEvent['status'] {
    return this.task.status;
  }

  complete(): void {
    this.#end(undefined);
  }

  /** Fails the commands that wait for it: with `reason` if that is a `ComputeError`, and otherwise with `ABORTED`. */
  fail(reason: unknown = 'A user event that this command waited for was failed.'): void {
    this.#end(new Failure(asComputeError(reason, 'ABORTED')));
  }

  #end(failure: Failure | undefined): void {
    if (this.#decided) throw invalid('This user event has ended already. It can be completed or failed once.');
    if (this.status !== 'pending') throw new ComputeError('DISPOSED', "This user event's context has been disposed.");
    this.#decided = true;
    this.task.end(failure);
  }
}

/** An event that the user has lost can never be completed, and would hold its dependants' memory for ever. */
function enrol(task: Task, pending: Set<Task>) {
  pending.add(task);
  task.watch(() => pending.delete(task));
  return {
    forget() {
      if (task.state === 'ended') return;
      task.end(new Failure(disposalError('A user event became unreachable before it was completed.')));
    },
  };
}
