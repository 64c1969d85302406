import { host } from '#host';
import type { BackendContext, BackendQueue, Command, CommandTimes, QueueListener } from '../backend/index.js';
import type { ComputeError } from '../errors.js';
import { asComputeError, invalid } from '../validation.js';
import { Failure } from './failure.js';
import type { Task } from './task.js';

/** A backend reports only when asked or from the event loop, which a long synchronous run of launches never reaches. */
const COMMANDS_BETWEEN_POLLS = 256;

type OnTimed = (command: Command, times: CommandTimes) => void;

/** The tasks that one backend queue has been given. They end in the order submitted, with or without a command. */
export class Stream implements QueueListener {
  readonly #queue: BackendQueue;
  #first: Task | undefined;
  #last: Task | undefined;
  #submitted = 0;
  #reported = 0;
  #polled = 0;
  readonly #aborts = new WeakMap<Task, ComputeError>();
  readonly #onTimed: OnTimed;

  constructor(backend: BackendContext, device: number, profiling: boolean, onTimed: OnTimed) {
    this.#onTimed = onTimed;
    this.#queue = backend.createQueue(device, profiling, this);
  }

  submit(task: Task): void {
    if (task.command && !task.failure) {
      try {
        checkAttached(task.command);
        this.#queue.submit(task.command);
        this.#submitted++;
      } catch (error) {
        task.lane!.fail(task, new Failure(asComputeError(error, 'DEVICE_LOST')));
      }
    }
    if (task.failure) task.command = undefined;
    if (!task.command && !this.#first) {
      task.end();
      return;
    }
    task.state = 'submitted';
    task.index = this.#submitted - 1;
    if (this.#last) this.#last.behind = task;
    else this.#first = task;
    this.#last = task;
    if (task.urgent) queueMicrotask(() => this.expect(task));
  }

  /** Lets go of ended commands now and then. The listener may be called, so no lane may be in the middle of a step. */
  poll(): void {
    if (this.#submitted - this.#polled < COMMANDS_BETWEEN_POLLS) return;
    this.#polled = this.#submitted;
    if (this.#first) this.#queue.expect(this.#reported + 1);
  }

  expect(task: Task): void {
    if (task.state !== 'submitted') return;
    if (turnIsOver()) host.nextTurn(() => this.expect(task));
    else this.#queue.expect(task.index + 1);
  }

  abort(task: Task, error: ComputeError): void {
    if (!task.command || this.#aborts.has(task)) return;
    this.#aborts.set(task, error);
    this.#queue.abort(task.index, error);
  }

  release(): void {
    this.#queue.release();
  }

  completed(count: number): void {
    if (count > this.#reported) this.#reported = count;
    while (this.#first && this.#first.index < count) this.#shift().end();
  }

  failed(index: number, error: ComputeError): void {
    this.completed(index);
    this.#reported = this.#submitted;
    const dropped: Task[] = [];
    while (this.#first) dropped.push(this.#shift());
    // Lanes doom what depends on the failure. The rest was dropped only for sharing the stream, and goes again.
    dropped.forEach((task, position) => {
      const reason = position === 0 ? error : this.#aborts.get(task);
      if (reason) task.lane!.fail(task, new Failure(reason));
      this.submit(task);
    });
  }

  timed(index: number, times: CommandTimes): void {
    this.completed(index);
    if (!this.#first) return;
    this.#first.times = times;
    this.#onTimed(this.#first.command!, times);
  }

  #shift(): Task {
    const task = this.#first!;
    this.#first = task.behind;
    task.behind = undefined;
    if (!this.#first) this.#last = undefined;
    return task;
  }
}

/** While a command waits for others, the user may transfer its array away. */
function checkAttached(command: Command): void {
  if (command.kind !== 'launch' && 'host' in command && command.host.length === 0) {
    throw invalid("The array was detached: it is the command's until its event ends.");
  }
}

const TURN_MILLISECONDS = 0.5;
let turnStarted: number | undefined;

/** When `expect` reports at once, a loop of awaits runs on microtasks alone and would starve timers and I/O. */
function turnIsOver(): boolean {
  const now = performance.now();
  if (turnStarted !== undefined) return now - turnStarted > TURN_MILLISECONDS;
  turnStarted = now;
  host.nextTurn(() => {
    turnStarted = undefined;
  });
  return false;
}
